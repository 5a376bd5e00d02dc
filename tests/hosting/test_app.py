"""The bot as a library, and its logs."""

import logging
import threading

import pytest

from bot.app import create_bot
from bot.logs import start_logging
from bot.settings import Settings

pytestmark = pytest.mark.slow


async def test_a_bot_that_never_connected_closes_twice(data):
    threads = set(threading.enumerate())
    bot = create_bot(Settings(_env_file=None, data_dir=data.path))
    await bot.services.store.write(11, lambda db: db.execute("DELETE FROM outbox"))
    await bot.close()
    await bot.close()
    for thread in set(threading.enumerate()) - threads:
        thread.join(60)
        assert not thread.is_alive()
    assert not list(data.path.glob("*.db-*"))


def test_an_error_is_logged_without_its_message(monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])
    typed = "what a player typed"
    start_logging(logging.WARNING)
    try:
        int(typed)
    except ValueError:
        logging.getLogger("discord").exception("It failed")
    logged = capsys.readouterr().err
    assert "ValueError" in logged and "test_app.py" in logged and typed not in logged
