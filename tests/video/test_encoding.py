from fractions import Fraction

import av
import numpy as np
import pytest

from submodsum.errors import SubmodsumError
from submodsum.video import (
    grab_frames,
    probe_video,
    write_edl,
    write_otio,
    write_storyboard,
    write_video,
)
from tests.video.clips import numbered, pitch, read_clip, read_sounds, tone, write_clip


@pytest.fixture(scope="module")
def two_tracks(tmp_path_factory):
    path = tmp_path_factory.mktemp("clips") / "two.mkv"
    return probe_video(write_clip(path, 40, sounds=[tone(440, 4), tone(880, 4)]))


@pytest.mark.parametrize("suffix", [".mkv", ".mp4", ".MOV", ".webm"])
def test_exactly_the_frames_asked_for_with_every_track(two_tracks, suffix, tmp_path):
    write_video(two_tracks, [(5, 10), (20, 30)], output := tmp_path / f"out{suffix}")
    numbers, times = read_clip(output)
    assert numbers == [*range(5, 10), *range(20, 30)]
    assert times == pytest.approx(np.arange(15) / 10)
    assert [pitch(sound[0]) for sound in read_sounds(output)] == pytest.approx([440, 880], abs=1)


def test_one_track_to_the_sample(two_tracks, tmp_path):
    write_video(two_tracks, [(5, 10), (20, 30)], tmp_path / "out.mkv", audio_tracks=[1])
    [[sound]] = read_sounds(tmp_path / "out.mkv")
    assert len(sound) == 72_000
    assert sound == pytest.approx(tone(880, 4)[np.r_[24_000:48_000, 96_000:144_000]], abs=1e-4)


def test_ntsc_without_sound_starts_at_the_right_frame(tmp_path):
    video = probe_video(write_clip(tmp_path / "a.mp4", 10, Fraction(24000, 1001)))
    write_video(video, [(int(video.clock.frames(0.042)), 4)], tmp_path / "out.mp4")
    assert read_clip(tmp_path / "out.mp4")[0] == [1, 2, 3]
    assert probe_video(tmp_path / "out.mp4").fps == Fraction(24000, 1001)
    assert read_sounds(tmp_path / "out.mp4") == []


@pytest.mark.parametrize(
    ("source", "codec", "rate", "suffix"),
    [
        ("a.mp4", "aac", 44_100, ".mp4"),
        ("a.mkv", "flac", 44_100, ".webm"),
        ("a.ts", "aac", 48_000, ".mkv"),
    ],
)
def test_sound_stays_with_its_frames_over_many_cuts(source, codec, rate, suffix, tmp_path):
    fps, first = Fraction(30000, 1001), 30
    ranges = [(start, start + 7) for start in [*range(10, 200, 10), 555, 880]]
    sound = np.zeros(30 * rate)  # begins a quarter of a second after the pictures
    for start, _ in ranges:
        at = round(((start + 3) / fps - 0.25) * rate)
        sound[at : at + rate // 100] = tone(2000, 0.01, rate)
    options = {"audio_codec": codec, "sample_rate": rate, "sound_start": first / fps + 0.25}
    path = write_clip(
        tmp_path / source, 900, fps, stamps=np.arange(900) + first, sounds=[sound], **options
    )
    write_video(probe_video(path), ranges, output := tmp_path / f"out{suffix}")
    assert read_clip(output)[0] == [i for start, end in ranges for i in range(start, end)]
    loud = np.flatnonzero(np.abs(read_sounds(output)[0][0]) > 0.2)
    beeps = loud[np.diff(loud, prepend=-1000) > 500] / (48_000 if suffix == ".webm" else rate)
    assert beeps == pytest.approx((7 * np.arange(len(ranges)) + 3) / float(fps), abs=0.002)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".webm"])
@pytest.mark.parametrize("layout", ["5.1(side)", "7.1"])
def test_each_channel_keeps_its_place(layout, suffix, tmp_path):
    hertz = [300, 400, 500, 60, 700, 800, 900, 1000][: av.AudioLayout(layout).nb_channels]
    sounds = [np.array([tone(h, 1) for h in hertz])]
    video = probe_video(write_clip(tmp_path / "a.mkv", 10, sounds=sounds, layout=layout))
    write_video(video, [(0, 10)], output := tmp_path / f"out{suffix}")
    assert [pitch(channel) for channel in read_sounds(output)[0]] == pytest.approx(hertz, abs=2)


def test_sound_that_ends_early_is_filled_with_silence(tmp_path):
    video = probe_video(write_clip(tmp_path / "a.mkv", 200, sounds=[tone(440, 1)]))
    write_video(video, [(5, 15), (190, 200)], tmp_path / "out.mkv")
    [[sound]] = read_sounds(tmp_path / "out.mkv")
    assert len(sound) == 96_000
    assert sound[:24_000].std() > 0.3
    assert not sound[24_000:].any()


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_frames_keep_their_own_lengths(suffix, tmp_path):
    stamps = [0, 20, 40, 300, 340, 900, 910, 2000]
    path = write_clip(tmp_path / "a.mkv", 8, 25, stamps=stamps, tick=Fraction(1, 1000))
    write_video(probe_video(path), [(1, 3), (4, 7)], output := tmp_path / f"out{suffix}")
    assert read_clip(output) == ([1, 2, 4, 5, 6], pytest.approx([0, 0.02, 0.28, 0.84, 0.85]))
    assert probe_video(output).clock.duration == pytest.approx(1.94)


@pytest.mark.parametrize(
    ("codec", "pix_fmt"),
    [("libx264", "yuv420p10le"), ("libx264", "yuvj420p"), ("png", "rgb24"), ("mjpeg", "yuvj444p")],
)
def test_colours_and_rotation_survive(codec, pix_fmt, tmp_path):
    options = {"codec": codec, "pix_fmt": pix_fmt, "prepare": lambda s: s.set_display_rotation(90)}
    video = probe_video(write_clip(tmp_path / "a.mov", [np.rot90(numbered(9), -1)] * 3, **options))
    write_video(video, [(0, 3)], tmp_path / "out.mp4")
    shown = next(grab_frames(probe_video(tmp_path / "out.mp4"), [1]))
    assert np.abs(shown - 1.0 * numbered(9)).mean() < 4


def test_odd_sizes_become_even_and_a_height_can_be_capped(tmp_path):
    pictures = [numbered(1)[:47, :95]]
    video = probe_video(write_clip(tmp_path / "a.mkv", pictures, codec="ffv1", pix_fmt="yuv444p"))
    for cap, size in (None, (96, 48)), (24, (48, 24)):
        write_video(video, [(0, 1)], tmp_path / "out.mp4", max_height=cap)
        written = probe_video(tmp_path / "out.mp4")
        assert (written.width, written.height) == size


def test_the_same_input_gives_the_same_bytes(two_tracks, tmp_path):
    for name in "ab":
        write_video(two_tracks, [(5, 30)], tmp_path / f"{name}.mkv")
    assert (tmp_path / "a.mkv").read_bytes() == (tmp_path / "b.mkv").read_bytes()


@pytest.mark.parametrize("ranges", [[], [(5, 5)], [(30, 41)], [(0, 9), (5, 12)], [(0.5, 2)]])
def test_bad_ranges_leave_no_file(two_tracks, ranges, tmp_path):
    with pytest.raises(SubmodsumError):
        write_video(two_tracks, ranges, tmp_path / "out.mp4")
    assert not list(tmp_path.iterdir())


def test_a_failure_midway_leaves_no_file(two_tracks, tmp_path):
    def interrupt(done, total):
        if done == 30:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_video(two_tracks, [(0, 40)], tmp_path / "out.mp4", progress=interrupt)
    assert not list(tmp_path.iterdir())


def test_a_storyboard_shows_its_frames_in_order(two_tracks, tmp_path):
    image = pytest.importorskip("PIL.Image")
    write_storyboard(two_tracks, [3, 21, 38], tmp_path / "out.png")
    page = np.array(image.open(tmp_path / "out.png"))
    for frame, (top, left) in {3: (6, 6), 21: (6, 332), 38: (190, 6)}.items():
        expected = np.array(image.fromarray(numbered(frame)).resize((320, 160)), float)
        assert np.abs(page[top : top + 160, left : left + 320] - expected).mean() < 8


def test_timelines_for_editors(two_tracks, tmp_path):
    otio = pytest.importorskip("opentimelineio")
    write_otio(two_tracks, [(5, 10), (20, 30)], tmp_path / "out.otio")
    timeline = otio.adapters.read_from_file(str(tmp_path / "out.otio"))
    assert [track.kind for track in timeline.tracks] == ["Video", "Audio", "Audio"]
    assert [clip.source_range.start_time.value for clip in timeline.tracks[0]] == [5, 20]
    assert timeline.duration().to_seconds() == 1.5
    write_edl(two_tracks, [(5, 10), (20, 30)], tmp_path / "out.edl")
    event = "002  AX       AA/V  C        00:00:02:00 00:00:03:00 00:00:00:05 00:00:01:05"
    assert event in (tmp_path / "out.edl").read_text().splitlines()


@pytest.mark.parametrize("first", ["01:00:59;20", "01:09:59;20", "10:00:59:20"])
def test_an_edl_counts_from_the_files_own_timecode(first, tmp_path):
    opentime = pytest.importorskip("opentimelineio").opentime
    fps = Fraction(30000, 1001)
    path = write_clip(
        tmp_path / "a.mov", 20, fps, prepare=lambda s: s.metadata.update(timecode=first)
    )
    write_edl(probe_video(path), [(9, 10)], tmp_path / "out.edl")
    start = opentime.from_timecode(first, float(fps))
    labels = [
        (start + opentime.from_frames(n, float(fps))).to_timecode(float(fps), ";" in first)
        for n in (9, 10)
    ]
    assert " ".join(labels) in (tmp_path / "out.edl").read_text()
