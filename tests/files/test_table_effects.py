"""The effects column of a table's CSV."""

import pytest

from bot.files.tables import read_table_file, write_table
from rules.data import stock_table
from rules.effects.line import written
from tests.support.files import refusal

FILE = "from,to,effect,effects\n3,9,A flicker,\n10,,A bang,{}\n"


@pytest.mark.parametrize("line", ["hurt 2d cr; mark Prone save DX-2", "-2 attack for 3"])
def test_effects_are_read_and_written_back(line):
    table = read_table_file(FILE.format(line).encode()).replacing(stock_table("failure"))
    assert [written(row.effects) for row in table.rows] == ["", line]
    assert read_table_file(write_table(table)).rows == table.rows


def test_a_bad_line_names_its_row():
    assert 'Row 3: The effect "hrut 2d"' in refusal(read_table_file, FILE.format("hrut 2d").encode())


def test_only_a_file_with_the_column_clears_a_rows_effects():
    stock = stock_table("manifestation")
    bare = write_table(stock.but(rows=[row.but(effects=()) for row in stock.rows]))
    assert (7, 15) in read_table_file(bare).replacing(stock).differences(stock)
    older = bare.replace(b",effects\r", b"\r").replace(b",\r\n", b"\r\n").replace(b"Ball lightning", b"Soap")
    table = read_table_file(older).replacing(stock)
    assert table.differences(stock) == [(14, 14)] and not table.row(14).effects and table.row(13).effects
