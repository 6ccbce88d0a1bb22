"""One ancestry, background, class or subclass as a book prints it, split into its labelled lines and its features."""

from __future__ import annotations

import re
import string
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from nimblebuilder.booktext.lines import TextLine, is_title, paragraphs

ASIDE, RUN_IN = 7, 8  # depths below those of Markdown's headings: of a sidebar, and of a paragraph's own name

_LABEL = re.compile(
    r"(?:[|•-] ?)?(ability scores?|armou?r(?: training)?|creature type|(?:starting )?equipment|feat"
    r"|hit (?:dice|die|point die)|hit points at [\w ]+?levels?|languages?|primary ability|saving throws?"
    r"|size|skills?|speed|tools?|weapons?)"
    r"(?: proficienc(?:y|ies) ?[:|]?| ?[:|]) ?(.*?)[ |]*$",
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
        found = _LEVEL.search(paragraphs(self.lines[:4]).partition(". ")[0].partition("|")[0][:200])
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
    lines: list[TextLine]
    appendix: list[TextLine] = field(default_factory=list)  # what follows a class's features, such as its spell list


def label_of(line: TextLine) -> tuple[str, str] | None:
    """The first word of the label, and what follows the label."""
    found = None if line.heading else _LABEL.match(line.text[:2000])
    if found is None:
        return None
    word = found[1].lower().split()[0].removesuffix("s")
    return {"starting": "equipment", "armour": "armor"}.get(word, word), found[2]


def _named(title: str) -> str:
    return (string.capwords(title) if title.isupper() else title)[:300]


def _marked_section(line: TextLine, run_in: bool) -> OutlineSection | None:
    """In Markdown, only the markup starts one."""
    if line.heading and (numbered := _NUMBERED.match(line.text)):
        return OutlineSection(_named(numbered[2]), line.heading, int(numbered[1] or 0))
    if line.heading:
        return OutlineSection(_named(line.text), ASIDE if line.is_aside else line.heading)
    if run_in and line.lead:
        rest = line.text.partition(line.lead)[2].lstrip(".: ")
        return OutlineSection(_named(line.lead), RUN_IN, lines=[TextLine(rest, line.number)] if rest else [])
    return None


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


def _without_subheadings(sections: list[OutlineSection], depth: int) -> list[OutlineSection]:
    """In Markdown, what stands under a feature's heading is part of that feature."""
    depths = Counter(section.depth for section in sections if section.level and section.depth)
    depth = depth or next((each for each, _ in depths.most_common(1)), 0)
    kept: list[OutlineSection] = []
    for section in sections:
        is_under = depth and kept and section.depth > kept[-1].depth == depth
        if is_under and section.name.lower() not in _FIXED_HEADINGS:
            kept[-1].options.append(section)
        else:
            kept.append(section)
    return kept


def outline(lines: list[TextLine], run_in: bool, depth: int = 0) -> Outline:
    """Split the lines into labelled ones and sections. The first is the name.

    With `run_in`, a paragraph that opens with a name and a full stop is a feature, as an ancestry's traits are.
    `depth` is that of the features' headings, where it is known.
    """
    is_marked = any(line.heading or (run_in and line.lead) for line in lines[1:])
    is_marked &= not run_in or any(line.lead for line in lines) or not any(_RUN_IN.match(x.text) for x in lines)
    sections, labelled, label = [OutlineSection("")], dict[str, str](), ""
    parts: list[list[TextLine]] = [[]]  # all of the text, broken where a label or a section starts
    for before, line in pairwise(lines):
        starts = len(sections), len(labelled)
        if found := label_of(line):
            label = "" if found[0] in labelled else found[0]
            labelled.setdefault(*found)
        elif section := _marked_section(line, run_in) if is_marked else _start_of_section(line, before, run_in):
            sections.append(section)
            label = ""
        elif label and not line.after_gap and not line.text.startswith(("•", "-", "|")):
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
    name = _named(re.sub(r"^\w+ Subclass: ", "", lines[0].text))
    return Outline(name, intro.text or first, labelled, _without_subheadings(features, depth), whole, lines)
