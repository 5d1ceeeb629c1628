"""Delimited text and workbooks."""

from submodsum.io.tables.read import TABLE_SUFFIXES, WORKBOOK_SUFFIXES, Synonyms, read_table
from submodsum.io.tables.table import Table, column_key
from submodsum.io.tables.write import format_table, write_table

__all__ = [
    "TABLE_SUFFIXES",
    "WORKBOOK_SUFFIXES",
    "Synonyms",
    "Table",
    "column_key",
    "format_table",
    "read_table",
    "write_table",
]
