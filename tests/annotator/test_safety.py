# ruff: noqa: F811
"""Two tabs, two servers, and a server that is killed."""

import contextlib
import http.client
import itertools
import json
import random
import threading
import urllib.request

from submodsum.io.annotations.read import read_annotation
from tests.annotator.servers import Server
from tests.annotator.tabs import Tab, names
from tests.browser import browser, page  # noqa: F401

SYNC = "**/api/sync*"


def test_a_killed_server_loses_nothing(page, clip, tmp_path, run):
    file = tmp_path / "clip.annotation.json"
    with Server(tmp_path, clip, "--unit-seconds", 1) as server:
        second = run("annotate", clip, "-o", file, "--no-browser")
        assert second.exit_code == 1
        assert "is open in another `submodsum annotate`" in second.output

        tab = Tab(page, (address := server.address))
        tab.answer("/", "before")
        tab.saved(file)
        server.kill()
        tab.press("Enter Enter")
        tab("#status").to_have_text("Not saved")
        tab("#trouble").to_contain_text("The server is gone")
        assert names(read_annotation(file))[:2] == ["before", ""]
        server.start()
        assert server.address == address
        assert names(tab.saved(file))[:2] == ["before", "before"]
        tab.wait_for_time(2, 3)

        server.kill()
        tab.answer("/", "after")
        tab("#status").to_have_text("Not saved")
        page.close()
        server.start()
        tab = Tab(page.context.new_page(), address)
        tab("#done").to_have_text("3 of 10 annotated")
        assert names(tab.saved(file))[:3] == ["before", "before", "after"]


def test_a_kill_in_the_middle_of_saves_leaves_every_confirmed_one(clip, tmp_path):
    with Server(tmp_path, clip, "--unit-seconds", 0.1) as server:

        def ask(path, body=None):
            address = server.address.replace("/?", f"/api/{path}?")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(address, body and json.dumps(body).encode()) as response:
                return json.load(response)

        sent = {"identity": ask("about")["identity"], "revision": ""}
        with contextlib.suppress(OSError, ValueError, http.client.HTTPException):
            for n in itertools.count(1):
                was = {"caption": str(n - 1 or "")}
                edit = {"key": "unit:0", "was": [was], "now": {"caption": str(n)}}
                sent["revision"] = ask("sync", {**sent, "edits": [edit]})["revision"]
                if n == 3:
                    threading.Timer(random.Random(0).uniform(0, 0.1), server.process.kill).start()
    assert n > 3
    assert read_annotation(tmp_path / "clip.annotation.json").units[0].caption in (
        f"{n - 1}",
        f"{n}",
    )


def test_unsaved_changes_outlast_a_reload_and_a_lost_answer(page, serve):
    tab = Tab(page, serve().address)
    page.route(SYNC, lambda route: (route.fetch(), route.abort()))
    tab.answer("w", "arrived")
    while read_annotation("clip.annotation.json").units[0].caption != "arrived":
        page.wait_for_timeout(20)
    page.unroute_all(behavior="ignoreErrors")
    page.route(SYNC, lambda r: r.abort() if r.request.post_data_json["edits"] else r.continue_())
    tab.answer("w", ", and more")
    tab.reload()
    tab("#caption").to_have_value("arrived, and more")
    tab("#status").to_have_text("Not saved")
    page.unroute_all(behavior="ignoreErrors")
    assert tab.saved().units[0].caption == "arrived, and more"


def test_a_second_tab_merges_or_asks(page, serve):
    address = serve().address
    one, two = Tab(page, address), Tab(page.context.new_page(), address)

    def both_write(unit, caption):
        two.page.route(SYNC, lambda route: route.abort())
        for tab, text in ((one, "one"), (two, "two")):
            tab.answer("g", str(unit))
            tab.answer("w", f"{caption} {text}")
        two.press("ArrowRight t")
        one.saved()
        two.page.unroute_all(behavior="ignoreErrors")
        two("#conflict").to_contain_text(f"{caption} one")
        two.press("Enter Escape Escape")  # typing on decides nothing
        two("#conflict").to_be_visible()
        assert one.saved().units[unit - 1].caption == f"{caption} one"

    both_write(1, "kept")
    two.press("Tab Enter")
    assert [(u.caption, u.transition) for u in two.saved().units[:2]] == [
        ("kept one", False),
        ("", True),
    ]
    both_write(3, "replaced")
    two.press("Tab Tab Enter")
    assert two.saved().units[2].caption == "replaced two"
    one("#caption").to_have_value("replaced two")
    one.press("z")
    one("#flash").to_contain_text("changed elsewhere")
    assert one.saved().units[2].caption == "replaced two"
