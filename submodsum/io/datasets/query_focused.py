"""The UT Egocentric videos with the tags and summaries of Sharghi, Laurel and Gong (2017)."""

from collections import defaultdict

from submodsum.evaluation.datasets import AnnotatedVideo, Dataset
from submodsum.evaluation.summary import Summary
from submodsum.io.annotations.read import read_annotation
from submodsum.io.datasets.folders import need
from submodsum.io.files import PathLike
from submodsum.io.summary_tables import read_shot_numbers

PATTERN = "Dense_per_shot_tags"
SHOT_SECONDS = 5


def read_query_focused(folder: PathLike, *, queries: bool = False) -> Dataset[AnnotatedVideo]:
    """The videos, such as `P01`, with three people's summaries and the oracle summary of each.

    With `queries`, each pair of a video and a query is an entry too, such as `P01/Book_Sun`.
    """
    tags = need(folder, PATTERN, "the query-focused data")[0].resolve()
    videos = []
    for path in need(tags, "*/*.txt", "the tags", depth=0):
        name = path.stem
        annotation = read_annotation(path, format="tags", unit_seconds=SHOT_SECONDS)
        files = sorted(tags.parent.glob(f"Global_Summaries/{name}/*.txt"))
        if queries:
            files += sorted(tags.parent.glob(f"Query-Focused_Summaries/*/{name}/*.txt"))
        by_query: dict[str, dict[str, Summary]] = defaultdict(dict)
        for file in files:
            query, _, author = file.stem.rpartition("_")
            by_query[query][author] = read_shot_numbers(file)
        for query, authors in by_query.items():
            oracle = authors.pop("oracle", None)
            entry, words = (f"{name}/{query}", query.split("_")) if query else (name, [])
            users = list(authors.values())
            videos.append(AnnotatedVideo(entry, annotation, users, True, oracle, tuple(words)))
    return Dataset("UT Egocentric", videos)
