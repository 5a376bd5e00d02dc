"""This module is the `fluxbot` command."""

import argparse
import asyncio
import sys
from importlib.util import find_spec
from pathlib import Path

from pydantic import ValidationError

from bot.hosting.backup import backup, restore
from bot.hosting.doctor import doctor
from bot.hosting.serve import serve
from bot.hosting.system import sqlite_fault
from bot.settings import Settings
from bot.store.disk.directory import DataDirectory
from rules.base import Refusal
from rules.language import ENGLISH, languages


def _port(typed: str) -> int:
    if not typed.isdecimal() or not 1 <= int(typed) <= 65535:
        raise argparse.ArgumentTypeError("give a port from 1 to 65535")
    return int(typed)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fluxbot", description="With no command, connect to Discord with DISCORD_TOKEN from .env."
    )
    commands = parser.add_subparsers(dest="command")
    demo = commands.add_parser("demo", help="play in a browser, with no token")
    demo.add_argument("--port", type=_port, help="on loopback; a free one if left out")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    demo.add_argument("--language", choices=languages(), default=ENGLISH, help="of the demo's campaign")
    commands.add_parser("doctor", help="check the settings and the data, and print the invite link")
    saving = commands.add_parser("backup", help="copy every server's file to DIR; safe while the bot runs")
    saving.add_argument("folder", metavar="DIR", type=Path)
    restoring = commands.add_parser("restore", help="put the files in DIR back, keeping those they replace")
    restoring.add_argument("folder", metavar="DIR", type=Path)
    restoring.add_argument("--server", metavar="ID", type=int, help="only this server's file")
    return parser


def _settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = "; ".join(f"FLUX_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise Refusal.worded(f"A setting is wrong. {faults}.\nCorrect it in .env or in the environment.") from None
    except (OSError, UnicodeDecodeError):
        raise Refusal.worded("Cannot read .env.\nSave it as UTF-8 text that this user may read.") from None


def _demo(port: int | None, browser: bool, language: str) -> None:
    if find_spec("simcord") is None:
        raise Refusal.worded("The demo needs an extra package.\nRun it as: uv run --extra demo fluxbot demo")
    from bot.demo import play

    asyncio.run(play(port, browser, language))


def main() -> None:
    """Run the subcommand that was asked for, or the bot itself. A refusal is printed, and the exit status is 1."""
    arguments = _parser().parse_args()
    fault = sqlite_fault()
    if fault and arguments.command != "doctor":
        sys.exit("\n".join(fault))
    try:
        match arguments.command:
            case "demo":
                _demo(arguments.port, not arguments.no_browser, arguments.language)
            case "doctor":
                doctor(_settings())
            case "backup":
                backup(DataDirectory(_settings().data_dir), DataDirectory(arguments.folder))
            case "restore":
                restore(DataDirectory(arguments.folder), DataDirectory(_settings().data_dir), arguments.server)
            case _:
                serve(_settings())
    except Refusal as refusal:
        sys.exit(str(refusal))
    except PermissionError as error:
        sys.exit(f"This user may not use {error.filename}.\nRun fluxbot as the user who owns the data.")
    except KeyboardInterrupt:
        # An interrupted backup must not look like a finished one.
        sys.exit(130)
