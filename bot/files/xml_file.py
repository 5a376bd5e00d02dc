"""XML as a tree, with no entities to expand."""

import io
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from bot.files.upload import MAX_DEPTH, MAX_VALUES, TOO_DEEP
from rules.base import Refusal


def load_xml(text: str) -> Element:
    depth = elements = 0
    root: Element
    try:
        for event, element in iterparse(io.StringIO(text), events=("start", "end"), forbid_dtd=True):
            if event == "end":
                depth -= 1
                root = element
                continue
            depth, elements = depth + 1, elements + 1
            if depth > MAX_DEPTH:
                raise Refusal(TOO_DEEP)
            if elements > MAX_VALUES:
                raise Refusal(f"This file holds more than {MAX_VALUES:,} XML elements. Save one character on its own.")
    except DefusedXmlException:
        raise Refusal(
            "This file has a DOCTYPE, as a web page does and no character sheet should. "
            "Attach the file exactly as GCS or GCA saved it."
        ) from None
    except ParseError as error:
        raise Refusal(
            f"This file is not valid XML: it is cut short or damaged at line {error.position[0]}. "
            "Save it again and attach the new copy."
        ) from None
    return root
