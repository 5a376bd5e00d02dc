"""What it takes to answer the costliest files that fit the size limit, and how long they hold up another server."""

import asyncio
import io
import sys
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from benchmarks.report import Report
from benchmarks.waiting import sheet_wait
from benchmarks.workbooks import WORKBOOKS
from bot.chat.jobs.pool import SMALL_FILE
from bot.files.formats.upload import MAX_BYTES, is_packed
from tests.support.files import gcs

SECONDS, MEGABYTES = 5, 400

# Out of Unicode's order, which makes normalising them quadratic.
STACKED, SHORT_STACK = ("a" + "\u0301" * count + "\u0316" * count for count in (999, 15))
# One such character makes Python hold the whole text at four bytes each.
WIDE = "😀"
EXPORT = '{"format":"fluxbot-character","version":1,"name":"X",'
GCS = '{"version":5,"profile":{},"attributes":[{"attr_id":"iq","calc":{"value":9}}],'
SERIES = "school: feu\ntype: arme\n"
ARCANIST = "flux_system: {reserve: 1, per_turn: 1, recovery: 1}\nstats: {intelligence: 1}\n"
HEADER = "name,school,type,description\n"


def filled(head: str, unit: str, tail: str = "") -> str:
    return head + unit * ((MAX_BYTES - len((head + tail).encode())) // len(unit.encode())) + tail


def each(template: str, count: int, gap: str = "") -> str:
    return gap.join(template.replace("#", str(number)) for number in range(count))


def codex(cells: str, header: str = HEADER) -> str:
    """Only the last row is at fault."""
    count = min(4999, MAX_BYTES // (len(cells.encode()) + 25))
    return header + each(f"S#,Fire,Weapon,{cells}\n", count) + "Last,Fire,Blast\n"


def skills(count: int, name: str = SHORT_STACK * 3) -> str:
    return GCS + '"skills":[' + each(f'{{"name":"{name}#","calc":{{"level":9}}}}', count, ",") + "]}"


def namesakes(count: int) -> str:
    name = SHORT_STACK * 2
    skill = f'{{"name":"Flux {name}","tech_level":"#","default":{{"name":"{name}"}},"calc":{{"level":9}}}}'
    return GCS + '"skills":[' + each(skill, count, ",") + "]}"


def zipped(names: Iterable[str], text: str = "", extra: bytes = b"") -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name in names:
            (entry := zipfile.ZipInfo(name)).extra = extra
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def names(template: str, count: int) -> list[str]:
    return each(template, count, "\n").split("\n")


FILES: dict[str, dict[str, tuple[str, Callable[[], str | bytes]]]] = {
    "JSON": {
        "an endless list": ("sheet", lambda: filled(EXPORT + '"psi":[1', ",1", "]}")),
        "empty lists": ("sheet", lambda: filled(f'{EXPORT}"psi":[[]{",[]" * 199_000}],"x":"{WIDE}', "a", '"}')),
        "unknown fields": ("sheet", lambda: EXPORT + '"attacks":[{' + each('"kkkkkkkk#":1.5', 399_000, ",") + "}]}"),
        "long numbers": ("sheet", lambda: filled(EXPORT + '"psi":[1', "," + "9" * 4200, "]}")),
        "skills of stacked accents": ("sheet", lambda: skills(3500)),
    },
    "XML": {
        "distinct tags": ("sheet", lambda: f"<gca5>{each('<' + 'a' * 28 + '#/>xx', 199_000)}{WIDE}</gca5>"),
        "attributes": ("sheet", lambda: "<gca5>" + each('<a# b#=""/>', 99_000) + "</gca5>"),
        "a long namespace": ("sheet", lambda: f"<gca5 xmlns='{'a' * 20_000}'>{each('<a#/>', 30_000)}</gca5>"),
        "references": ("sheet", lambda: filled("<gca5>", "&lt;\n", "</gca5>")),
    },
    "YAML": {
        "tiny mappings": ("sheet", lambda: filled("base_stats:\n", "- a:\n")),
        "deep lists": ("sheet", lambda: filled("base_stats: [", "[" * 60 + "]" * 60 + ",", "]")),
        "many stats": ("sheet", lambda: ARCANIST.replace("stats: {", "stats: {" + each("éé#: 1,", 399_000))),
        "stats within the limit": ("sheet", lambda: ARCANIST.replace("stats: {", "stats: {" + each("é#: 1,", 85_000))),
        "one long text": ("sheet", lambda: filled(f"base_stats: {WIDE}", "a ")),
        "long levels": (
            "yaml",
            lambda: SERIES + "levels:\n" + each(f"- {{name: s#, description: {'é ' * 500}}}\n", 4999) + "- 1\n",
        ),
        "accents that every level repeats": (
            "yaml",
            lambda: f"{SERIES}description_base: {STACKED}\nlevels:\n" + "- name: a\n" * 4999 + "- 1\n",
        ),
        "a level of many fields": ("yaml", lambda: SERIES + "levels:\n- {" + each("k#: a", 199_000, ",") + "}"),
    },
    "CSV": {
        "blank lines": ("csv", lambda: filled(HEADER, "\n")),
        "one row of many cells": ("csv", lambda: HEADER + "āāā," * 1_048_000),
        "lines within cells": ("csv", lambda: codex('"' + "é\n" * 1000 + '"')),
        "stacked accents": ("csv", lambda: codex(SHORT_STACK * 27)),
        "sums of dice": (
            "csv",
            lambda: codex(",".join(["1d6 a+" * 33] * 3), "name,school,type,damage,area,duration\n"),
        ),
        "wordy effects": ("csv", lambda: codex("mark " + "é " * 240, "name,school,type,effects\n")),
        "a table of accents": ("table", lambda: "from,to,effect,area\n" + f"3,4,{STACKED},{STACKED}\n" * 499),
    },
    "Zip": {
        "deep paths": ("zip", lambda: zipped(names("a/" * 60 + "#/en.yaml", 19_999), "[")),
        "bad gear": ("zip", lambda: zipped(names("#.yaml", 19_999), "name: a\ncategory: b\nstats: {rmec: x}")),
        "extra fields": ("zip", lambda: zipped(names("#.txt", 16), extra=b"\x99\x99\0\0" * 16_000)),
        "many full sheets": ("sheet", lambda: zipped(names("#.gcs", 200), skills(300))),
        "many plain sheets": ("sheet", lambda: zipped(names("#.gcs", 200), skills(300, "Lore"))),
        "sheets within the limit": ("sheet", lambda: zipped(names("#.gcs", 200), skills(135, "Lore"))),
        "sheets of namesakes": ("sheet", lambda: zipped(names("#.gcs", 200), namesakes(200))),
        "sheets of distinct tags": (
            "sheet",
            lambda: zipped(names("#.gca5", 3), f"<gca5>{each('<a#/>', 330_000)}</gca5>"),
        ),
        "sheets of empty lists": ("sheet", lambda: zipped(names("#.gcs", 10), f'{GCS}"x":[[]{",[]" * 199_000}]}}')),
        "many exports": (
            "sheet",
            lambda: zipped(names("#.json", 200), EXPORT + '"skills":{' + each(f'"{SHORT_STACK}#":1', 500, ",") + "}}"),
        ),
        "many arcanists": (
            "sheet",
            lambda: zipped(names("#.yaml", 200), ARCANIST + "spells: [" + each("é#", 400, ",") + ",[x]]"),
        ),
        "two huge sheets": ("sheet", lambda: zipped(names("#.gcs", 2), filled(f"base_stats: {WIDE}", "a "))),
    },
    "Workbook": {name: ("csv", make) for name, make in WORKBOOKS.items()},
}


class Cost(NamedTuple):
    name: str
    reader: str
    path: Path
    seconds: float
    megabytes: float
    refused: bool


async def _cost(name: str, reader: str, made: str | bytes, path: Path) -> Cost:
    data = made.encode() if isinstance(made, str) else made
    assert len(data) <= MAX_BYTES, name
    await asyncio.to_thread(path.write_bytes, data)
    command = (sys.executable, "-m", "benchmarks.read_one", reader, str(path))
    process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    seconds, megabytes, refused = map(float, (await process.communicate())[0].split())
    return Cost(name, reader, path, seconds, megabytes, bool(refused))


def _is_small_and_plain(cost: Cost) -> bool:
    data = cost.path.read_bytes()
    return len(data) <= SMALL_FILE and not is_packed(data)


async def _waits(report: Report, folder: Path, costs: list[Cost]) -> None:
    slowest_first = sorted(costs, key=lambda cost: -cost.seconds)
    cases = {
        "The slowest large or packed file": next(cost for cost in slowest_first if not _is_small_and_plain(cost)),
        "The slowest small plain file": next(filter(_is_small_and_plain, slowest_first)),
    }
    sent: dict[str, list[tuple[str, bytes]]] = {"Nothing": []}
    for case, cost in cases.items():
        sent[f"{case} ({cost.name})"] = [(cost.reader, cost.path.read_bytes())] * 2
    sheets, rows = (gcs(), zipped(["sheet.gcs"], gcs().decode())), []
    for case, uploads in sent.items():
        waits = [await sheet_wait(folder, uploads, sheet) for sheet in sheets]
        rows.append((case, *(f"{wait:.2f} s" for wait in waits)))
    report.say("The real process, with no worker started yet. Time is from the command to its answer.")
    report.table(("Two servers have just sent", "A third one's small sheet takes", "The same, zipped"), rows)


async def measure(folder: Path) -> Report:
    report, rows, everything = Report("Costly files"), [], []
    for kind, files in FILES.items():
        costs = [await _cost(name, reader, make(), folder / f"{kind} {name}") for name, (reader, make) in files.items()]
        everything += costs
        slowest, largest = max(costs, key=lambda cost: cost.seconds), max(costs, key=lambda cost: cost.megabytes)
        seconds, megabytes = f"{slowest.seconds:.2f} s", f"{largest.megabytes:.0f} MB"
        refusals = sum(cost.refused for cost in costs)
        rows.append((kind, len(files), refusals, f"{seconds} ({slowest.name})", f"{megabytes} ({largest.name})"))
        met = slowest.seconds < SECONDS and largest.megabytes < MEGABYTES
        report.target(f"{kind} answered in {SECONDS} s and {MEGABYTES} MB", f"{seconds}, {megabytes}", met)
    report.say("Each file is read in a new process. Time is the reader's CPU time; memory is the process's peak.")
    report.table(("Format", "Files", "Refused", "Slowest", "Largest"), rows)
    await _waits(report, folder, everything)
    return report
