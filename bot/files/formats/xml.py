"""XML as a tree, with no entities to expand."""

from xml.etree.ElementTree import Element, ParseError, fromstring

from bot.files.formats.upload import require_few
from rules.base import Refusal
from rules.language import tr


def load_xml(text: str) -> Element:
    """Tags lose their namespace, and a DOCTYPE, where entities are declared, is refused."""
    require_few(text.count("<") - text.count("</") + text.count("="))
    if "<!DOCTYPE" in text.upper():
        raise Refusal(
            tr(
                "This file has a DOCTYPE, as a web page does and no character sheet should. Attach the "
                "file exactly as GCS or GCA saved it."
            )
        )
    try:
        root = fromstring(text)
    except ParseError as error:
        raise Refusal(
            tr(
                "This file is not valid XML: it is cut short or damaged at line {position}. Save it "
                "again and attach the new copy.",
                position=error.position[0],
            )
        ) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
