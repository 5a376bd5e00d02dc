import pytest

from bot.files.tables import write_table
from rules.data import stock_table
from rules.gm.tables import MAX_ROWS, Row
from tests.support.files import TABLE, refusal, table_in, zipped

HEADER, *ROWS = TABLE.splitlines()


def read(text):
    return table_in(text.encode(), "failure")


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace("11,", "11+,"),
        "\n".join([HEADER, *reversed(ROWS)]),
        "\ufeffMishaps\r\n\r\n" + TABLE.replace(HEADER, HEADER.upper()).replace(",", ";").replace("; ", ", "),
    ],
    ids=["clean", "open end", "sorted downward", "from a spreadsheet"],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert read(text).rows == (
        Row(low=3, high=9, effect="A flicker", area="1 yard", duration="1 turn"),
        Row(low=10, high=10, effect="A bang, then smoke", damage="1d"),
        Row(low=11, high=None, effect="Ruin", area="1 mile", damage="6d"),
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("3,9", "5,9", "Row 2: There is a gap before it: nothing covers 3 to 4"),
        ("3,9", "3,8", "Row 3: There is a gap before it: nothing covers 9"),
        ("3,9", "3,10", "Row 3: It overlaps"),
        ("3,9", "3,", 'Fill in "to" on row 2'),
        ("11,", "11,20", "Row 4: There is a gap after it"),
        ("3,9", "9,3", "Row 2: Its range runs backwards"),
        ("3,9", ",9", 'Row 2: "from" is blank'),
        ("3,9", "-3,9", 'Row 2: "from" must be from 0'),
        ("Ruin", "", "Row 4: Effect"),
    ],
)
def test_a_bad_table_names_its_row(old, new, cause):
    assert cause in refusal(read, TABLE.replace(old, new))


def test_the_limit_on_rows():
    rows = "".join(f"{total},{total},Smoke\n" for total in range(MAX_ROWS + 1))
    assert "500 rows" in refusal(read, f"{HEADER}\n{rows}")


def test_another_zip_is_no_spreadsheet():
    assert "no spreadsheet" in refusal(table_in, zipped({"[Content_Types].xml": ""}), "failure")


@pytest.mark.parametrize("name", ["failure", "manifestation"])
def test_a_stock_table_reads_back_equal(name):
    assert table_in(write_table(stock_table(name)), name) == stock_table(name)
