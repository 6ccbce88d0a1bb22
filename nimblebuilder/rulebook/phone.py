"""What the page for a phone says, in the order in which it says it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from nimblebuilder.model.play import Track
from nimblebuilder.model.variant import PanelType
from nimblebuilder.model.words import CORE_KINDS, UNAPPLIED, Area, Kind, Tag
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.rulebook.articles import Article, articles
from nimblebuilder.rules import Character
from nimblebuilder.sheet.content.blocks import Cell, Sheet, Subject, Words, cell, note, signed
from nimblebuilder.sheet.content.compose import compose
from nimblebuilder.sheet.content.costs import cost_badge, when_regained
from nimblebuilder.sheet.content.use_words import key_of
from nimblebuilder.snapshot import Snapshot
from nimblebuilder.snapshot.attacks import Rider
from nimblebuilder.snapshot.phone.tables import DeedFacts, PhoneFacts
from nimblebuilder.snapshot.trackers import Tracker

_READINGS = {
    Subject.TALENT: "Features",
    Subject.SPELL: "Spells that are not prepared",
    Subject.CREATURE: "Creatures",
    Subject.STORY: "Story",
}
_LISTS = (PanelType.LIST, PanelType.PROFICIENCIES, PanelType.BANDS, PanelType.CHECKS)
_PRIVATE = "notes"  # the player's own, which no page prints unasked
_ORDER_OF_ACTIONS = [ActionType.ATTACK, ActionType.ACTION, ActionType.BONUS, ActionType.FREE, ActionType.MOVE]


@dataclass(frozen=True)
class DeedRow:
    """One thing to do. One that `is_minor` is what anyone can do."""

    id: str
    name: str
    verb: str
    cost: str
    range: str
    figures: str
    riders: str
    gist: str
    spends: str
    article: Article
    is_at_hand: bool
    is_minor: bool


@dataclass(frozen=True)
class Group:
    """What has one cost."""

    title: str
    rows: list[DeedRow]


@dataclass(frozen=True)
class SwitchRow:
    """An effect, with the words for each of its `settings` by their ids. One of those may be `on`."""

    entry: str
    name: str
    summaries: list[str]
    settings: dict[str, str]
    on: str


@dataclass(frozen=True)
class PhonePage:
    """`regained` says when each tracker comes back, and `checks` has the number of each by its id."""

    name: str
    subtitle: str
    accent: str
    hp: int
    vitals: list[tuple[str, str]]
    has_inspiration: bool
    groups: list[Group]
    checks: dict[str, dict[str, str]]
    trackers: list[Tracker]
    regained: dict[str, str]
    switches: dict[str, list[SwitchRow]]
    items: dict[str, Article]
    readings: dict[str, list[Article]]
    lists: dict[str, list[Cell]]
    footer: str


def phone_page(character: Character, snapshot: Snapshot) -> PhonePage:
    facts, sheet = snapshot.phone, compose(snapshot)
    tables, every = facts.tables, [_with_marks(snapshot, each) for each in articles(character)]
    by_key = {key: article for article in reversed(every) for key in article.keys}
    groups = _groups(facts.deeds, by_key, _riders(snapshot))
    cast = {row.article.keys for group in groups for row in group.rows if row.article.subject == Subject.SPELL}
    others = [each for each in every if each.keys not in cast and _PRIVATE not in each.keys]
    readings = {title: [each for each in others if each.subject == subject] for subject, title in _READINGS.items()}
    numbers = {name: check.added.flat for name, check in tables.base.checks.items()}
    in_words = str if tables.rolls_under else signed
    return PhonePage(
        name=snapshot.name.strip() or "Unnamed",
        subtitle=" · ".join(filter(None, [sheet.subtitle, sheet.variant])),
        accent=sheet.accent,
        hp=max(0, tables.base.hp - tables.start.damage),
        vitals=[(vital.label, vital.value) for vital in sheet.vitals if vital.label in tables.base.vitals],
        has_inspiration=any(row.tracks == Track.INSPIRATION for row in snapshot.shown_in(Area.STATUS)),
        groups=groups,
        checks={title: {name: in_words(numbers[name]) for name in names} for title, names in facts.checks.items()},
        trackers=facts.trackers,
        regained={each.key: when_regained(each.per, each.is_pool) if each.per else "" for each in facts.trackers},
        switches=_switches(facts),
        items={key: by_key[key] for key in tables.items if key in by_key},
        readings={title: found for title, found in readings.items() if found},
        lists=_lists(sheet),
        footer=sheet.footer,
    )


def _with_marks(snapshot: Snapshot, article: Article) -> Article:
    left = [each.text for each in snapshot.unapplied if each.entry.key in article.keys]
    if not left:
        return article
    said = cell(note(f"{UNAPPLIED} Not in your numbers: {' '.join(left)}"))
    return replace(article, name=article.name + UNAPPLIED, paragraphs=[*article.paragraphs, said])


def _riders(snapshot: Snapshot) -> dict[str, str]:
    """What may be added to each attack's hits, by its key."""
    swings = (deed.move.swing for deed in snapshot.phone.tables.base.deeds.values())
    at_no_cost = {key for swing in swings if swing for key in swing.riders}

    def is_shown(rider: Rider) -> bool:
        """One that has to be paid for or switched on has a row of its own."""
        return rider.entry.key in at_no_cost or not (rider.dice or rider.entry.key in snapshot.settings.hidden)

    shown = {each.use.key: [*filter(is_shown, each.riders)] for each in snapshot.attacks}
    return {key: "; ".join(f"{rider.label} {rider.text}".strip() for rider in riders) for key, riders in shown.items()}


def _place(deed: DeedFacts) -> tuple[tuple[int, int], str]:
    """Where its group stands, and the group's title."""
    cost, badge = deed.use.cost, cost_badge(deed.use.cost)
    if Tag.REACTION in deed.use.tags:
        return (3, 0), "Reactions"
    if cost.takes.type is None:
        return (4, 0), "Longer than a turn"
    if cost.feet and not cost.amount:
        return (2, 0), "With your movement"
    if cost.unit and cost.amount is not None:
        return (1, -cost.amount), f"{cost.amount} {cost.unit}"
    if badge is None:
        return (1, 0), "Spells" if deed.use.entry.kind == Kind.SPELL else "What you can do"
    return (1, _ORDER_OF_ACTIONS.index(cost.takes.type)), badge.text


def _is_minor(deed: DeedFacts) -> bool:
    use = deed.use
    is_anyones = Tag.BASIC in use.tags or (use.entry.kind in CORE_KINDS and use.takes.type != ActionType.MOVE)
    return is_anyones and not deed.is_attack and Tag.REACTION not in use.tags


def _groups(deeds: list[DeedFacts], by_key: dict[str, Article], riders: dict[str, str]) -> list[Group]:
    """The group of the first attack leads, and the others follow from the dearest. Anyone's actions come late."""
    rows: dict[str, list[DeedFacts]] = {}
    places: dict[str, tuple[int, int]] = {}
    for deed in deeds:
        place, title = ((3, 1), "What anyone can do") if _is_minor(deed) else _place(deed)
        rows.setdefault(title, []).append(deed)
        places.setdefault(title, place)
    for first in [deed for deed in deeds if deed.is_attack and not deed.use.level][:1]:
        places[_place(first)[1]] = (0, 0)
    return [
        Group(title, [_row(deed, by_key, riders) for deed in sorted(rows[title], key=_rank)])
        for title in sorted(rows, key=places.__getitem__)
    ]


def _rank(deed: DeedFacts) -> tuple[bool, bool, int, bool, tuple[bool, float, float]]:
    """What comes with a switch, and then attacks, features, spells from the lowest, and gear."""
    is_gear = deed.use.entry.kind == Kind.ITEM and not deed.is_attack
    return deed.is_at_hand, is_gear, deed.use.level or 0, not deed.is_attack, deed.rank


def _row(deed: DeedFacts, by_key: dict[str, Article], riders: dict[str, str]) -> DeedRow:
    use, badge = deed.use, cost_badge(deed.use.cost)
    is_a_spell = use.entry.kind == Kind.SPELL and not use.is_action
    own = Article((), Subject.ACTION, use.name, paragraphs=[cell(use.summary)])
    article = by_key.get(key_of(use), own)
    if article.subject == Subject.ITEM and not use.is_action:
        article = replace(article, paragraphs=[cell(use.range, "; ".join(use.notes)), *article.paragraphs])
    name = f"{use.name} ({use.giver.name})" if Tag.FROM_ITEM in use.tags else use.name
    return DeedRow(
        deed.id,
        name + UNAPPLIED * article.name.endswith(UNAPPLIED),
        "Cast" if is_a_spell else "Roll" if deed.is_attack else "Use",
        badge.text if badge else "",
        use.range[:24] if is_a_spell or "/" in use.range else "",
        deed.figures,
        riders.get(use.key, ""),
        use.gist.text or use.summary,
        f"Level {use.level}" if use.level else str(use.spends or ""),
        article,
        deed.is_at_hand,
        _is_minor(deed),
    )


def _switches(facts: PhoneFacts) -> dict[str, list[SwitchRow]]:
    tables, found = facts.tables, dict[str, list[SwitchRow]]()
    on = {(each.entry, each.level, each.form) for each in tables.start.on}
    for entry in dict.fromkeys(switch.entry for switch in tables.switches.values()):
        own = {name: switch for name, switch in tables.switches.items() if switch.entry == entry}
        first = next(iter(own.values()))
        settings = {name: each.form_name or f"Level {each.level}" for name, each in own.items()}
        summaries = [*dict.fromkeys(each.summary for each in own.values())]
        is_on = next((name for name, each in own.items() if (entry, each.level, each.form) in on), "")
        row = SwitchRow(entry, first.name if len(own) == 1 else first.effect_name, summaries, settings, is_on)
        found.setdefault("Conditions" if first.is_condition else "Your effects", []).append(row)
    return found


def _lists(sheet: Sheet) -> dict[str, list[Cell]]:
    """Senses, training and the rules in brief, as the printed sheet has them."""
    found: dict[str, list[Cell]] = {}
    for block in (block for block in sheet.blocks if block.panel in _LISTS):
        for first, *others in (row.fullest.cells for row in block.rows):
            lead = tuple(Words(span.text, "strong") if others and isinstance(span, Words) else span for span in first)
            found.setdefault(block.title or "More", []).append((*lead, *(span for each in others for span in each)))
    return found
