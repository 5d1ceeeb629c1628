"""The table with which `gen-gt` ends."""

from collections.abc import Mapping

from submodsum.cli.terminal import print_table


def print_overview(rows: Mapping[str, Mapping[str, float]], title: str, time_unit: str) -> None:
    columns = list(rows["random"])
    print_table(
        ["", *(time_unit if column == "length" else column for column in columns)],
        (
            [name, *(f"{row[c]:.1f}" if c in row else "-" for c in columns)]
            for name, row in rows.items()
        ),
        title,
    )
