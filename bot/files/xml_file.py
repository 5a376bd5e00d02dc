"""XML as a tree, with no entities or namespaces to expand."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from bot.files.upload import MAX_DEPTH, MAX_VALUES, TOO_DEEP, Budget
from rules.base import Refusal


def _refuse_doctype(*_: object) -> None:
    raise Refusal(
        "This file has a DOCTYPE, as a web page does and no character sheet should. "
        "Attach the file exactly as GCS or GCA saved it."
    )


def load_xml(text: str, budget: Budget | None = None) -> Element:
    """Tags lose their namespace, and a DOCTYPE, where entities are declared, is refused."""
    # Counted in the text, since the parser reads all of a tag's attributes before it reports any. Each counts twice:
    # a start and an end, or a name and a value.
    values = 2 * (text.count("<") - text.count("</") + text.count("="))
    (budget or Budget(MAX_VALUES)).spend(values, "XML elements and attributes")
    tree, depth = TreeBuilder(), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            raise Refusal(TOO_DEEP)
        tree.start(tag.rpartition(":")[2], attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        tree.end(tag.rpartition(":")[2])

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, tree.data
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise Refusal(
            f"This file is not valid XML: it is cut short or damaged at line {error.lineno}. "
            "Save it again and attach the new copy."
        ) from None
    return tree.close()
