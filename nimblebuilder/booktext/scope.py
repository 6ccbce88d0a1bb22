"""Split a feature's text into sentences, and tell those that always hold from those that hold only sometimes."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nimblebuilder.booktext.phrases import Phrase
from nimblebuilder.booktext.topics import AT_A_LEVEL
from nimblebuilder.booktext.uses import action_in
from nimblebuilder.notation.sentences import is_heading, sentences

_LASTS = Phrase(
    r"\b(?:until (?!you (?:finish|complete|have finished)|the next d)|for (?:the next |up to )?(?:\d+|one|an?|ten) "
    r"(?:round|minute|hour|day)|for (?:the|that) duration|for a number of|lasts?\b|transform"
    r"|during (?:it|this|that|the))",
    "until round minute hour day duration number last transform during",
)
_GEAR_ONLY = re.compile(r"\b(?:while|when|if) you(?: are|['’]re)?(?: not| aren['’]t)? (?:wearing|unarmored)", re.I)
_FROM_A_LEVEL = re.compile(r"\bwhen(?:ever)? you (?:reach|choose|gain|take this|select|join|adopt|become a)\w*", re.I)
_ONLY_IF = re.compile(r"\b(?:while|when(?:ever)?|if(?! you don['’]t already)|unless|as long as|during)\b", re.I)
_SOMEWHERE = re.compile(
    r"(?:under\w*|in (?!addition)|on |within|against|inside|near|after|immediately|at night|once per|outdoors)"
    r"[^,]*, you",
    re.I,
)
_LEADS_IN = Phrase(
    r"\bfollowing\b|\bbelow\b|\btable\b|\bbased on\b|\bdepend|:$", "following below table based depend :"
)
_OFFERS_A_PICK = re.compile(
    r"\b(?:choose|pick|select|roll on|your choice|one of the|options?|determine|depend|based on)(?! this)", re.I
)
_STATES_A_FACT = re.compile(r"(?:you (?:also )?have|your (?:\w+ )?speed)\b", re.I)
_USING_IT = re.compile(r"\buse (?:this|it)\b")


@dataclass(frozen=True)
class Sentence:
    """One sentence of a feature, and the `level` that it names, if any."""

    text: str
    paragraph: str
    is_brief: bool  # it holds only for a while, or after an action
    is_an_option: bool  # it is in a table, or in a list that is chosen from or that holds only sometimes
    is_picked: bool  # it is an option, and one of several of which only some are had
    is_later: bool  # at a later level, it changes what the sentences before it gave
    level: int

    @property
    def always_holds(self) -> bool:
        return not (self.is_brief or self.is_an_option)


def is_conditional(sentence: str) -> bool:
    """Whether it holds only when something is so. Not wearing armor, which rules can ask about, does not count."""
    return bool(_SOMEWHERE.match(sentence) or _ONLY_IF.search(_FROM_A_LEVEL.sub("", _GEAR_ONLY.sub("", sentence))))


def _opens_a_benefit(part: str) -> bool:
    return part.startswith(("•", "- ", "– ")) or is_heading(part)


def _stands_alone(part: str, paragraph: str) -> bool:
    """A plain fact after an action is no part of it, unless the paragraph then goes on about using that action."""
    return bool(_STATES_A_FACT.match(part)) and not _USING_IT.search(paragraph.partition(part)[2])


def scoped_sentences(text: str) -> list[Sentence]:
    """Each sentence of a feature, marked with whether it always holds, or only for a while, later or as one option."""
    found: list[Sentence] = []
    lasts_a_while = _LASTS.is_in(text.lower())
    in_list_of_options = False  # after "While raging, you gain the following:" or "Choose one of these."
    in_list_to_pick_from = False
    after_action = False
    for paragraph in text.splitlines():
        for place, part in enumerate(sentences(paragraph)):
            if place == 0 and (_opens_a_benefit(part) or not lasts_a_while):
                after_action = False
            lower = part.lower()
            is_brief = bool(action_in(part)) or _LASTS.is_in(lower)
            follows_action = after_action and (lasts_a_while or not _stands_alone(part, paragraph))
            at = AT_A_LEVEL.search(part) if "level" in lower else None
            level = min(20, int(at[1] or at[2])) if at else 0
            found.append(
                Sentence(
                    part,
                    paragraph,
                    is_brief=is_brief or follows_action,
                    is_an_option=in_list_of_options or " | " in part,
                    is_picked=in_list_to_pick_from or " | " in part,
                    is_later=level > 1 and bool(found) and "cast" not in part,
                    level=level,
                )
            )
            after_action = after_action or is_brief
            if _LEADS_IN.is_in(lower) and (after_action or is_conditional(part) or _OFFERS_A_PICK.search(part)):
                in_list_of_options = True
                in_list_to_pick_from = in_list_to_pick_from or bool(_OFFERS_A_PICK.search(part))
    return found
