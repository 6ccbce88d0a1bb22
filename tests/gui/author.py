"""Work the pack editor through its forms."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QPlainTextEdit

from nimblebuilder.gui.forms.rules_tab import NEW_RULES
from tests.gui.driver import LEFT, Key, click, click_cell, click_tab, select, type_in
from tests.gui.forms import Form, named_as


def fill_in(form, values):
    for place, text in values.items():
        QApplication.processEvents()
        if place not in form.fields:
            click(form.more)
            QApplication.processEvents()
        field = form.fields[place]
        if isinstance(field, QComboBox):
            select(field, text)
        elif isinstance(field, QCheckBox) or place.endswith("+"):
            click(field)
        else:
            type_in(field, text)
            if popup := QApplication.activePopupWidget():
                QTest.keyClick(popup, Key.Key_Escape)
            assert (field.toPlainText() if isinstance(field, QPlainTextEdit) else field.text()) == str(text)


def click_entry(tree, name):
    type_in(tree.search, name)
    model = tree.model
    rows = [model.index(r, 0, model.index(g, 0)) for g in range(model.rowCount()) for r in range(len(model.groups[g]))]
    click_cell(tree.view, next(index for index in rows if model.row_at(index).name == name))


class Author:
    def __init__(self, player):
        self.player, self.dialogs, self.packs = player, player.dialogs, player.window.packs

    @property
    def editor(self):
        return self.packs.editors[-1]

    def new_pack(self, name, base):
        self.dialogs.then(named_as(name, For=base))
        self.player.window.menus.actions["New pack"].trigger()

    def tab(self, page):
        click_tab(self.editor.tabs, self.editor.tabs.indexOf(page))
        assert self.editor.tabs.currentWidget() is page
        return page

    def details(self, **values):
        fill_in(self.tab(self.editor.form), {name.replace("__", "."): text for name, text in values.items()})

    def new(self, kind, name, **values):
        self.dialogs.then(named_as(name, Kind=kind))
        click(self.editor.new)
        self.details(**values)

    def make(self, kind, name):
        self.dialogs.then(named_as(name, Kind=kind))
        click(self.editor.new)
        return Form(self.editor.page, self.dialogs)

    def rule(self, kind, **values):
        rules = self.tab(self.editor.rules)
        action = next(action for action in rules.menu.actions() if action.text() == NEW_RULES[kind])
        rules.menu.popup(rules.add.mapToGlobal(rules.add.rect().bottomLeft()))
        QTest.mouseClick(rules.menu, LEFT, pos=rules.menu.actionGeometry(action).center())
        shared = ("level", "when", "for_")
        fill_in(rules.form, {("" if n in shared else f"{kind}.") + n.rstrip("_"): text for n, text in values.items()})

    def look_at(self, name):
        click_entry(self.editor.tree, name)
        type_in(self.editor.tree.search, "")

    def feature(self, owner, level, name, **values):
        self.look_at(owner)
        table = self.tab(self.editor.levels)
        click_cell(table.view, table.model.index(level - 1, 0))
        self.dialogs.then(named_as(name))
        click(table.feature)
        self.details(**values)

    def start_from(self, name, copy=""):
        def choose(dialog):
            click_entry(dialog.tree, name)
            click(dialog.copy if copy else dialog.replace)

        self.dialogs.then(choose)
        if copy:
            self.dialogs.then(named_as(copy))
        click(self.editor.start_from)

    def save(self):
        click(self.editor.save_button)
        return self.editor.document.path
