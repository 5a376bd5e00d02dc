"""The time and memory that it takes to refuse the costliest files that fit the size limit."""

import asyncio
import io
import sys
import time
import zipfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from benchmarks.report import Report
from bot.files.characters.reading import read_characters
from bot.files.formats.upload import MAX_BYTES
from bot.files.spells.codex import read_codex_file
from bot.files.tables import read_table_file
from rules.base import Refusal

SECONDS, MEGABYTES = 5, 400

READERS: dict[str, Callable[[bytes], object]] = {
    "sheet": read_characters,
    "table": read_table_file,
    **{kind: partial(read_codex_file, filename=f"codex.{kind}") for kind in ("csv", "yaml", "zip")},
}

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
        "references": ("sheet", lambda: filled("<gca5>", "&lt;\n", "</gca5>")),
    },
    "YAML": {
        "tiny mappings": ("sheet", lambda: filled("base_stats:\n", "- a:\n")),
        "deep lists": ("sheet", lambda: filled("base_stats: [", "[" * 60 + "]" * 60 + ",", "]")),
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
        "a table of accents": ("table", lambda: "from,to,effect,area\n" + f"3,4,{STACKED},{STACKED}\n" * 499),
    },
    "Zip": {
        "deep paths": ("zip", lambda: zipped(names("a/" * 60 + "#/en.yaml", 19_999), "[")),
        "bad gear": ("zip", lambda: zipped(names("#.yaml", 19_999), "name: a\ncategory: b\nstats: {rmec: x}")),
        "extra fields": ("zip", lambda: zipped(names("#.txt", 16), extra=b"\x99\x99\0\0" * 16_000)),
        "many full sheets": ("sheet", lambda: zipped(names("#.gcs", 200), skills(300))),
        "many plain sheets": ("sheet", lambda: zipped(names("#.gcs", 200), skills(300, "Lore"))),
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
}


def read(reader: str, path: Path) -> None:
    """In a process of its own, so that the peak is this file's."""
    data, start = path.read_bytes(), time.process_time()
    refused = False
    try:
        READERS[reader](data)
    except Refusal:
        refused = True
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    print(time.process_time() - start, int(status["VmHWM"].split()[0]) / 1024, int(refused))


async def measure(folder: Path) -> Report:
    report, path, rows = Report("Costly files"), folder / "upload", []
    for kind, files in FILES.items():
        costs, refusals = {}, 0
        for name, (reader, make) in files.items():
            data = made.encode() if isinstance(made := make(), str) else made
            assert len(data) <= MAX_BYTES, name
            path.write_bytes(data)
            command = (sys.executable, "-m", __name__, reader, str(path))
            process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
            seconds, megabytes, refused = map(float, (await process.communicate())[0].split())
            costs[name], refusals = (seconds, megabytes), refusals + int(refused)
        slowest, largest = (max(costs, key=lambda name: costs[name][part]) for part in (0, 1))
        seconds, megabytes = costs[slowest][0], costs[largest][1]
        rows.append((kind, len(files), refusals, f"{seconds:.2f} s ({slowest})", f"{megabytes:.0f} MB ({largest})"))
        met = seconds < SECONDS and megabytes < MEGABYTES
        report.target(f"{kind} answered in {SECONDS} s and {MEGABYTES} MB", f"{seconds:.2f} s, {megabytes:.0f} MB", met)
    report.say("Each file is read in a new process. Time is the reader's CPU time; memory is the process's peak.")
    report.table(("Format", "Files", "Refused", "Slowest", "Largest"), rows)
    return report


if __name__ == "__main__":
    read(sys.argv[1], Path(sys.argv[2]))
