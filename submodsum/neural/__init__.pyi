from .mixture import train_mixture_on as train_mixture_on
from .scorer import NeuralScorer as NeuralScorer
from .training import check_videos as check_videos
from .training import train_network as train_network
