"""Find effects by the words that a player would use."""

from __future__ import annotations

from nimblebuilder.authoring.context import Context
from nimblebuilder.authoring.vocabulary import Effect, gallery
from nimblebuilder.notation.text import fold

_STEM = 5  # letters, so that "climbing" finds "climb", and "resistant" finds "resistance"


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s")[:_STEM] for word in fold(text).split("-") if word]


def matching_effects(typed: str, context: Context, prerequisite: bool = False) -> list[Effect]:
    """Those with the most of the words come first, and a word in the name counts for more."""
    offered = [e for e in gallery().effects if e.listed and e.prerequisite == prerequisite and context.offers(e)]
    wanted = _stems(typed)

    def score(effect: Effect) -> float:
        name, about = _stems(effect.name), _stems(effect.about)
        in_name = [any(word.startswith(stem) for word in name) for stem in wanted]
        in_about = [any(word.startswith(stem) for word in about) for stem in wanted]
        found = sum(1.5 if named else float(mentioned) for named, mentioned in zip(in_name, in_about, strict=True))
        return found + (10 if fold(effect.name) == fold(typed) else 0)

    return sorted(filter(score, offered), key=score, reverse=True) if wanted else offered
