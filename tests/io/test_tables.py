import datetime
from fractions import Fraction

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from submodsum.errors import SubmodsumError
from submodsum.io.numbers import parse_numbers, parse_times
from submodsum.io.tables import read_table, write_table

ROLES = {"name": ["name", "label"], "score": ["score"]}


def table_of(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    return read_table(tmp_path / "t.csv", ROLES)


@pytest.mark.parametrize(
    "text",
    [
        'name,score\n"a, b",1.5\nc,2\n',
        "\ufeffName;SCORE\r\na, b;1,5\r\n;\r\nc;2\r\n",
        "My scores, by name\n\nlabel\tscore\na, b\t1.5\nc\t2\t\n\n",
        'sep=,\rname , score\r "a, b" , "1,5"\rname , score\rc,2',
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    table = table_of(tmp_path, text)
    assert table.texts(table.need(*ROLES["name"])) == ["a, b", "c"]
    assert table.numbers(table.need("score")).tolist() == [1.5, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name,score\n"a\nb",1\n\nc,x\n', "line 5: 'x' is not a number"),
        ("name,score\na,1,5\n", "line 2 has 3 cells"),
        ('name,score\na,1\n"b,2\nc,3\n', "line 3: cannot split"),
        ('name,score\na,"1,234"\n', "may mean 1234 or 1.234"),
        ("name,score,Score\na,1,2\n", "two columns"),
        ("name,scores\na,1\n", "Did you mean 'scores'"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(SubmodsumError, match=message):
        table = table_of(tmp_path, text)
        table.numbers(table.need("score"))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_formulas_stay_text_and_come_back(tmp_path, suffix):
    names = ["=1+1", "+x", "-x", "@x", "'=1", "'tis", "café", 'a "b", c']
    path = tmp_path / f"t{suffix}"
    write_table(path, ["name", "score"], [(name, -1) for name in names])
    table = read_table(path, ROLES)
    assert table.texts(0) == names
    assert set(table.numbers(1)) == {-1}
    if suffix == ".xlsx":
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}
    else:
        assert not any(line[0] in "=+-@" for line in path.read_text().splitlines())


def test_workbook_sheets_and_times(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    page = book.create_sheet("data")
    page.append(["name", "score"])
    page.append(["=1+1", datetime.time(0, 1, 30, 500_000)])
    page.append([7, datetime.time(1, 30)])
    page["B3"].number_format = "h:mm"
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", ROLES)
    assert table.texts(0) == ["=1+1", "7"]
    assert parse_times(table.cells(1), "")[0].tolist() == [90.5, 90]
    book.copy_worksheet(page)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(SubmodsumError, match="--sheet"):
        read_table(tmp_path / "t.xlsx", ROLES)
    assert len(read_table(tmp_path / "t.xlsx", ROLES, sheet="data")) == 2


@given(st.lists(st.integers(0, 10**9), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers(hundredths, marks):
    cells = [f"{h / 100:,.2f}".translate(str.maketrans(",.", marks)) for h in hundredths]
    assert parse_numbers(cells, "").tolist() == [h / 100 for h in hundredths]


def test_spellings_of_a_time():
    spellings = ["1:30.5", "00:01:30,500", "1m 30.5s", "PT1M30.5S", "90500ms", "12:01:30.5 AM"]
    values, bare = parse_times([*spellings, "0 days 00:01:30.500000", "00:01:30:12"], "", fps=24)
    assert values.tolist() == [90.5] * 8
    assert not bare.any()
    assert np.isnan(parse_times(["1:75", "1:60:00", "", "inf", "nan", "-0:05", "pt"], "")[0]).all()
    ntsc = Fraction(30000, 1001)
    assert parse_times(["00:10:00;00"], "", fps=ntsc)[0] == pytest.approx(float(17982 / ntsc))
    with pytest.raises(SubmodsumError, match="--fps"):
        parse_times(["00:01:30:12"], "")
