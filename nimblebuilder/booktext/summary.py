"""A line for the sheet, from text that is too long for one. It is made of whole sentences."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from nimblebuilder.model.words import SHORTENED
from nimblebuilder.notation.sentences import fitting, is_heading, sentences

LENGTH = 230
OWN_LENGTH = 520  # a source's own short text is trusted further

_ABILITY = r"\b(Str(?=ength)|Dex(?=terity)|Con(?=stitution)|Int(?=elligence)|Wis(?=dom)|Cha(?=risma))[a-z]+"
_NTH = r"(?:\d+(?:st|nd|rd|th) level|level \d+)"
_Replacement = str | Callable[[re.Match[str]], str]
_ABBREVIATIONS: list[tuple[str, _Replacement]] = [
    (rf"^(?:Also,? )?(?:Starting|Beginning|At|By|From|When|Once) (?:[a-z ]{{0,50}} )?{_NTH}(?: on)?, ", ""),
    (r"^(?:In addition|Additionally|Moreover|Furthermore|Finally|Also), ", ""),
    (_ABILITY + r"(?! of| is a)", lambda found: found[1].upper()),
    (r"(?<=[\d}])[- ](?:foot|feet)[- ](?=radius|cone|cube|line|sphere|square|wide|long|high|tall|[A-Z])", " ft "),
    (r"(?<=[\d}])[- ]?(?:foot|feet|ft)\b(?:\.(?= [a-z]|[,)]))?", " ft"),
    (r"(?<=\d) minutes?\b", " min"),
    (r"(?<=\d) hours?\b", " h"),
    (r"(?<=\d) pounds\b", " lb"),
    (r"(?i)\bsaving throw(s?)", r"save\1"),
    (r"(?i)\btemporary hit points?", "temporary HP"),
    (r"(?i)\bhit points?\b(?! di)", "HP"),
    (r"(?i)\barmor class\b", "AC"),
    (r"\bmust (?:then )?make an? ", "makes a "),
    (r"\bmakes a (?=INT)", "makes an "),
    (r"\bon a failed save,? or half as much(?: damage)? on a successful (?:one|save)", "or half on a save"),
    (r"\bhalf as much damage\b", "half"),
    (r"\b(?:that )?you can see within range", "in range"),
    (r"\bwithin range\b", "in range"),
    (r"\bcentered on (?:that|a) point(?: you choose)?(?: in range)? ", ""),
    (r"\bof your choice that you can see\b", "you choose"),
    (r"\bthe (start|end) of your next turn", r"your next turn \1s"),
    (r"\b(at|before|by) your next turn (start|end)s", r"\1 the \2 of your next turn"),
    (r"\bYou have the ability to\b", "You can"),
    (r"\bYou gain the ability to\b", "You can"),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _ABBREVIATIONS]
_CARRIES_A_RULE = re.compile(
    r"\d|\{|\b(?:saves?|(?:dis)?advantage|resistan\w+|immun\w+|proficien\w+|bonus|action|reaction|damage|attacks?"
    r"|checks?|speed|spells?|cantrips?|cast|rest|HP|AC|target|creatures?|condition|can|can['’]t|cannot|gains?|learns?"
    r"|must|until|know|count as|ignore)\b",
    re.IGNORECASE,
)
_INTRODUCES = re.compile(r"(?i)\bthe following (?:benefits?|ways?|options?|effects?|properties|features)\b")


def as_template(text: str) -> str:
    """Plain text as a template, in which its braces stay braces."""
    return text.replace("{", "{{").replace("}", "}}")


@lru_cache(maxsize=20_000)  # a library says many things more than once
def abbreviated(sentence: str) -> str:
    sentence = sentence.lstrip("•-– ")
    for pattern, replacement in _COMPILED:
        sentence = pattern.sub(replacement, sentence)
    return sentence[:1].upper() + sentence[1:]


def short_line(text: str, own: str = "", facts: str = "", length: int = LENGTH) -> str:
    """All three are templates. `own` is the source's short text, and `facts` go first whatever else is kept."""
    if own.strip():
        whole = [abbreviated(part if part[-1] in '.!?:)”"' else f"{part}.") for part in sentences(own)]
        kept = fitting(whole, OWN_LENGTH - len(facts))
        omits = len(kept) < len(whole) or _says_much_more(text, own)
    else:
        parts = sentences(text)
        whole = [abbreviated(part) for part in parts[:40] if _is_sentence(part) and not _INTRODUCES.search(part)]
        rules = [part for part in whole if _CARRIES_A_RULE.search(part)]
        kept = fitting(rules or whole[:1], length - len(facts))
        if not kept and len(parts) == 1 and len(parts[0]) <= length and not parts[0].endswith(":"):
            whole = kept = [abbreviated(parts[0].rstrip(".") + ".")]
        omits = len(kept) < sum(not _INTRODUCES.search(part) and not is_heading(part) for part in parts)
    line = " ".join(filter(None, [facts, *kept]))
    return f"{line or 'See the full text.'}{SHORTENED}" if omits else line


def opening(text: str) -> str:
    """A line for what is only flavour: the first sentence of the first full paragraph, past any quotation."""
    paragraph = next((line for line in text.splitlines() if len(line) > 60 and line[0].isalpha()), text)
    return short_line("", as_template(next(iter(sentences(paragraph)), "")))


def _says_much_more(text: str, own: str) -> bool:
    """A source's short text may only point at the rule."""
    dice = r"\dd\d|\{"
    hides_dice = re.search(dice, text) and not re.search(dice, own)
    return len(text) > len(own) + 100 and bool(hides_dice or len(text) > 3 * len(own) or re.search(r"\bbelow\b", own))


def _is_sentence(part: str) -> bool:
    return part.rstrip(')”"')[-1:] in (".", "!", "?") and " | " not in part and not is_heading(part)
