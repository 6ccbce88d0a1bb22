"""The Features & Traits columns of D&D Beyond's PDF.

=== WIZARD FEATURES ===
* Name • Book 12
Its short text.
   | An option •
The option's text.
   | An action's name: 2 / Long Rest • 1 Bonus Action
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from nimblebuilder.booktext.summary import as_template
from nimblebuilder.entries.rules import ActionDraft, ResourceDraft, has_rule
from nimblebuilder.entries.words import words
from nimblebuilder.exchange.beyond.words import beyond_words
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter, ForeignClass, one_line
from nimblebuilder.exchange.foreign.vocabulary import vocabulary
from nimblebuilder.model.words import Tag
from nimblebuilder.notation.text import fold

_HEADING = re.compile(r"={2,}(.*?)={2,}")
_ACTION = re.compile(
    r"(?:(?P<name>.+): )?(?:(?P<uses>\d{1,4}) / (?P<per>[\w ]+?)(?: • |$))?"
    r"(?P<takes>\d{1,2} (?:(?:bonus )?action|reaction|minute|hour)s?|special|no action)?",
    re.I,
)
_TITLES_A_SUBCLASS = re.compile(
    r"subclass|archetype|primal path|college|domain|circle$|tradition|oath$|origin$|patron$|specialist|order$",
    re.I,
)


def joined(columns: list[str]) -> str:
    """A column ends wherever it is full, which may be in the middle of a sentence."""
    text = ""
    for column in columns:
        starts_a_line = (
            re.match(r"\s*[*|=•]", column)
            or text.rstrip()[-1:] in ".•"
            or text.rpartition("\n")[2].strip()[:1] in "*|="
        )
        text += ("\n" if starts_a_line else " ") + column
    return text


def edition_in(book: str) -> str:
    if re.search(r"202[45]|free-rules", book):
        return words().newer_edition
    return vocabulary().older_edition if re.match(r"(?:PHB|BR)\b", book) else ""


class FeatureColumns:
    """Splits the columns' running text into features."""

    def __init__(self, character: ForeignCharacter) -> None:
        self._character = character
        self._section: Foreign | None = None
        self._in_feats = False
        self._feature: Foreign | None = None
        self._writing: Foreign | None = None  # what the next line of text belongs to
        self._own: list[str] = []

    def read(self, text: str) -> None:
        for line in filter(None, map(str.strip, text.splitlines())):
            if heading := _HEADING.fullmatch(line):
                self._start_section(fold(heading[1]))
            elif line.startswith("* "):
                self._start_feature(*line[2:].partition("•")[::2])
            elif line.startswith("|") and self._feature:
                self._read_part(self._feature, line[1:].strip()[:300])
            elif self._writing:
                self._writing.text += line + "\n"
                self._writing.line += as_template(line.lstrip("• ")) + "\n"
            else:
                self._own.append(line)
        self._character.notes["Features"] = "\n".join(self._own)
        for owner in (*self._character.classes, self._character.ancestry):
            votes = Counter(f.edition for f in self._character.features if owner and f.giver is owner and f.edition)
            if owner and votes:
                owner.edition = votes.most_common(1)[0][0]
        for feature in self._character.features:
            feature.text = feature.text.strip()

    def _start_section(self, title: str) -> None:
        character = self._character
        self._section = next((klass for klass in character.classes if title == f"{fold(klass.name)}-features"), None)
        self._section = character.ancestry if title.endswith("traits") else self._section
        self._in_feats, self._feature, self._writing = title == "feats", None, None

    def _start_feature(self, name: str, book: str) -> None:
        feature = Foreign(name=name, giver=self._section, edition=edition_in(book.strip()), page=one_line(book))
        background = self._character.background
        if background and re.search(r"\w Ability Score (?:Improvement|Increase)", name) and self._in_feats:
            feature.giver, background.edition = background, words().newer_edition
        elif self._in_feats:
            feature.tags = [Tag.FEAT.value]
        self._character.features.append(feature)
        self._feature = self._writing = feature

    def _read_part(self, feature: Foreign, line: str) -> None:
        if line and (action := _ACTION.fullmatch(line)) and (action["uses"] or action["takes"]):
            is_options = self._writing and action["name"] and fold(self._writing.name) in fold(action["name"])
            _add_action(self._writing if self._writing and (is_options or not action["name"]) else feature, action)
            self._writing = None
            return
        name, klass = line.partition("•")[0], feature.giver
        self._writing = Foreign(name=name, giver=feature)
        if feature.name.endswith("Weapon Mastery"):
            self._character.masteries.append(name.partition("(")[0])
        elif (
            isinstance(klass, ForeignClass)
            and "•" not in line
            and not klass.subclass
            and _TITLES_A_SUBCLASS.search(feature.name)
        ):
            klass.subclass, feature.is_quiet = Foreign(name=name), True
        else:
            self._character.features.append(self._writing)


def _add_action(feature: Foreign, action: re.Match[str]) -> None:
    takes, rules = (action["takes"] or "special").lower(), feature.rules
    if takes not in ("special", "no action") and not has_rule(rules, ActionDraft):
        rules.append(ActionDraft(takes=takes))
    if action["uses"]:
        uses = ResourceDraft(int(action["uses"]), beyond_words().periods.get(action["per"].lower(), ""))
        if count := sum(isinstance(rule, ResourceDraft) for rule in rules):
            uses = replace(uses, id=f"part-{count + 1}", name=one_line(action["name"] or feature.name))
        rules.append(uses)
