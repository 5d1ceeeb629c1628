"""The page's requests and their answers."""

import re
import threading
from pathlib import Path
from typing import Any

import msgspec
from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException

from submodsum.annotations.checks import validate
from submodsum.annotations.model import Annotation
from submodsum.annotator.cells import BudgetCell, Edit
from submodsum.annotator.media import Media
from submodsum.annotator.store import Store
from submodsum.errors import SubmodsumError
from submodsum.io.files import MAX_TEXT_BYTES

N_PREVIEWED = 6
FINDINGS_SHOWN = 200

_HERE = Path(__file__).parent
_ASSETS = {file.name: file for file in (_HERE / "assets").iterdir()} | {
    "timeline.js": _HERE.parent / "report" / "assets" / "timeline.js"
}
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}


class _Sync(msgspec.Struct):
    identity: str
    revision: str
    edits: list[Edit]


def create_app(store: Store, media: Media, event_ratings: dict[str, float]) -> Flask:
    """It answers anyone, until it is guarded."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_TEXT_BYTES
    timeline = store.work.annotation.timeline
    previewing = threading.Lock()

    @app.get("/", defaults={"name": "index.html"})
    @app.get("/assets/<name>")
    def asset(name: str) -> Response:
        file = _ASSETS.get(name) or abort(404)
        return send_file(file, _TYPES.get(file.suffix))

    @app.get("/api/about")
    def about() -> Response:
        return _json(
            identity=store.identity,
            name=media.video.path.name,
            file=str(store.path),
            summaryFile=str(store.summary_path),
            fingerprint=media.fingerprint,
            offset=float(media.video.start),
            starts=timeline.starts.tolist(),
            ends=timeline.ends.tolist(),
            eventRatings=event_ratings,
        )

    @app.post("/api/sync")
    def sync() -> Response:
        """Save the page's edits, if it has any, and tell it what it does not know yet."""
        sent = msgspec.json.decode(request.get_data(), type=_Sync)
        if sent.identity != store.identity:
            abort(409, "The server now has another file, or other units. Reload the page.")
        work, revision, as_expected, conflicts = store.apply(sent.edits, sent.revision)
        return _json(
            revision=revision,
            conflicts=conflicts,
            cells=None if as_expected else work.cells(),
            findings=None if revision == sent.revision else _findings(work.annotation),
        )

    @app.get("/api/budget")
    def budget() -> Response:
        return _json(budget=BudgetCell.of(request.args["text"], timeline))

    @app.post("/api/preview")
    def preview() -> Response:
        from submodsum.references.generate import generate_references  # loads numba

        with previewing:
            work = store.work
            references = generate_references(work.annotation, N_PREVIEWED, work.budget.text)
        return _json(references=references.references)

    @app.get("/video")
    def video() -> Response:
        return send_file(
            media.video.path.resolve(), download_name="video" + media.video.path.suffix
        )

    @app.route("/copy.<any(mp4, webm):kind>", methods=["GET", "POST"])
    def copy(kind: str) -> Response:
        if request.method == "POST":
            return _json(**media.convert(kind))
        return send_file(media.copy(kind)) if media.copy(kind).exists() else abort(404)

    @app.get(f"/still/<any(small, large):size>/<int(max={len(timeline) - 1}):unit>")
    def still(size: str, unit: int) -> Response:
        headers = {"Cache-Control": "private, max-age=86400"}
        return Response(media.still(unit, size), mimetype="image/jpeg", headers=headers)

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Response, int]:
        return _json(error=error.description), error.code or 400

    @app.errorhandler(SubmodsumError)
    @app.errorhandler(msgspec.DecodeError)
    @app.errorhandler(UnicodeDecodeError)
    @app.errorhandler(RecursionError)
    @app.errorhandler(OSError)
    def failed(error: Exception) -> tuple[Response, int]:
        return _json(error=str(error)), 400

    return app


def _json(**fields: Any) -> Response:
    headers = {"Cache-Control": "no-store"}
    return Response(msgspec.json.encode(fields), mimetype="application/json", headers=headers)


def _findings(annotation: Annotation) -> dict[str, Any]:
    """The page counts units from 1."""
    findings = validate(annotation)
    shown = [
        {
            "severity": finding.severity,
            "unit": finding.unit,
            "message": re.sub(r"units\[(\d+)]", lambda m: f"unit {int(m[1]) + 1}", finding.message),
        }
        for finding in findings[:FINDINGS_SHOWN]
    ]
    return {"count": len(findings), "shown": shown}
