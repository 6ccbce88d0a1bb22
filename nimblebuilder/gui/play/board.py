"""Everything that the character can do, as tiles to click."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from nimblebuilder.advice.hints import waiting_for_attunement
from nimblebuilder.editing.equipment import change_item
from nimblebuilder.gui.play import acting, copying, faces
from nimblebuilder.gui.play.controller import PlayController
from nimblebuilder.gui.play.picking import ask_pick
from nimblebuilder.gui.play.tiles import Face, Group, Offer, TileGrid
from nimblebuilder.gui.rulebook import text
from nimblebuilder.gui.rulebook.window import follow_links
from nimblebuilder.gui.widgets.controls import label, named, on_key, reader, search_box
from nimblebuilder.gui.widgets.layout import STRETCH, column, row, scrolling_down
from nimblebuilder.model.entry import Entry
from nimblebuilder.model.words import CORE_KINDS, UNAPPLIED, Area, Kind, Tag, UseStat
from nimblebuilder.notation.text import fold, listed
from nimblebuilder.notation.timing import ActionType
from nimblebuilder.play import effects, pointing, reacting, using
from nimblebuilder.play.dice import checks
from nimblebuilder.play.dice.checks import Check
from nimblebuilder.play.session import PlayCache, PlaySession
from nimblebuilder.rulebook.articles import Article
from nimblebuilder.rules.marks import unapplied, unapplied_of
from nimblebuilder.rules.records import Choice
from nimblebuilder.rules.uses import Use
from nimblebuilder.sheet.content.blocks import Subject, Words, cell

ACTIONS = "Actions"
SPELLS = "Spells"
CHECKS = "Checks"
TRAITS = "Traits"
FEW_SPELLS = 8  # so many stand among the actions


class Board(QWidget):
    """The middle of the Play view: tabs of tiles, and a search over them."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self._controller = controller
        self._for: PlayCache | None = None
        self._groups: dict[str, list[Group]] = {}
        self._traits_for: PlayCache | None = None
        self.tabs = named(
            QTabBar(drawBase=False, expanding=False, usesScrollButtons=False), "What to show", role="large"
        )
        for name in (ACTIONS, SPELLS, CHECKS, TRAITS):
            self.tabs.addTab(name)
        self.search = search_box("Search what you can do")
        self.search.setMaximumWidth(200)
        self.search.setMinimumWidth(80)
        self.grid, self.traits = TileGrid(self.search), reader("Traits and rules")
        follow_links(self.traits, lambda: controller.session.character)
        self.area = scrolling_down(self.grid)
        self._stack = QStackedWidget()
        for page in (self.area, self.traits):
            self._stack.addWidget(page)
        self.nothing = label(
            "Nothing of that name. An item must be attuned or in hand, under Gear and loot.", "quiet", True
        )
        self.setLayout(column(row(self.tabs, STRETCH, self.search), self.nothing, self._stack, grow=self._stack))
        for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
            on_key(self.search, key, self.grid.focus_first)
        self.tabs.tabBarClicked.connect(self.search.clear)
        for signal in (self.tabs.currentChanged, self.search.textChanged):
            signal.connect(self._turn_to)

    def _turn_to(self) -> None:
        self.refresh()
        self.area.verticalScrollBar().setValue(0)

    def refresh(self) -> None:
        cache, wanted = self._controller.session.cache, fold(self.search.text())
        if cache is not self._for:
            self._for, self._groups = cache, {}
            self.tabs.setTabVisible(1, len(cache.character.spells) > FEW_SPELLS)
        tab = self.tabs.tabText(self.tabs.currentIndex())
        self._stack.setCurrentWidget(self.traits if tab == TRAITS and not wanted else self.area)
        self.nothing.hide()
        if wanted:
            every = (group for name in (ACTIONS, SPELLS, CHECKS) for group in self._of(name))
            found = {offer.key: offer for group in every for offer in group.offers if wanted in fold(offer.name)}
            self.grid.show_groups([Group("Found", list(found.values()))])
            self.nothing.setVisible(not found)
        elif tab == TRAITS:
            self._show_traits(cache)
        else:
            self.grid.show_groups(self._of(tab))

    def _of(self, tab: str) -> list[Group]:
        if tab not in self._groups:
            self._groups[tab] = {ACTIONS: self._actions, SPELLS: self._spells, CHECKS: self._checks}[tab]()
        return self._groups[tab]

    def _actions(self) -> list[Group]:
        """The groups of the Actions tab."""
        character = self._controller.session.character
        few = len(character.spells) <= FEW_SPELLS
        attacks = [use for use in character.attacks if use.takes.type != ActionType.REACTION]
        attacks = [use for use in attacks if not use.level or few]
        attacks = [use for use in character.actions if use.action and use.action.makes] + attacks
        apart = {*attacks, *reacting.last_stands(character)}  # a last stand is offered with the damage
        others = [use for use in (*character.actions, *character.other_uses) if use not in apart]
        sorts: dict[str, list[Use]] = {
            name: [] for name in ("Features", "Reactions", "Items", "Movement", "Other actions")
        }
        for use in others:
            sorts[_sort_of(use)].append(use)
        sorts["Reactions"] += [use for use in character.spells if Tag.REACTION in use.tags]
        spells = [use for use in character.spells if few and use not in attacks and Tag.REACTION not in use.tags]
        offers = {
            name: [*map(self._use, uses)] for name, uses in {"Attacks": attacks, "Spells": spells, **sorts}.items()
        }
        usable = using.usable(character)
        own = {each for held in character.holdings if held.entry.kind != Kind.SPELL for each in held.entry.ids}
        own.update(each for item in character.items for each in item.entry.ids)
        switches = [effect for effect in effects.own_effects(character) if not own.isdisjoint(effect.switch.started_by)]
        switches = [
            effect for effect in switches if not (effect.switch.form or any(use.starts(effect) for use in usable))
        ]
        offers["Features"] += [*map(self._switch, switches), *map(self._pointer, pointing.item_choices(character))]
        offers["Items"] += [self._attuning(item.entry) for item in waiting_for_attunement(character)]
        order = ("Attacks", "Features", "Spells", "Movement", "Reactions", "Items", "Other actions")
        return [Group(name, offers[name], small=name == order[-1]) for name in order]

    def _spells(self) -> list[Group]:
        levels: dict[str, list[Offer]] = {}
        for use in self._controller.session.character.spells:
            if use.level is None:
                title = SPELLS
            elif use.level:
                title = f"Level {use.level}"
            else:
                title = "Cantrips"
            levels.setdefault(title, []).append(self._use(use))
        return [Group(title, offers) for title, offers in levels.items()]

    def _checks(self) -> list[Group]:
        character = self._controller.session.character
        saves = filter(None, (checks.saving_throw(character, ability) for ability in character.abilities))
        own = [checks.ability_check(character, ability) for ability in character.abilities]
        groups = {
            "Saving throws": list(saves),
            "Skills": checks.skill_checks(character),
            "Abilities": [*own, *checks.initiative_checks(character)],
        }
        return [Group(title, [*map(self._check, found)], small=True) for title, found in groups.items()]

    def _use(self, use: Use) -> Offer:
        controller = self._controller
        name = f"{use.name} ({use.held.giver.name})" if Tag.FROM_ITEM in use.tags else use.name
        return Offer(
            f"{use.key} {use.effect.ability} {use.name}",
            name + UNAPPLIED if unapplied_of(controller.session.character, use.entry) else name,
            lambda: faces.use_face(controller.session, use),
            partial(acting.take, self, controller, use),
            lambda: faces.explain_use(controller.session, use),
            partial(acting.offer_ways, self, controller, use),
        )

    def _check(self, check: Check) -> Offer:
        controller = self._controller
        cases = [
            (faces.situation_in_words(each), partial(roll_check, controller, check.within(each)))
            for each in check.roll_context(controller.session.character).situations
        ]
        return Offer(
            f"check {check.stat} {check.name}",
            check.name,
            lambda: faces.check_face(controller.session, check),
            partial(roll_check, controller, check),
            lambda: faces.explain_check(controller.session, check),
            lambda place: acting.offer_steps(self, [*cases, *copying.of_a_check(controller, check)], place),
        )

    def _switch(self, effect: Entry) -> Offer:
        controller = self._controller
        on = effect in controller.session.character.switched_on
        summary = controller.session.character.plain_summary(effect)

        def switch() -> None:
            if on:
                controller.do(effect.name, partial(effects.switch_off, effect=effect))
            elif (pick := ask_pick(self, controller.session.character, effect)) is not None:
                controller.do(
                    effect.name, partial(using.switch_on_own, effect=effect, roller=controller.roller, pick=pick)
                )

        face = Face("On" if on else "Off", text=summary, on=on)
        return Offer(effect.key, effect.name, lambda: face, switch, lambda: summary)

    def _attuning(self, item: Entry) -> Offer:
        def attune(session: PlaySession) -> PlaySession:
            return session.edited(change_item(session.character, item, attuned=True)).noted(f"Attuned to {item.name}")

        face, take = Face(text="Its magic waits for this."), partial(self._controller.do, "Attune", attune)
        return Offer(f"attune {item.key}", f"Attune to {item.name}", lambda: face, take, lambda: face.text)

    def _pointer(self, choice: Choice) -> Offer:
        """For a feature that is for one carried item."""
        controller, character = self._controller, self._controller.session.character
        names = listed([entry.name for entry in pointing.pointed_out(character, choice)])
        items: list[Entry | None] = [*pointing.items_for(character, choice), *([None] if choice.picks else [])]
        steps = [
            (
                item.name if item else "None",
                partial(controller.do, choice.label, partial(pointing.point_out, choice=choice, item=item)),
            )
            for item in items
        ]
        face = Face(figures=names, text="Click to pick an item." if steps else "You carry nothing that fits.")
        return Offer(
            choice.key,
            choice.label,
            lambda: face,
            lambda: acting.offer_steps(self, steps, QCursor.pos()),
            lambda: character.summary(choice.owner),
        )

    def _show_traits(self, cache: PlayCache) -> None:
        if cache is self._traits_for:
            return
        self._traits_for, character = cache, cache.character
        rows = [row for row in character.shown if row.text and row.panel not in (Area.STATUS, Area.VITALS)]
        shape, magic = character.shape, (item for item in character.items if Tag.MAGIC in item.entry.tags)
        traits = shape.block.traits if shape and shape.block else ()
        parts = {
            shape.name if shape else "": [
                (t.name, character.in_phrases(shape, t.text), shape.key) for t in traits if shape
            ],
            f"{UNAPPLIED} Not in your numbers": [
                (each.entry.name, each.text, each.entry.key) for each in unapplied(character)
            ],
            "Features": [(talent.name, talent.summary, talent.entry.key) for talent in character.talents],
            "Magic items": [
                (item.entry.name, character.summary(item.held), item.entry.key) for item in magic if not shape
            ],
            "Senses and more": [(row.label, row.text, "") for row in rows if row.panel != Area.RULES],
            "Rules in brief": [(row.label, row.text, "") for row in rows if row.panel == Area.RULES],
        }
        article = Article((), Subject.TALENT, TRAITS)
        for title, lines in parts.items():
            article.paragraphs += [(Words(title, "title"),)] if lines else []
            article.paragraphs += [cell(Words(f"{name}.", "strong", leads_to=key), words) for name, words, key in lines]
        self.traits.setHtml(text.body(character, article))


def _sort_of(use: Use) -> str:
    if Tag.REACTION in use.tags:
        return "Reactions"
    if use.takes.type == ActionType.MOVE and use.find(UseStat.COST) is not None:
        return "Movement"
    if Tag.BASIC in use.tags:
        return "Other actions"
    if use.entry.kind in CORE_KINDS:
        return "Movement" if use.find(UseStat.FEET) else "Other actions"
    return "Items" if use.entry.kind == Kind.ITEM else "Features"


def roll_check(controller: PlayController, check: Check) -> None:
    controller.do(
        check.name,
        partial(using.roll, check=check, stacks=controller.stacks, extra=controller.extra, roller=controller.roller),
    )
