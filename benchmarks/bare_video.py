"""The floors of `video.py`: the least that PyAV must do. Run as: bare_video.py JOB VIDEO ..."""

import sys
from itertools import islice
from pathlib import Path

import av


def frames(container: av.container.InputContainer):
    container.streams.video[0].thread_type = "AUTO"
    return container.decode(video=0)


def decoding(path: Path) -> None:
    """All cores decode, and nothing looks at the frames."""
    with av.open(str(path)) as container:
        for _ in frames(container):
            pass


def demuxing(path: Path) -> None:
    with av.open(str(path)) as container:
        for _ in container.demux():
            pass


def encoding(path: Path, count: int) -> None:
    """The first frames, with our settings. No seek is needed, and no frame is decoded in vain."""
    with av.open(str(path)) as source, av.open(f"{path}.copy.mp4", "w") as output:
        old = source.streams.video[0]
        new = output.add_stream("libx264", old.average_rate, {"crf": "18", "preset": "veryfast"})
        new.width, new.height, new.thread_type = old.width, old.height, "FRAME"
        for frame in islice(frames(source), int(count)):
            frame.pict_type = av.video.frame.PictureType.NONE
            output.mux(new.encode(frame))
        output.mux(new.encode(None))


def seeking(path: Path, *numbers: int) -> None:
    """Each frame from the keyframe before it, as a picture."""
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        stream.thread_type = "AUTO"
        for number in numbers:
            tick = int(int(number) / stream.average_rate / stream.time_base)
            container.seek(tick, stream=stream)
            next(frame for frame in container.decode(stream) if frame.pts >= tick).to_image()


def decoding_and_encoding(path: Path, count: int) -> None:
    decoding(path)
    encoding(path, count)


def decoding_and_network(path: Path, name: str, count: int) -> None:
    """So many blank pictures go through the network."""
    import timm
    import torch

    decoding(path)
    model = timm.create_model(name.removeprefix("timm/"), pretrained=True, num_classes=0).eval()
    with torch.inference_mode():
        for batch in torch.arange(int(count)).split(16):
            model(torch.zeros(len(batch), 224, 224, 3).permute(0, 3, 1, 2))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
