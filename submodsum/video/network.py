"""A pretrained image network, by its name in timm, as a maker of features."""

import functools

import numpy as np

from submodsum.errors import SubmodsumError, did_you_mean, require


class Network:
    """The pooled output of the network's last layer. Weights are downloaded on first use."""

    def __init__(self, name: str) -> None:
        timm, self._torch = require("timm", "torch"), require("torch", "torch")
        self.name, short = name, name.removeprefix("timm/")
        if not (":" in name or timm.is_model(short)):
            raise SubmodsumError(
                f"timm has no network {name!r}.{did_you_mean(short, timm.list_models())} "
                "Name one such as timm/resnet18.a1_in1k."
            )
        try:
            model = timm.create_model(short, pretrained=True, num_classes=0)
        except Exception as error:  # timm and the hub's client raise many kinds
            cause = str(error).partition("\n")[0]
            raise SubmodsumError(f"Cannot load the network {name}: {cause}") from error
        self._device = "cuda" if self._torch.cuda.is_available() else "cpu"
        self._model = model.eval().to(self._device)
        config = timm.data.resolve_model_data_config(model)
        self.height, self.width = config["input_size"][1:]
        self._mean, self._std = (np.array(config[key], np.float32) for key in ("mean", "std"))

    def __call__(self, pictures: np.ndarray) -> np.ndarray:
        """A row for each RGB picture of bytes, which has the network's own width and height."""
        pixels = (pictures.astype(np.float32) / 255 - self._mean) / self._std
        batch = self._torch.from_numpy(pixels).permute(0, 3, 1, 2).to(self._device)
        with self._torch.inference_mode():
            return self._model(batch).flatten(1).cpu().numpy()


@functools.lru_cache(maxsize=1)
def load_network(name: str) -> Network:
    """The latest is kept, since a folder's videos all use one."""
    return Network(name)
