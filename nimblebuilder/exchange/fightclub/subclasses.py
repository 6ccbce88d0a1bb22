"""Fight Club has no subclasses. It has optional features, whose names tell which go together.

"Sacred Oath: Oath of Salt" opens one. Its features are "Oath of Salt: Undertow" or "Undertow (Oath of Salt)".
"""

from __future__ import annotations

import re

from nimblebuilder.entries.names import words_in
from nimblebuilder.exchange.fightclub.words import fight_club_words
from nimblebuilder.exchange.foreign.character import Foreign, ForeignCharacter, ForeignClass
from nimblebuilder.exchange.foreign.vocabulary import subclass_words_in

_CHANNEL = "Channel Divinity"


def subclass_opened_by(name: str, class_name: str) -> str:
    """The name of the subclass that a feature of this name opens, or nothing. "War Domain: Smite" opens none."""
    title, _, rest = name.partition(": ")
    is_plain = not subclass_words_in(title) - words_in(class_name) - {*fight_club_words().title_words}
    is_title = is_plain and re.fullmatch(fight_club_words().subclass_titles, title)
    return rest.strip() if is_title and ": " not in rest else ""


def feature_of(name: str, subclass: str) -> str:
    """The feature's own name, if it is one of that subclass's. Else nothing."""
    wanted = subclass_words_in(subclass) or words_in(subclass)
    *heads, last = name.split(": ")
    for index, head in enumerate(heads):
        if wanted == (subclass_words_in(head.removesuffix(_CHANNEL)) or words_in(head)):
            return ": ".join([*([_CHANNEL] if head.endswith(_CHANNEL) else []), *heads[index + 1 :], last])
    found = re.fullmatch(r"(.+?) \(((?:[^()]|\([^()]*\))+)\)", name)
    return found[1] if found and wanted == (subclass_words_in(found[2]) or words_in(found[2])) else ""


def sort_out(klass: ForeignClass, character: ForeignCharacter, first: int) -> None:
    """Give the class its subclass, and that its features. The class's are those from the `first` on."""
    features = character.features[first:]
    opening = next((feature for feature in features if subclass_opened_by(feature.name, klass.name)), None)
    if opening is None:
        return
    name = subclass_opened_by(opening.name, klass.name)
    subclass = klass.subclass = Foreign(name=name, text=opening.text, rules=opening.rules)
    titles = (opening.name, opening.name.partition(": ")[0])
    character.features[first:] = [feature for feature in features if feature.name not in titles]
    for feature in character.features[first:]:
        if own := feature_of(feature.name, subclass.name):
            feature.name, feature.giver = own, subclass
