"""The fluxbot command."""

import argparse
import asyncio
import sys
from importlib.util import find_spec

from pydantic import ValidationError

from bot.hosting.serve import serve
from bot.settings import Settings
from rules.base import Refusal, explain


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
    return parser


def _settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        raise Refusal(f"A setting is wrong. {explain(error)}\nCorrect its FLUX_ line in .env.") from None


def _demo(port: int | None, browser: bool) -> None:
    if find_spec("simcord") is None:
        raise Refusal("The demo needs an extra package.\nRun it as: uv run --extra demo fluxbot demo")
    from bot.demo import play

    asyncio.run(play(port, browser))


def main() -> None:
    arguments = _parser().parse_args()
    try:
        if arguments.command == "demo":
            _demo(arguments.port, not arguments.no_browser)
        else:
            serve(_settings())
    except Refusal as refusal:
        sys.exit(str(refusal))
    except KeyboardInterrupt:
        pass
