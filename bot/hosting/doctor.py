"""Run `fluxbot doctor`, which says what is wrong with this installation and what to do about it.

It needs no network.
"""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from shlex import quote
from typing import Literal, NamedTuple

from bot.chat.sync import invite_link
from bot.hosting.backup import SET_ASIDE
from bot.hosting.examine import Unreadable, Unsound, require_sound, snapshot, unbalanced
from bot.hosting.system import PORTAL, application_of, is_held, sqlite_fault, token_of
from bot.settings import Settings
from bot.store import schema
from bot.store.disk.directory import DataDirectory, side_files
from bot.store.disk.opening import is_writable
from rules.base import Refusal
from rules.text import counted

MEGABYTE = 1024 * 1024
LEAST_FREE = 50 * MEGABYTE


class Finding(NamedTuple):
    level: Literal["ok", "note", "FAULT"]
    cause: str
    next_step: str = ""


def _is_shared(path: Path) -> bool:
    """Return whether any user but its owner has a permission on that path."""
    return os.name == "posix" and bool(path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO))


def _settings(settings: Settings) -> Iterator[Finding]:
    if not (token := token_of(settings)):
        yield Finding("FAULT", "No token is set.", f"Set DISCORD_TOKEN in .env to a bot's token from {PORTAL}")
    elif (application := application_of(token)) is None:
        yield Finding(
            "FAULT",
            "DISCORD_TOKEN is not shaped like a bot token.",
            f"Copy the token from the Bot page, not the client secret, at {PORTAL}",
        )
    else:
        yield Finding("ok", "The token is well formed. Only connecting shows whether Discord accepts it.")
        yield Finding("ok", f"Invite the bot with {invite_link(application)}")
    if Path(".env").exists() and _is_shared(Path(".env")):
        yield Finding("note", "Other users of this machine can read .env.", "Run: chmod 600 .env")
    if settings.api_url or settings.gateway_url:
        yield Finding("note", "FLUX_API_URL or FLUX_GATEWAY_URL is set, so the token is sent there.")


def _space(path: Path) -> Finding:
    free = shutil.disk_usage(path).free
    if free < LEAST_FREE:
        return Finding("FAULT", f"Only {free // MEGABYTE} MB of disk is free.", "Free some space, or move the data.")
    return Finding("ok", f"{free // MEGABYTE:,} MB of disk is free.")


def _modes(path: Path) -> Iterator[Finding]:
    """Yield a finding if other users can list the data directory, and one if they can open its files."""
    repair = f"Run: chmod -R go= {quote(str(path))}"
    if _is_shared(path):
        yield Finding("note", f"Other users of this machine can list {path}.", repair)
    # A running bot removes its side files as it closes each guild, so the lasting ones are enough.
    files = [file for file in path.glob("*.db*") if not file.name.endswith(("-wal", "-shm", ".partial"))]
    if shared := sorted(file.name for file in files if _is_shared(file)):
        yield Finding(
            "FAULT", f"Other users can open {counted(len(shared), 'data file')}, such as {shared[0]}.", repair
        )


def _directory(directory: DataDirectory) -> Iterator[Finding]:
    path = directory.path.absolute()
    nearest = next(one for one in (path, *path.parents) if os.path.lexists(one))
    elsewhere = "or set FLUX_DATA_DIR to another folder."
    if not nearest.is_dir():
        yield Finding("FAULT", f"{nearest} is not a folder.", f"Move it away, {elsewhere}")
        return
    if not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
        yield Finding("FAULT", f"This user cannot write to {nearest}.", f"Give it to the bot's user, {elsewhere}")
        return
    yield _space(nearest)
    if nearest != path:
        yield Finding("ok", f"{path} does not exist yet. The bot will make it.")
        return
    running = is_held(directory)
    yield Finding("ok", f"{path} is writable, and {'a' if running else 'no'} bot is running on it.")
    yield from _modes(path)
    for folder in sorted(path.glob(f"{SET_ASIDE}*")):
        yield Finding("note", f"{folder} holds what a restore replaced.", "Delete it once you are sure of the restore.")
    yield from _files(directory, running)


def _read_only(file: Path) -> Iterator[Path]:
    for one in (file, *side_files(file)):
        with suppress(FileNotFoundError):
            if not is_writable(one):
                yield one


def _file(directory: DataDirectory, guild: int, running: bool) -> Finding | None:
    """Check one guild's file, and return None if there is nothing to report."""
    file, newest = directory.file(guild), len(schema.migrations())
    restore = f"Stop the bot and run: fluxbot restore DIR --server {guild}"
    if locked := list(_read_only(file)):
        cause = f"This user cannot read and write {', '.join(one.name for one in locked)}."
        repair = f"chmod 600 {' '.join(quote(str(one)) for one in locked)}"
        return Finding("FAULT", cause, f"A file is read-only or another user's. As the bot's user, run: {repair}")
    try:
        with snapshot(file, at_rest=not running) as db:
            version = require_sound(db)
            out_of_balance = unbalanced(db) if version == newest else 0
    except Unsound as fault:
        afresh = f"With no backup, start afresh: move away {file.name}* and {directory.known.path.name}/{guild}."
        return Finding("FAULT", f"{file.name} {fault}.", f"{restore}\n{afresh}")
    except Unreadable as fault:
        return Finding("FAULT", f"{file.name} cannot be read: {fault}.", "Close what has it open, and check the disk.")
    if version > newest:
        cause = f"{file.name} is from a newer Fluxbot: it has schema {version}, and this release reads up to {newest}."
        return Finding("FAULT", cause, "Upgrade Fluxbot.")
    if version < newest:
        return Finding("note", f"{file.name} has schema {version}. It will be copied and migrated when next used.")
    if out_of_balance:
        cause = f"In {file.name}, the Flux Point ledger does not add up for {counted(out_of_balance, 'character')}."
        return Finding("FAULT", cause, f"The file was edited by hand, or this is a bug to report.\n{restore}")
    return None


def _files(directory: DataDirectory, running: bool) -> Iterator[Finding]:
    guilds, faults = directory.expected(), 0
    for guild in guilds:
        if finding := _file(directory, guild, running):
            faults += finding.level == "FAULT"
            yield finding
    yield Finding("ok", f"{counted(len(guilds), 'server file')} checked, {len(guilds) - faults:,} sound.")


def _findings(settings: Settings) -> Iterator[Finding]:
    yield from _settings(settings)
    if fault := sqlite_fault():
        yield Finding("FAULT", *fault)
        return
    try:
        yield from _directory(DataDirectory(settings.data_dir))
    except OSError as error:
        yield Finding("FAULT", f"Cannot use {error.filename}: {error.strerror}.", "Give it to the bot's user.")


def doctor(settings: Settings) -> None:
    """Print every finding, and refuse if any of them is a fault."""
    faults = 0
    for finding in _findings(settings):
        faults += finding.level == "FAULT"
        print(f"{finding.level:<6}{finding.cause}", *finding.next_step.splitlines(), sep="\n      ", flush=True)
    if faults:
        raise Refusal.worded(f"Found {counted(faults, 'fault')}.")
    print("Found no faults.")
