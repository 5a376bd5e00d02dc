"""This module escapes users' words, and cuts text to fit Discord's limits."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from bot.cards.core.card import Field
from rules.language import figure, tr

FIELD = 1024
TEXT = 4096
EMBED = 6000
MESSAGE_BYTES = 9000
"""Discord has no stated limit in bytes, but answers 500 to a message of not much more than this."""
BODY_BYTES = 8250
"""This is how much of `MESSAGE_BYTES` is left after a title, a footer and a few buttons."""
PAGE_WEIGHT = BODY_BYTES * 2 // 3

_MARKUP = re.compile(r"[\\*_~`|\[<]|^[ \t]*[#>+-](?!\d)", re.MULTILINE)
# Links, custom emoji, mentions and times. A link ends before anything that could close or open markup around it.
_AS_TYPED = re.compile(
    r"(https?://[^\s<>\[\]`|*\\]*[^\s<>\[\]`|*\\_~.,:;!?'\")]|<(?:a?:\w{2,32}:|@[!&]?|#)\d{15,20}>|<t:\d{1,12}(?::[a-zA-Z])?>)",
    re.ASCII,
)


def plain(text: str) -> str:
    """Escape text so that no markdown and no mention in it takes effect."""
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text).replace("@", "@\u200b")


def prose(text: str) -> str:
    """Escape an intent or a narration, but keep its links, emoji, mentions and times as they were typed.

    The mentions are harmless, because the message is sent with their pings forbidden.
    """
    first, *rest = _AS_TYPED.split(text)
    pieces = [plain(first)]
    for as_typed, following in zip(rest[::2], rest[1::2], strict=True):
        # The dot keeps a piece from the middle of a line from being taken for the start of one.
        pieces += [as_typed, plain(f".{following}")[1:]]
    return "".join(pieces)


def bold(text: str) -> str:
    """Escape text and make it bold."""
    return f"**{plain(text)}**"


def quoted(text: str) -> str:
    """Escape text as prose and make it a block quotation."""
    return "\n".join(f"> {line}" for line in prose(text).splitlines())


def mention(user: int) -> str:
    return f"<@{user}>"


def size(text: str) -> int:
    """Return the length of text in UTF-16 units, which is the strictest way that Discord might count it."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def clip(text: str, room: int) -> str:
    """Cut text to `room` UTF-16 units, ending it with an ellipsis if anything was cut."""
    if size(text) <= room:
        return text
    return text.encode("utf-16-le")[: 2 * max(0, room - 1)].decode("utf-16-le", "ignore").rstrip("\\") + "…"


def utf8(*texts: str) -> int:
    """Return how many bytes the texts take in all."""
    return sum(len(text.encode()) for text in texts)


def weight(text: str) -> int:
    """Return one figure that stands for both the size and the bytes of a text, for use in filling a page.

    Texts that weigh `PAGE_WEIGHT` in all fit by both measures.
    """
    return max(size(text), (2 * utf8(text) + 2) // 3)


def clip_bytes(text: str, most: int) -> str:
    """Cut text to `most` bytes, ending it with an ellipsis if anything was cut and there is room for one."""
    if utf8(text) <= most:
        return text
    if most < 3:
        return ""
    return text.encode()[: most - 3].decode(errors="ignore").rstrip("\\") + "…"


def within_bytes(draw: Callable[[int], str], room: int, most: int = BODY_BYTES) -> str:
    """Return the text that `draw` makes for `room`, giving it less room until the text fits in `most` bytes.

    Less room is needed where letters take several bytes each.
    """
    text = draw(room)
    while utf8(text) > most and room > 0:
        room = min(room, size(text)) * 19 // 20
        text = draw(room)
    return text


def fitted(lines: Sequence[str], room: int, gap: str = "\n") -> str:
    """Join as many whole lines as fit in `room`, and add a count of the rest."""
    return within_bytes(lambda left: _first(lines, left, gap), room)


def that_fit(blocks: Iterable[str], room: int, gap_size: int = 1) -> list[str]:
    """Return the first blocks that fit in `room`. The very first is always kept, and is cut if it must be."""
    kept: list[str] = []
    for block in blocks:
        if kept and size(block) > room:
            break
        kept.append(clip(block, room))
        room -= size(block) + gap_size
    return kept


def _first(lines: Sequence[str], room: int, gap: str) -> str:
    whole = gap.join(lines)
    if size(whole) <= room:
        return whole
    kept = that_fit(lines, room - 24, len(gap))
    if len(kept) < len(lines):
        kept.append(tr("…and {number:,} more", number=len(lines) - len(kept)))
    return gap.join(kept)


def wrapped(text: str, room: int) -> list[str]:
    """Split text into its lines, breaking any that is longer than `room`, at a space if possible."""
    lines = []
    for line in text.splitlines():
        while size(line) > room:
            fits = clip(line, room)[:-1]
            head = fits.rpartition(" ")[0] or fits
            lines.append(head)
            line = line[len(head) :].lstrip(" ")
        lines.append(line)
    return lines


def columns(name: str, lines: Sequence[str], room: int) -> list[Field]:
    """Spread a list over as many fields as it needs, within `room` in all. Only the first field shows the name."""
    chunks: list[str] = []
    for line in fitted(lines, room).splitlines():
        if chunks and size(chunks[-1]) + size(line) < FIELD:
            chunks[-1] += f"\n{line}"
        elif line:
            chunks.append(line)
    return [Field("\u200b" if index else name, chunk) for index, chunk in enumerate(chunks)]


def stack(*blocks: str, gap: str = "\n") -> str:
    """Join the blocks that are not empty."""
    return gap.join(filter(None, blocks))


def bar(part: int | Fraction, whole: int = 1) -> str:
    """Draw a progress bar of ten cells. It is full only when `part` reaches `whole`, and empty only at zero or less."""
    if part >= whole:
        filled = 10
    elif part <= 0:
        filled = 0
    else:
        filled = min(9, max(1, round(10 * part / whole)))
    return "▰" * filled + "▱" * (10 - filled)


def gauge(part: int, whole: int, *, strong: bool = False) -> str:
    """Draw a bar with its figures after it. With `strong`, the figures are bold."""
    figures = f"{figure(part)}/{figure(whole)}"
    return f"{bar(part, whole)} **{figures}**" if strong else f"{bar(part, whole)} {figures}"


def percent(chance: Fraction) -> str:
    """Write a chance as a percentage, with one decimal place unless it is exactly 0 or 1."""
    if 0 < chance < Fraction(1, 2000):
        return tr("under 0.1%")
    return tr("{number}%", number=figure(float(chance) * 100, ".0f" if chance in (0, 1) else ".1f"))
