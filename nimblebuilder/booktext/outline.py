"""One ancestry, background, class or subclass as a book prints it, split into its labelled lines and its features."""

from __future__ import annotations

import re
import string
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from nimblebuilder.booktext.lines import TextLine, is_title, paragraphs, plain_lines

_LABEL = re.compile(
    r"(ability scores?|armor(?: training)?|creature type|(?:starting )?equipment|feat|hit (?:dice|point die)"
    r"|hit points at [\w ]+?levels?|languages?|primary ability|saving throws?|size|skills?|speed|tools?|weapons?)"
    r"(?: proficienc(?:y|ies) ?[:|]?| ?[:|]) ?(.*)",
    re.I,
)
_RUN_IN = re.compile(
    r"((?:[A-Z][\w'’-]*|of|the|and|in|to|with)(?: (?:[A-Z][\w'’-]*|of|the|and|in|to|with)){0,4})\. (\S.*)"
)
_FIXED_HEADINGS = ("hit points", "proficiencies", "equipment")
_NUMBERED = re.compile(r"(?:level (\d{1,2})|feature): (.{1,60})$", re.I)
_LEVEL = re.compile(
    r"\b(\d{1,2})(?:st|nd|rd|th)[- ]level\b(?! spell| or)|\b(?:at|reach) (?:\w+ )?level (\d{1,2})\b", re.I
)


@dataclass
class OutlineSection:
    """The text under one heading, which is most often a feature."""

    name: str
    depth: int = 0
    stated_level: int = 0
    lines: list[TextLine] = field(default_factory=list)
    options: list[OutlineSection] = field(default_factory=list)  # what stands under headings of its own

    @property
    def text(self) -> str:
        return paragraphs(self.lines)

    @property
    def level(self) -> int:
        """0 if neither its heading nor its first sentence gives one."""
        found = _LEVEL.search(self.text.partition(". ")[0][:200])
        return min(20, self.stated_level or (int(found[1] or found[2]) if found else 0))


@dataclass
class Outline:
    """The parts of one ancestry, background, class or subclass.

    `labelled` holds lines such as "Speed: 30 feet", by the first word of the label.
    """

    name: str
    intro: str
    labelled: dict[str, str]
    sections: list[OutlineSection]
    text: str


def _named(title: str) -> str:
    return (string.capwords(title) if title.isupper() else title)[:300]


def _start_of_section(line: TextLine, before: TextLine, run_in: bool) -> OutlineSection | None:
    if numbered := _NUMBERED.match(line.text):
        return OutlineSection(_named(numbered[2]), line.heading, int(numbered[1] or 0))
    is_short = len(line.text) < 50 and line.text[-1].isalpha()
    has_colon = is_short and ": " in line.text and line.text.istitle() and before.text.endswith(".")
    if (
        is_title(line, before)
        or has_colon
        or (is_short and line.text.isupper())
        or line.text.lower() in _FIXED_HEADINGS
    ):
        return OutlineSection(_named(line.text), line.heading)
    lead = (
        _RUN_IN.match(line.text)
        if run_in and (line.after_gap or before.text[-1] in ".)" or before.text.istitle())
        else None
    )
    return OutlineSection(lead[1], lines=[TextLine(lead[2], line.number)]) if lead else None


def _without_subheadings(sections: list[OutlineSection]) -> list[OutlineSection]:
    """In Markdown, what stands under a feature's heading is part of that feature."""
    depths = Counter(section.depth for section in sections if section.level and section.depth)
    kept: list[OutlineSection] = []
    for section in sections:
        is_under = depths and kept and section.depth > kept[-1].depth == depths.most_common(1)[0][0]
        if is_under and kept[-1].lines and section.name.lower() not in _FIXED_HEADINGS:
            kept[-1].options.append(section)
        else:
            kept.append(section)
    return kept


def outline(text: str, run_in: bool) -> Outline | None:
    """Split the text into labelled lines and sections.

    With `run_in`, a paragraph that opens with a name and a full stop is a feature, as an ancestry's traits are.
    """
    if not (lines := plain_lines(text)):
        return None
    sections, labelled, label = [OutlineSection("")], dict[str, str](), ""
    parts: list[list[TextLine]] = [[]]  # all of the text, broken where a label or a section starts
    for before, line in pairwise(lines):
        starts = len(sections), len(labelled)
        if (found := _LABEL.match(line.text)) and not line.heading:
            label = found[1].lower().split()[0].removesuffix("s").replace("starting", "equipment")
            label = "" if label in labelled else label
            labelled.setdefault(label, found[2])
        elif section := _start_of_section(line, before, run_in):
            sections.append(section)
            label = ""
        elif label and not line.after_gap and not line.text.startswith(("•", "-")):
            labelled[label] += f" {line.text}"
        else:
            sections[-1].lines.append(line)
            label = ""
        if starts != (len(sections), len(labelled)) or (sections[-1].lines == [line] and len(sections) > 1):
            parts.append([])
        parts[-1].append(line)
    intro, *features = sections
    first = next((section.text for section in sections[:2] if section.text), "")
    whole = "\n".join(map(paragraphs, filter(None, parts)))
    return Outline(
        _named(re.sub(r"^\w+ Subclass: ", "", lines[0].text)),
        intro.text or first,
        labelled,
        _without_subheadings(features),
        whole,
    )
