import json
import shutil
import sys
from fractions import Fraction

import numpy as np
import pytest

from submodsum.cli import summarizing, videos
from submodsum.io.features import read_features
from submodsum.io.references import read_references
from submodsum.summarizers import METHODS
from submodsum.video import describe_images, encode, probe_video, storyboard
from submodsum.video.pairing import stated_keyframes
from tests.video.clips import pitch, read_clip, read_sounds, shots, tone, write_clip
from tests.video.test_decoding import FIGURES, bad_file


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    write_clip(folder / "counted.mkv", 200, sounds=[tone(440, 20), tone(880, 20)])
    write_clip(folder / "story.mp4", shots([45, 3, 60, 72]), Fraction(30000, 1001))
    return folder


@pytest.fixture(autouse=True)
def here(clips, tmp_path, monkeypatch):
    shutil.copytree(clips, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def ok(run):
    def succeed(line, *more):
        result = run(*line.split(), *more)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in line else result.stdout

    return succeed


@pytest.fixture
def refused(run, here):
    def fail(line, *more):
        before = {path: path.read_bytes() for path in here.rglob("*") if path.is_file()}
        result = run(*line.split(), *more)
        assert result.exit_code != 0
        assert before == {path: path.read_bytes() for path in here.rglob("*") if path.is_file()}
        return result.stderr

    return fail


def frames_of(summary):
    return [frame for span in summary["settings"]["frames"] for frame in range(*span)]


def test_the_commands_offer_what_the_library_has():
    assert set(summarizing.METHODS) == {*METHODS, "co-archetypes"}
    assert set(videos.RENDERED) == {*encode.CODECS, *storyboard.SUFFIXES, ".otio", ".edl"}


def test_segment_gives_frames_and_true_times(ok):
    found = ok("segment story.mp4 --json")
    assert found["cuts"] == [45, 48, 108]
    assert found["cut_seconds"] == [1.5015, 1.6016, 3.6036]
    assert "00:00:03.604" in ok("segment story.mp4")
    assert ok("segment story.mp4 --shortest 0.5 --longest 2.1 --json")["cuts"] == [48, 108, 144]


@pytest.mark.parametrize("method", ["kts --n-cuts 3", "kts", "group-lasso --n-cuts 3"])
def test_change_points_fall_on_the_first_sample_of_a_shot(ok, method):
    assert ok(f"segment story.mp4 --segments {method} --json")["cuts"] == [45, 60, 120]


@pytest.mark.parametrize("method", ["uniform", "superframes", "kts", "group-lasso"])
def test_a_feature_file_segments_like_its_video(ok, method):
    ok("features story.mp4")
    by_video, by_file = (
        ok(f"segment story.{suffix} --segments {method} --length 2 --json")
        for suffix in ("mp4", "npz")
    )
    assert by_video == by_file
    assert len(by_video["cuts"]) == 2


def test_a_bare_table_is_segmented_as_given_and_the_settings_are_saved(ok, here):
    np.save("x.npy", [0, 0, 0, 1, 1, 1, 0, 0, 0])
    ok("segment x.npy --segments kts --desc-rate 15 -o x.json")
    saved = json.loads((here / "x.json").read_text())
    assert (saved["cuts"], saved["cut_seconds"]) == ([3, 6], None)
    assert saved["settings"] == {"method": "kts", "desc_rate": 15}


def test_the_h5_fields_of_a_video(ok):
    h5py = pytest.importorskip("h5py")
    write_clip("tiny.mp4", shots([4, 4]))
    ok("features tiny.mp4 --stride 3 -o tiny.h5")
    with h5py.File("tiny.h5") as file:
        fields = {name: np.array(stored).tolist() for name, stored in file["video_1"].items()}
    assert np.shape(fields.pop("features")) == (3, 81)
    assert fields == {
        "picks": [0, 3, 6],
        "n_steps": 3,
        "n_frames": 8,
        "change_points": [[0, 3], [4, 7]],
        "n_frame_per_seg": [4, 4],
        "video_name": b"tiny",
    }


def test_a_folder_with_a_broken_video_and_an_earlier_output(run, here):
    h5py = pytest.importorskip("h5py")
    (here / "b.mp4").touch()
    (here / "out.h5").write_text("earlier")
    result = run("features", ".", "-o", "out.h5", "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["unreadable"] == ["b.mp4: the file is empty."]
    with h5py.File("out.h5") as file:
        assert [group["n_frames"][()] for group in file.values()] == [200, 180]


def test_a_folder_gives_the_same_with_any_workers_and_keeps_namesakes_apart(ok, here):
    shutil.copy("counted.mkv", "story.MKV")
    for workers in 1, 2:
        ok(f"features . -o by{workers} --workers {workers} --segments kts")
    for name in "counted.npz", "story.MKV.npz", "story.mp4.npz":
        assert (here / "by1" / name).read_bytes() == (here / "by2" / name).read_bytes()
    assert read_features("by1/story.mp4.npz").cuts.tolist() == [45, 60, 120]


def test_videos_below_a_folder_keep_their_paths(ok, here):
    for domain in "a", "b":
        (here / "all" / domain).mkdir(parents=True)
        shutil.copy("story.mp4", here / "all" / domain)
    ok("features all")
    assert read_features("features/b/story.npz").n_frames == 180
    assert list(ok("summarize features --method uniform --json")) == ["a/story", "b/story"]


@pytest.mark.parametrize("file", ["s.json", "s.csv", "s.xlsx"])
def test_what_segment_writes_feeds_the_other_commands(ok, refused, here, file):
    if file == "s.xlsx":
        pytest.importorskip("openpyxl")
    ok(f"segment story.mp4 --segments uniform --length 0.7 -o {file}")
    ok(f"features story.mp4 --segments {file}")
    assert read_features("story.npz").cuts.tolist() == list(range(21, 180, 21))
    found = [
        frames_of(ok(f"summarize {source} --method random --budget 2s --json"))
        for source in (
            "story.mp4 --segments uniform --length 0.7",
            f"story.mp4 --segments {file}",
            "story.npz",
        )
    ]
    assert found[0] == found[1] == found[2]
    (here / "notes.csv").write_text("start,end,concept\n0,3,a\n3,6,b\n")
    assert ok(f"summarize notes.csv --segments {file} --json")["n_units"] == 9
    assert "is an input" in refused(f"segment story.mp4 --segments {file} -o {file}")
    write_clip("brief.mp4", 20)
    assert "segments of this video" in refused(f"segment brief.mp4 --segments {file}")


def test_the_change_points_of_an_h5_file_serve_as_segments(ok):
    pytest.importorskip("h5py")
    ok("features . -o all.h5 --segments uniform")
    assert ok("segment story.mp4 --segments all.h5 --json")["cuts"] == [60, 120]


def test_a_bare_table_of_sampled_frames_is_segmented_and_renders(ok):
    ok("features counted.mkv -o counted.npy")
    ok("segment counted.npy --segments uniform --length 15 -o s.csv")
    assert ok("segment counted.npy --segments s.csv --json")["cuts"] == [15, 30]
    summary = ok("summarize counted.npy --fps 2 --method uniform -o s.json --json")
    ok("render counted.mkv s.json -o out.mp4")
    assert read_clip("out.mp4")[0] == [5 * row + i for row in frames_of(summary) for i in range(5)]
    summary = ok("summarize counted.npy --fps 2 --method k-means -o s.json --json")
    keyframes = stated_keyframes(probe_video("counted.mkv"), read_references("s.json"), "s.json")
    assert keyframes == [5 * row for row in summary["settings"]["keyframes"]]


def test_a_network_sees_upright_frames(ok, refused, here, monkeypatch):
    timm, torch = pytest.importorskip("timm"), pytest.importorskip("torch")
    model = timm.create_model("test_resnet", num_classes=0).eval()  # untrained: no download
    monkeypatch.setattr(timm, "create_model", lambda *_, **__: model)
    picture = np.zeros((160, 160, 3), np.uint8)
    picture[:40], picture[:, :20, 0] = 200, 255
    turned = {"codec": "png", "pix_fmt": "rgb24", "prepare": lambda s: s.set_display_rotation(90)}
    write_clip("a.mov", [np.rot90(picture, -1)], **turned)
    ok("features a.mov --network timm/test_resnet")
    expected = model(torch.tensor(picture / 127.5 - 1).float().permute(2, 0, 1)[None]).detach()
    assert read_features("a.npz").rows == pytest.approx(
        (expected / expected.norm()).numpy(), abs=1e-5
    )
    (here / "topic").mkdir()
    pytest.importorskip("PIL.Image").fromarray(picture).save("topic/a.png")
    assert describe_images("topic", "timm/test_resnet") == pytest.approx(
        read_features("a.npz").rows, abs=1e-5
    )
    assert "Did you mean" in refused("features a.mov --network resnett18")


def test_one_command_from_a_video_to_a_summary_that_plays(ok):
    summary = ok("summarize counted.mkv -o short.mp4 -o short.png -o short.edl --json")
    assert read_clip("short.mp4")[0] == frames_of(summary)
    assert 20 <= len(frames_of(summary)) <= 30
    assert [pitch(sound[0]) for sound in read_sounds("short.mp4")] == pytest.approx(
        [440, 880], abs=2
    )


@pytest.mark.parametrize("name", FIGURES)
def test_real_clips_summarize_and_render(ok, shared, name):
    source = shared / "data" / "videos" / name
    summary = ok("summarize -o s.json --json", source)
    ok("render -o short.mp4", source, "s.json")
    assert 0.07 < len(frames_of(summary)) / FIGURES[name][0] <= 0.15
    assert probe_video("short.mp4").clock.n_frames == len(frames_of(summary))
    if "bunny" in name:
        [sound] = read_sounds("short.mp4")
        assert sound.shape == (6, pytest.approx(2000 * len(frames_of(summary)), abs=1024))
        assert sound.std() > 0.001


@pytest.mark.parametrize("suffix", ["npz", "h5"])
def test_a_summary_of_features_renders(ok, suffix):
    ok(f"features counted.mkv -o f.{suffix}")
    summary = ok(f"summarize f.{suffix} -o s.json --json")
    ok("render counted.mkv s.json --no-audio")
    assert read_clip("counted.summary.mp4")[0] == frames_of(summary)
    if suffix == "npz":  # h5 keeps no cues
        assert summary["references"] == ok("summarize counted.mkv --json")["references"]
    assert read_sounds("counted.summary.mp4") == []


def test_an_h5_record_without_times_counts_frames(ok, refused):
    with pytest.importorskip("h5py").File("public.h5", "w") as file:
        for number, n_frames in (2, 200), (11, 90):
            group = file.create_group(f"video_{number}")
            group["n_frames"], group["picks"] = n_frames, np.arange(0, n_frames, 10)
            group["features"] = np.eye(n_frames // 10)
    units = ok("summarize public.h5 --video video_2 -o 2.json --json")["references"][0]["units"]
    ok("render counted.mkv 2.json -o out.mkv")
    assert read_clip("out.mkv")[0] == units
    ok("summarize public.h5 --video video_11 -o 11.json")
    message = refused("render counted.mkv 11.json")
    assert "90" in message
    assert "200" in message


def test_references_and_summaries_of_an_annotation_render(ok, refused, here):
    rows = [f"{2 * i},{2 * i + 2},{'abcd'[i % 4]}" for i in range(10)]
    (here / "notes.csv").write_text("\n".join(["start,end,concept", *rows]))
    summary = ok("summarize notes.csv --budget 30% -o s.json --json")
    expected = [
        f for a, b in summary["references"][0]["segments"] for f in np.arange(10 * a, 10 * b)
    ]
    ok("render counted.mkv s.json -o out.mp4")
    assert read_clip("out.mp4")[0] == expected
    assert "lasts 20 s, but story.mp4 lasts 6.006 s" in refused("render story.mp4 s.json")
    (here / "units.json").write_text("[1, 9]")
    ok("render counted.mkv units.json --annotation notes.csv --unit-seconds 2 -o out.mp4")
    assert read_clip("out.mp4")[0] == [*range(20, 40), *range(180, 200)]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("s.csv", "start,end\n0:02,0:03\n0.5,1\n", ""),
        ("s.json", "[[5, 10], [20, 30]]", "--form frames"),
        ("s.json", json.dumps([0] * 5 + [1] * 5 + [0] * 10 + [1] * 10 + [0] * 170), ""),
    ],
)
def test_any_form_of_summary_renders_with_the_chosen_track(ok, here, name, content, options):
    (here / name).write_text(content)
    ok(f"render counted.mkv {name} {options} --audio-track 1 -o out.mkv")
    assert read_clip("out.mkv")[0] == [*range(5, 10), *range(20, 30)]
    [[sound]] = read_sounds("out.mkv")
    assert (len(sound), pitch(sound)) == (72_000, 880)


def test_scores_render_their_best_shot(ok):
    np.save("scores.npy", np.repeat([0.1, 0.9, 0.2], [108, 36, 36]))
    ok("render story.mp4 scores.npy --budget 20% -o out.mp4")
    assert probe_video("out.mp4").clock.n_frames == 36


def test_a_summary_of_another_video_is_refused(ok, refused):
    ok("summarize counted.mkv")
    assert "200 frames, but story.mp4 has 180" in refused("render story.mp4 counted.summary.json")
    write_clip("twin.mkv", 200)
    assert "another file" in refused("render twin.mkv counted.summary.json")
    ok("render twin.mkv counted.summary.json --any-name")
    shutil.copy("counted.mkv", "renamed.mkv")
    ok("render renamed.mkv counted.summary.json")


def test_topic_images_and_examples_steer_the_summary(ok, here):
    (here / "topic").mkdir()
    pytest.importorskip("PIL.Image").fromarray(shots([45, 3, 60, 72])[70]).save("topic/a.JPG")
    assert set(frames_of(ok("summarize story.mp4 --topic topic --json"))) <= set(range(45, 120))
    (here / "liked.csv").write_text("start,end\n0,1.5\n")
    summary = ok("summarize story.mp4 --example story.mp4 liked.csv --json")
    assert set(frames_of(summary)) <= set(range(60))


@pytest.mark.parametrize("kind", ["empty", "streamable", "half mkv", "sound"])
@pytest.mark.parametrize("command", ["features", "segment", "summarize -o x.mp4", "render"])
def test_bad_videos_leave_no_output(refused, here, command, kind):
    (here / "s.csv").write_text("start,end\n0,1\n")
    more = ["s.csv"] * (command == "render")
    assert "bad.m" in refused(command, bad_file(kind, here), *more)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("summarize story.mp4 -o story.mp4", "is an input"),
        ("summarize story.mp4 -o short.gif", "must end in"),
        ("summarize story.mp4 --method co-archetypes", "--topic"),
        ("summarize story.mp4 --method dpp --weights interest=1", "for the method mixture"),
        ("summarize x.npz -o short.mp4", "no pictures"),
        ("segment story.mp4 --n-cuts 3", "--segments kts or group-lasso"),
        ("segment story.mp4 --segments kts --n-cuts 30", "at most 11"),
        ("segment story.mp4 --segments kst", "Did you mean 'kts'"),
        ("segment story.mp4 --rate 5", "--rate is for --segments kts"),
        ("segment story.mp4 --segments counted.mkv", "a file of segments ends in"),
        ("summarize story.mp4 --unit-seconds 2", "is for annotations"),
        ("summarize late.csv --network resnet18", "is for videos"),
        ("features . -o one.npz", "holds one video"),
        ("render story.mp4 late.csv", "the video ends at"),
        ("render story.mp4 none.json", "empty"),
        ("render counted.mkv late.csv --audio-track 2", "no audio track 2"),
    ],
)
def test_bad_requests_are_refused(refused, here, line, cause):
    (here / "late.csv").write_text("start,end\n5,9\n")
    (here / "none.json").write_text('{"intervals": []}')
    assert cause in refused(line)


@pytest.mark.parametrize("source", ["counted.mkv", "notes.csv"])
def test_evaluate_reads_what_summarize_writes(ok, here, source):
    (here / "notes.csv").write_text("start,end,concept\n0,8,a\n8,20,b\n")
    ok(f"summarize {source} --method uniform -o s.json")
    assert "IMP" in ok("evaluate s.json --annotation notes.csv --references s.json")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_a_file_name_that_is_not_unicode(run, tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", 10).rename(tmp_path / "caf\udce9.mp4")
    assert run("summarize", clip, "--rate", 1e308, "-o", tmp_path / "cut.otio").exit_code == 0
    assert "caf%E9.mp4" in (tmp_path / "cut.otio").read_text()
