"""Videos whose frames show their own numbers, and whose sound is known to the sample."""

from fractions import Fraction

import av
import numpy as np

BITS = 12
SAMPLE_RATE = 48_000
QUICKLY = {"libx264": {"sc_threshold": "0"}, "libvpx": {"deadline": "realtime", "threads": "1"}}


def numbered(number):
    """A bar for each bit of the number, above a ground that is red on the left and else blue."""
    picture = np.zeros((48, 8 * BITS, 3), np.uint8)
    picture[:16] = 255 * (number >> np.arange(BITS) & 1).repeat(8)[:, None]
    picture[16:, :24, 0] = picture[16:, 24:, 2] = 200
    return picture


def number_of(picture):
    return int((picture[8, 4::8, 1] > 128) @ (1 << np.arange(BITS)))


def tone(hertz, seconds, rate=SAMPLE_RATE):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def pitch(samples, rate=SAMPLE_RATE):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


def write_clip(
    path,
    pictures,
    fps=10,
    *,
    stamps=None,
    tick=None,
    codec="libx264",
    pix_fmt="yuv420p",
    sounds=(),
    audio_codec="pcm_s16le",
    sample_rate=SAMPLE_RATE,
    layout="mono",
    sound_start=0,
    prepare=lambda stream: None,
    options=None,
):
    """`pictures` may be a count of numbered frames. `stamps` are in ticks."""
    if isinstance(pictures, int):
        pictures = [numbered(i) for i in range(pictures)]
    tick = tick or 1 / Fraction(fps)
    with av.open(str(path), "w", options=options or {}) as output:
        settings = {"g": "20", **QUICKLY.get(codec, {})}
        video = output.add_stream(codec, Fraction(fps), settings, time_base=tick)
        video.height, video.width = pictures[0].shape[:2]
        video.pix_fmt = pix_fmt
        prepare(video)
        tracks = [output.add_stream(audio_codec, sample_rate, layout=layout) for _ in sounds]
        packets = []
        for i, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts, frame.time_base = i if stamps is None else int(stamps[i]), tick
            packets += video.encode(frame)
        packets += video.encode(None)
        for track, sound in zip(tracks, sounds, strict=True):
            for at in range(0, np.shape(sound)[-1], 1000):
                chunk = np.atleast_2d(sound)[:, at : at + 1000].copy()
                frame = av.AudioFrame.from_ndarray(chunk, "dblp", layout)
                frame.rate, frame.time_base = sample_rate, Fraction(1, sample_rate)
                frame.pts = at + round(sound_start * sample_rate)
                packets += track.encode(frame)
            packets += track.encode(None)
        output.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))
    return path


def read_clip(path):
    """The frames' numbers, and their times."""
    with av.open(str(path)) as container:
        frames = [(f.to_ndarray(format="rgb24"), f.time) for f in container.decode(video=0)]
    return [number_of(picture) for picture, _ in frames], [time for _, time in frames]


def read_sounds(path):
    """Each track, as channels by samples."""
    with av.open(str(path)) as container:
        tracks = {s.index: (av.AudioResampler("dblp"), []) for s in container.streams.audio}
        for packet in container.demux():
            if packet.stream.index in tracks:
                resampler, chunks = tracks[packet.stream.index]
                chunks += [p.to_ndarray() for f in packet.decode() for p in resampler.resample(f)]
    return [np.hstack(chunks) for _, chunks in tracks.values()]


def shots(lengths, seed=0):
    """Pictures of shots that each have a colour of their own, and a square that drifts."""
    rng = np.random.default_rng(seed)
    corners = np.indices((3, 3, 3)).reshape(3, -1).T * 100 + 20
    pictures = []
    for colour, length in zip(rng.permutation(corners), lengths, strict=False):
        for t in range(length):
            picture = np.full((48, 96, 3), colour, np.uint8)
            picture[12:36, t % 72 : t % 72 + 24] = colour // 2
            picture[:, :4] = 255
            pictures.append(picture)
    return pictures
