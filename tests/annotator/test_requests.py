import io
import json
import socket
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from submodsum.io.annotations.read import read_annotation
from tests.video.clips import number_of, write_clip

FILE = Path("clip.annotation.json")
CAPTION = {"key": "unit:0", "was": [{}], "now": {"caption": "new"}}


class Client:
    def __init__(self, running):
        self.http, self.key = running.server.app.test_client(), running.address.split("=")[1]
        self.identity = running.store.identity

    def get(self, path, **options):
        return self.http.get(path, query_string={"key": self.key}, buffered=True, **options)

    def sync(self, *edits, **options):
        body = {"identity": self.identity, "revision": "", "edits": edits}
        return self.http.post("/api/sync", query_string={"key": self.key}, json=body, **options)


@pytest.fixture
def client(opened):
    with opened(unit_seconds=1) as running:
        assert running.server.socket.getsockname()[0] == "127.0.0.1"
        yield Client(running)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://site.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "site.example", "Origin": "http://site.example"},
        {"Host": "localhost.site.example"},
    ],
)
def test_other_origins_are_refused(client, headers):
    before = FILE.read_bytes()
    assert client.sync(CAPTION, headers=headers).status_code == 403
    assert FILE.read_bytes() == before
    for path in ("/", "/video", "/api/about", "/still/small/0"):
        assert client.get(path, headers=headers).status_code == 403
        assert client.get(path, headers={"Origin": "http://localhost"}).status_code == 200


@pytest.mark.parametrize("key", ["", "0" * 32, "é"])
def test_nothing_of_the_users_is_served_without_the_key(client, key):
    client.key = key
    assert client.sync(CAPTION).status_code == 403
    for path in ("/video", "/api/about", "/still/small/0", "/copy.mp4"):
        assert client.get(path).status_code == 403


def test_the_address_that_starts_the_browser_works_once(opened):
    with opened(unit_seconds=1) as running:
        first, second = (Client(running).http.get(running.single_use_address) for _ in range(2))
    assert running.address.endswith(first.location)
    assert second.status_code == 403


def test_other_paths_are_refused(client):
    for path in (
        f"/{FILE}",
        f"/assets/{FILE}",
        "/assets/../app.py",
        "/assets/..%2Fapp.py",
        "/assets/..%5Capp.py",
        "/assets/",
        "/static/main.js",
        "/video/x",
        "/copy.json",
        "/copy.mp4",
        "/still/small/10",
    ):
        assert client.get(path).status_code == 404, path


def test_the_video_is_served_in_ranges(client, clip):
    response = client.get("/video", headers={"Range": "bytes=100-199"})
    assert (response.status_code, response.data) == (206, clip.read_bytes()[100:200])


def test_a_still_is_the_middle_of_its_unit(opened, tmp_path):
    with opened(write_clip(tmp_path / "numbers.mp4", 30), unit_seconds=0.5) as running:
        picture = Image.open(io.BytesIO(Client(running).get("/still/large/3").data))
    assert number_of(np.asarray(picture)) == 17


@pytest.mark.parametrize(
    ("key", "now"),
    [
        ("unit:10", {}),
        ("unit:-1", {}),
        ("unit", {}),
        ("unit:1", {"rating": 11}),
        ("unit:1", None),
        ("pick:1", {}),
        ("concepts", [["a", "b", -1]]),
    ],
)
def test_a_bad_edit_changes_nothing(client, key, now):
    before = FILE.read_bytes()
    assert client.sync(CAPTION, {"key": key, "was": [], "now": now}).status_code == 400
    assert FILE.read_bytes() == before


def test_a_page_of_other_units_is_refused(client):
    client.identity = "another"
    assert client.sync(CAPTION).status_code == 409


def test_a_concept_in_use_survives_its_removal_in_another_tab(client):
    rows = [["who", "dog", 3]]
    client.sync({"key": "concepts", "was": [[]], "now": rows})
    client.sync({"key": "unit:1", "was": [{}], "now": {"concepts": [["who", "dog"]]}})
    answer = client.sync({"key": "concepts", "was": [rows], "now": []}).json
    assert answer["cells"]["concepts"] == rows
    assert read_annotation(FILE).ratings[1] == 3


def test_changes_by_another_program_are_followed_and_never_replaced(client):
    document = json.loads(FILE.read_text())
    document["units"][0]["caption"] = "by hand"
    FILE.write_text("{ half typed")
    assert "broken JSON" in client.sync(CAPTION).json["error"]
    assert FILE.read_text() == "{ half typed"
    FILE.write_text(json.dumps(document))
    assert client.sync(CAPTION).json["conflicts"] == ["unit:0"]
    client.sync({**CAPTION, "key": "unit:1"})
    FILE.unlink()
    client.sync()
    assert [unit.caption for unit in read_annotation(FILE).units[:2]] == ["by hand", "new"]


def test_a_failed_write_is_not_confirmed(client, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        assert "No space left" in client.sync(CAPTION).json["error"]
    assert client.sync().json["cells"]["unit:0"]["caption"] == ""
    assert client.sync(CAPTION).json["conflicts"] == []
    assert read_annotation(FILE).units[0].caption == "new"


def test_a_busy_port_is_named(run, clip, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("annotate", clip, "-o", tmp_path / "a.json", "--port", port)
    assert (result.exit_code, f"Cannot use port {port}" in result.output) == (1, True)
