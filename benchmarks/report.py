"""Figures as Markdown, and whether each target was met."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.1 else 0}f} ms"


def markdown(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (heads, ["---"] * len(heads), *rows))


@dataclass
class Report:
    title: str
    blocks: list[str] = field(default_factory=list)
    targets: list[tuple[str, str, bool]] = field(default_factory=list)

    def say(self, text: str) -> None:
        self.blocks.append(text)

    def table(self, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.blocks.append(markdown(heads, rows))

    def target(self, wanted: str, measured: str, met: bool) -> None:
        self.targets.append((wanted, measured, met))

    def __str__(self) -> str:
        return "\n\n".join((f"## {self.title}", *self.blocks))


def verdicts(reports: Iterable[Report]) -> str:
    targets = (target for report in reports for target in report.targets)
    rows = [(wanted, measured, "yes" if met else "**no**") for wanted, measured, met in targets]
    return f"## Targets\n\n{markdown(('Target', 'Measured', 'Met'), rows)}"
