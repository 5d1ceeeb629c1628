from fractions import Fraction

import av
import numpy as np
import pytest

from submodsum.errors import SubmodsumError
from submodsum.video import extract_features, grab_frames, probe_video, scan_video
from tests.video.clips import number_of, numbered, shots, tone, write_clip

NTSC = Fraction(30000, 1001)
FIGURES = {
    "big_buck_bunny_480p_30s.mp4": (720, 24, [285, 378, 553]),
    "bikes.mp4": (250, 25, [30, 76, 137, 187, 242]),
    "bottle-detection.mp4": (1189, Fraction(179, 6), []),
    "one-by-one-person-detection.mp4": (1394, 10, []),
}


@pytest.mark.parametrize("name", FIGURES)
def test_the_cuts_of_real_clips(shared, name):
    scan = scan_video(shared / "data" / "videos" / name)
    assert (scan.clock.n_frames, scan.clock.fps, scan.cuts) == FIGURES[name]


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mp4", "libx264"),
        ("a.mkv", "libx264"),
        ("a.ts", "libx264"),
        ("a.flv", "libx264"),
        ("a.avi", "libx264"),
        ("a.h264", "libx264"),
        ("a.avi", "mpeg4"),
        ("a.mpg", "mpeg2video"),
        ("a.webm", "libvpx"),
        ("a.wmv", "wmv2"),
    ],
)
def test_every_container_gives_exact_frames_and_an_exact_rate(name, codec, tmp_path):
    path = write_clip(tmp_path / name, 300, NTSC, codec=codec)
    video = probe_video(path)
    for clock in video.clock, scan_video(path).clock:
        assert (clock.n_frames, clock.fps, clock.edges) == (300, NTSC, None)
    for wanted in [0, 1, 59, 60, 139, 200, 299], [55], [299]:
        assert [number_of(picture) for picture in grab_frames(video, wanted)] == wanted


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_rate_keeps_true_times(name, tmp_path):
    stamps = 5000 + np.append(0, np.repeat([20, 250, 40], [25, 10, 24]).cumsum())
    path = write_clip(tmp_path / name, shots([30, 30]), 25, stamps=stamps, tick=Fraction(1, 1000))
    features = extract_features(path)
    for clock in probe_video(path).clock, features.clock:
        assert clock.seconds(range(60)) == pytest.approx(stamps / 1000 - 5)
    assert features.times.tolist() == [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.52]
    assert features.clock.seconds(features.cuts).tolist() == [1.75]


def test_a_recording_that_begins_between_keyframes(tmp_path):
    path = write_clip(tmp_path / "a.ts", 200, 25)
    content = path.read_bytes()
    path.write_bytes(content[len(content) // 188 // 4 * 188 :])
    video = probe_video(path)
    n = video.clock.n_frames
    assert n == scan_video(path).clock.n_frames < 200
    assert [number_of(p) for p in grab_frames(video, [0, n - 1])] == [200 - n, 199]


def test_frames_hidden_by_an_edit_list_do_not_count(tmp_path):
    path = write_clip(tmp_path / "a.mp4", 100, stamps=np.arange(100) - 7)
    video = probe_video(path)
    assert video.clock.n_frames == scan_video(path).clock.n_frames == 93
    assert [number_of(picture) for picture in grab_frames(video, [0, 80])] == [7, 87]


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_rotation_is_honoured(turns, mirrored, tmp_path):
    shown = numbered(5)
    stored = np.rot90(shown[:, ::-1] if mirrored else shown, -turns)
    path = write_clip(
        tmp_path / "a.mp4",
        [stored] * 2,
        prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=mirrored),
    )
    video = probe_video(path)
    assert (video.width, video.height) == (96, 48)
    assert np.abs(next(grab_frames(video, [1])) - 1.0 * shown).mean() < 5


def test_histograms_and_motion(tmp_path):
    red, blue = np.zeros((2, 48, 96, 3), np.uint8)
    red[..., :2], blue[..., 1:] = (230, 40), (40, 230)
    features = extract_features(
        write_clip(tmp_path / "a.mkv", [red] * 10 + [blue] * 10 + shots([10]))
    )
    colour, hue, motion = np.split(features.rows, [64, 80], axis=1)
    assert features.picks.tolist() == [0, 5, 10, 15, 20, 25]
    assert colour[:4].argmax(axis=1).tolist() == [48, 48, 3, 3]
    assert hue[:4].argmax(axis=1).tolist() == [0, 0, 10, 10]
    assert np.linalg.norm(features.rows, axis=1) == pytest.approx(1)
    assert features.cues["colour"].sum(axis=1) == pytest.approx(1)
    assert 10 * motion[:4].max() < motion[4:].min()


def bad_file(kind, folder):
    path = folder / f"bad.{kind.partition(' ')[2] or 'mp4'}"
    if kind == "sound":
        with av.open(str(path), "w") as output:
            stream = output.add_stream("aac", 48_000, layout="mono")
            frame = av.AudioFrame.from_ndarray(tone(440, 1)[None], "dblp", "mono")
            frame.rate = 48_000
            output.mux(stream.encode(frame) + stream.encode(None))
    elif kind.startswith(("half", "streamable", "joined")):
        options = {"movflags": "faststart"} if kind == "streamable" else {}
        content = write_clip(path, 200, options=options).read_bytes()
        path.write_bytes(content * 2 if "joined" in kind else content[: len(content) * 2 // 3])
    elif kind != "missing":
        path.write_text("" if kind == "empty" else "Not a video.")
    return path


@pytest.mark.parametrize("read", [probe_video, scan_video])
@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("missing", "no such file"),
        ("empty", "is empty"),
        ("text", "not a video"),
        ("sound", "only sound"),
        ("half", "cut short"),
        ("streamable", "cut short"),
        ("half mkv", "cut short"),
        ("half avi", "cut short"),
        ("joined ts", "jump back"),
    ],
)
def test_bad_files_are_refused(read, kind, cause, tmp_path):
    with pytest.raises(SubmodsumError, match=f"bad.*: .*{cause}"):
        read(bad_file(kind, tmp_path))


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        *((f"a.{suffix}", "libx264") for suffix in ("mp4", "mkv", "avi", "ts", "m2ts", "flv")),
        *((f"a.{suffix}", "mpeg2video") for suffix in ("mpg", "vob", "mxf")),
        ("a.wmv", "wmv2"),
        ("a.ogv", "libvpx"),
        ("a.gif", "gif"),
    ],
)
def test_a_shortened_copy_is_refused(name, codec, tmp_path):
    options = {"movflags": "faststart"} if name == "a.mp4" else {}
    pixels = "rgb8" if codec == "gif" else "yuv420p"
    path = write_clip(tmp_path / name, 50, 25, codec=codec, pix_fmt=pixels, options=options)
    assert scan_video(path).clock.n_frames == 50
    content = path.read_bytes()
    last_few = [len(content) - 3] * (name != "a.mxf")  # which only states where its footer starts
    for size in len(content) // 2 + 1, len(content) * 3 // 4 + 1, *last_few:
        path.write_bytes(content[:size])
        with pytest.raises(SubmodsumError, match="cut short"):
            scan_video(path)


def test_an_flv_that_ends_between_packets_is_refused(tmp_path):
    path = write_clip(tmp_path / "a.flv", 50)
    with av.open(str(path)) as container:
        places = [packet.pos for packet in container.demux()]
    path.write_bytes(path.read_bytes()[: places[40]])
    with pytest.raises(SubmodsumError, match="cut short"):
        scan_video(path)


def test_a_broadcast_may_stop_between_packets(tmp_path):
    path = write_clip(tmp_path / "a.ts", 100, sounds=[tone(440, 10)], audio_codec="aac")
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 188 // 2 * 188])
    assert 0 < scan_video(path).clock.n_frames < 100


def test_a_live_recording_states_no_size(tmp_path):
    assert probe_video(write_clip(tmp_path / "a.mkv", 9, options={"live": "1"})).clock.n_frames == 9


def test_a_title_that_is_not_utf_8(tmp_path):
    path = write_clip(tmp_path / "a.mkv", 3, prepare=lambda s: s.metadata.update(title="caf#"))
    path.write_bytes(path.read_bytes().replace(b"caf#", b"caf\xe9"))
    assert probe_video(path).clock.n_frames == 3
