"""Find effects by the words that a player would use."""

from __future__ import annotations

from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.vocabulary import GalleryEffect, SlotType, gallery
from nimblebuilder.model.words import Kind
from nimblebuilder.notation.text import fold

_STEM = 5  # letters, so that "climbing" finds "climb", and "resistant" finds "resistance"
_FILLERS = frozenset({"a", "an", "and", "for", "in", "my", "of", "on", "or", "the", "to", "with", "you", "your"})
_SHORT_KINDS = ((Kind.ABILITY,), (Kind.SKILL,), (Kind.LANGUAGE,))  # a list of every spell says nothing of an effect


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s")[:_STEM] for word in fold(text).split("-") if word and word not in _FILLERS]


def _options_in(effect: GalleryEffect, context: Context) -> str:
    """So that "Perception" finds the effects that offer it."""
    lists = (context.list_of(slot) for slot in effect.slots[:2] if slot.type in (SlotType.CHOICE, SlotType.MANY))
    found = (context.options(each) for each in lists if not each.source and each.entries[:1] in ((), *_SHORT_KINDS))
    return " ".join(option.label for options in found for option in options)


def matching_effects(typed: str, context: Context, prerequisite: bool = False) -> list[GalleryEffect]:
    """Those with the most of the words come first. A word counts most in the name, and least among the options."""
    offered = [e for e in gallery().effects if e.listed and e.prerequisite == prerequisite and context.offers(e)]
    if not (wanted := _stems(typed)):
        return offered
    scores = {}
    for effect in offered:
        places = ((3, _stems(effect.name)), (2.5, _stems(effect.about)), (1, _stems(_options_in(effect, context))))
        found = ([worth for worth, words in places if any(w.startswith(stem) for w in words)] for stem in wanted)
        scores[effect] = sum(max(worths, default=0) for worths in found) + 10 * (fold(effect.name) == fold(typed))
    return sorted((effect for effect in offered if scores[effect]), key=scores.__getitem__, reverse=True)
