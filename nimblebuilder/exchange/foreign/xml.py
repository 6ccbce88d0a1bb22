"""Other tools' XML, read without trust."""

from __future__ import annotations

import re
from pyexpat import ErrorString
from xml.etree.ElementTree import Element as Node
from xml.etree.ElementTree import ParseError, fromstring

from nimblebuilder.files import InputError

MAX_DEPTH = 60
MAX_TAGS = 300_000


def is_xml(text: str) -> bool:
    return bool(re.match(r"\s*<(?:\?xml|!|elements\b)", text, re.I))


def root_of(text: str) -> str:
    """The name of the first tag, in lower case. Nothing, if the text does not start as XML does."""
    found = re.match(r"\s*+(?:(?:<\?[^>]*>|<!--.*?-->)\s*+)*+<(\w+)", text[:10_000], re.S)
    return found[1].lower() if found else ""


def parse_xml(text: str, name: str) -> Node:
    """Tags and the names of attributes come in lower case."""
    if re.search(r"<!(?:DOCTYPE|ENTITY)", text, re.I):
        raise InputError("declares a DOCTYPE or entities, which these tools' files never do, so it is not read", name)
    if text.count("<") > MAX_TAGS:
        raise InputError(f"holds more than the limit of {MAX_TAGS:,} tags", name)
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        line = error.position[0] + text[: len(text) - len(text.lstrip())].count("\n")
        raise InputError(f"is not well-formed XML ({ErrorString(error.code)})", name, f"line {line}") from error
    _tidy(root, name)
    return root


def text_at(node: Node, path: str) -> str:
    return (node.findtext(path) or "").strip()


def _tidy(root: Node, name: str) -> None:
    nodes = [root]
    for _ in range(MAX_DEPTH):
        for node in nodes:
            node.tag = node.tag.lower()
            if node.attrib:
                node.attrib = {key.lower(): " ".join(value.split()) for key, value in node.items()}
        nodes = [child for node in nodes for child in node]
    if nodes:
        raise InputError(f"is nested deeper than the limit of {MAX_DEPTH} levels", name)
