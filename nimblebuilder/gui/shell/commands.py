"""The main window's menus: each command's words, its keys, and what it calls."""

from __future__ import annotations

from functools import partial

from PySide6.QtGui import QKeySequence

from nimblebuilder.gui.documents.history import undo_actions
from nimblebuilder.gui.shell import saving
from nimblebuilder.gui.shell.actions import WindowActions
from nimblebuilder.gui.shell.menus import SEPARATOR, Command, MenuItem, one_of, recent_menu
from nimblebuilder.notation.units import Units

_THEMES = {"system": "Follow the &system", "light": "&Light", "dark": "&Dark"}
_UNITS = {Units.IMPERIAL.value: "&Feet and pounds", Units.METRIC.value: "&Meters and kilograms"}


def menu_commands(window: WindowActions) -> dict[str, list[MenuItem]]:
    """The items of each menu, by its title."""
    keys, on_character = QKeySequence.StandardKey, partial(Command, needs_character=True)
    return {
        "&File": [
            Command("&New character", window.show_start, keys.New),
            Command("&Open…", window.browse, keys.Open),
            recent_menu(window, window.open),
            Command("&Import characters…", window.browse_other_tools, "Ctrl+I"),
            on_character("&Update from a fresh export…", window.update_from_export),
            SEPARATOR,
            on_character("&Save", lambda: saving.save(window.view), keys.Save),
            on_character("Save &as…", lambda: saving.save(window.view, rename=True), "Ctrl+Shift+S"),
            Command("Earlier &versions…", window.show_versions),
            SEPARATOR,
            on_character("&Export PDF…", window.export, "Ctrl+E"),
            on_character("Export PDF as pla&yed…", partial(window.export, as_played=True)),
            on_character("Export all open characters…", partial(window.export, everyone=True)),
            on_character("Export a &blank sheet…", partial(window.export, blank=True)),
            on_character("Export for a p&hone…", partial(window.export_for, phone=True)),
            on_character("Export for &Foundry…", partial(window.export_for, phone=False)),
            Command("Cards for &monsters…", lambda: window.look_up().paste_blocks()),
            on_character("&Print…", window.print_sheet, keys.Print),
            SEPARATOR,
            on_character("&Close", lambda: window.close_tab(window.tabs.currentIndex()), "Ctrl+W"),
            Command("&Quit", window.close, "Ctrl+Q"),
        ],
        "&Edit": [
            *undo_actions(window.undo, window),
            SEPARATOR,
            Command("&Find", window.find_in_page, keys.Find),
            on_character("Copy as &text", partial(window.copy_text, markdown=False)),
            on_character("Copy as &Markdown", partial(window.copy_text, markdown=True)),
        ],
        "&Character": [
            on_character("&Next thing to do", lambda: window.builder.next_open(), "Ctrl+J"),
            on_character("Go to the list of s&teps", lambda: window.builder.steps.setFocus(), "Ctrl+Shift+J"),
            on_character("&Level up", lambda: window.builder.level_up(), "Ctrl+L"),
            on_character("Choose the &rest for me", lambda: window.builder.fill(), "Ctrl+R"),
            SEPARATOR,
            on_character("&Play, or build again", lambda: window.view.toggle_play(), "Ctrl+G"),
            on_character("Take damage or &heal…", lambda: window.view.hit_points(), "Ctrl+Shift+H"),
            on_character("&End the turn, or start the next", lambda: window.view.in_play().end_turn(), "Ctrl+T"),
            on_character("Re&st…", lambda: window.view.in_play().offer_rests(), "Ctrl+Shift+R"),
            on_character("&Bring in play from a phone…", window.bring_in_from_phone),
            on_character("&Odds and rolls", lambda: window.builder.go("odds", focus=True), "Ctrl+D"),
        ],
        "Part&y": [
            Command("&Your parties…", window.show_party, "Ctrl+Shift+Y"),
            Command("&Make a party…", partial(window.show_party, make=True)),
            SEPARATOR,
            Command("Bestiary and &encounters…", window.show_encounters, "Ctrl+Shift+E"),
        ],
        "&Packs": [
            Command("&Import content…", window.import_content, "Ctrl+Shift+I"),
            Command("&Books…", lambda: window.packs.switch_books()),
            Command("&House rules…", window.house_rules),
            SEPARATOR,
            Command("&Manage packs…", window.manage_packs, "Ctrl+K"),
            Command("&New pack…", lambda: window.manager.new_pack()),
            on_character("Move an in&vented entry into a pack…", window.move_invention),
        ],
        "&View": [
            on_character("&Read the sheet", lambda: window.view.preview.open_reader(), "Ctrl+Shift+P"),
            SEPARATOR,
            *one_of(window, "theme", _THEMES, window.set_theme),
            SEPARATOR,
            *one_of(window, "units", _UNITS, window.set_units),
        ],
        "&Help": [
            Command("&Look up a rule…", window.look_up, "Ctrl+Shift+F"),
            SEPARATOR,
            Command("&Manual", window.show_manual, keys.HelpContents),
            Command("Making &homebrew", partial(window.show_manual, "homebrew")),
            SEPARATOR,
            Command("&About Nimble Builder", window.about),
        ],
    }
