import pytest

from bot.store import documents
from tests.table import open_table


@pytest.fixture(autouse=True, scope="session")
def _documents_are_read_from_their_text():
    """Or a thing that does not survive being stored would pass, since it is remembered even across a restart."""
    read = documents.read

    def checked(model, doc):
        thing = read(model, doc)
        assert thing == model.model_validate_json(doc)
        return thing

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(documents, "read", checked)
        yield


@pytest.fixture
async def t(tmp_path):
    async with open_table(tmp_path / "data") as table:
        yield table
