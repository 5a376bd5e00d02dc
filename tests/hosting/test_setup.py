"""What a new host meets first."""

import ssl
import tomllib
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import pytest

from bot.app import Fluxbot
from bot.hosting import serve

pytestmark = pytest.mark.slow

TOP = Path(__file__).parents[2]


def test_the_pinned_python_has_a_build_of_every_package_and_is_the_one_in_the_docs():
    pinned = (TOP / ".python-version").read_text().strip()
    tags = f"-cp{pinned.replace('.', '')}-", "-abi3-", "-none-"
    for package in tomllib.loads((TOP / "uv.lock").read_text())["package"]:
        if package["name"] in ("av", "pillow", "pydantic-core", "aiohttp", "rapidfuzz"):
            assert any(tag in wheel["url"] for wheel in package["wheels"] for tag in tags), package["name"]
    lines = (TOP / "docs" / "hosting.md").read_text(encoding="utf-8").splitlines()
    installs = [line for line in lines if "tool install" in line or "-m venv" in line]
    assert installs and all(pinned in line for line in installs)
    assert any("--restart unless-stopped" in line for line in lines)


@pytest.mark.parametrize("command", [[], ["doctor"], ["demo"], ["backup", "saved"]])
def test_an_old_sqlite_is_named(fluxbot, monkeypatch, command):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    ok, said = fluxbot(*command)
    assert not ok and "SQLite 3.34.1" in said and "3.35 or later" in said


def test_a_certificate_error_is_told_plainly(fluxbot, monkeypatch):
    async def untrusted(*_):
        address = SimpleNamespace(host="discord.com", port=443, is_ssl=True)
        raise aiohttp.ClientConnectorCertificateError(address, ssl.SSLCertVerificationError())

    monkeypatch.setattr(Fluxbot, "start", untrusted)
    monkeypatch.setattr(serve, "start_logging", lambda: None)
    ok, said = fluxbot()
    assert not ok and "does not trust the certificate" in said and "SSL_CERT_FILE" in said
