from .apricot_selectors import from_apricot as from_apricot
from .selector import SubsetSelector as SubsetSelector
