import pytest

from tests.table import open_table


@pytest.fixture
async def t(tmp_path):
    async with open_table(tmp_path / "data") as table:
        yield table
