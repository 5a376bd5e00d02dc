"""This module parses XML into elements whose tags have no prefix, and allows no entities to expand.

Expat is called directly because ElementTree's parser copies a namespace's address into every tag, which lets a small
file take gigabytes.
"""

from collections.abc import Container, Iterator
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ExpatError, ParserCreate, XMLParserType

from bot.files.formats.allowance import Allowance
from rules.base import Refusal

_FIRST_CHUNK, _LARGEST_CHUNK = 4096, 2**20
_FINAL = True
"""This tells Expat that no more text will follow. Its Parse takes no keyword arguments."""
_BYTES_PER_VALUE = 64
_MOST_NAMES = 10_000
"""This limits the distinct names of tags and attributes, since the parser keeps each name that it meets."""


class HasDoctype(ExpatError):
    """A DOCTYPE is where entities are declared, so none is allowed."""


def xml_values(data: bytes) -> int:
    """Estimate how many elements and attributes some XML holds, without parsing it."""
    return data.count(b"<") - data.count(b"</") + data.count(b"=")


def _refuse_doctype(*_: object) -> None:
    raise HasDoctype


def _parser(builder: TreeBuilder) -> XMLParserType:
    parser = ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler = lambda tag, attributes: builder.start(tag.rpartition(":")[2], attributes)
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    return parser


def load_xml(text: str) -> Element:
    """Parse a character sheet's XML and return its root. Refuse it if it is damaged or has a DOCTYPE."""
    builder = TreeBuilder()
    try:
        _parser(builder).Parse(text, _FINAL)
    except HasDoctype:
        raise Refusal(
            "This file has a DOCTYPE, as a web page does and no character sheet should. Attach the "
            "file exactly as GCS or GCA saved it."
        ) from None
    except ExpatError as error:
        raise Refusal(
            "This file is not valid XML: it is cut short or damaged at line {position}. Save it "
            "again and attach the new copy.",
            position=error.lineno,
        ) from None
    return builder.close()


def _cost(chunk: bytes) -> int:
    """Return how many values a chunk counts as.

    An element takes twice the time of an attribute. Long text counts too, since many sheets could share one part.
    """
    elements = chunk.count(b"<") - chunk.count(b"</")
    return max(2 * elements + chunk.count(b"="), len(chunk) // _BYTES_PER_VALUE)


def stream_xml(file: IO[bytes], tags: Container[str], values: Allowance) -> Iterator[Element]:
    """Yield each element with one of `tags` once it is whole. A caller that stops early pays only for what was read."""
    builder, size = TreeBuilder(), _FIRST_CHUNK
    parser = _parser(builder)
    whole: list[Element] = []

    def end(tag: str) -> None:
        element = builder.end(tag)
        if element.tag in tags:
            whole.append(element)

    parser.EndElementHandler = end
    while True:
        chunk = file.read(size)
        if len(chunk) == _LARGEST_CHUNK and b"<" not in chunk:
            raise ExpatError("No format has so long a tag or text.")
        values.spend(_cost(chunk))
        parser.Parse(chunk, not chunk)
        if len(parser.intern) > _MOST_NAMES:
            raise ExpatError("No format has so many kinds of tag and attribute.")
        yield from whole
        whole.clear()
        if not chunk:
            return
        # Chunks start small for such a caller, and grow because Expat reads an unfinished tag again with each.
        size = min(2 * size, _LARGEST_CHUNK)
