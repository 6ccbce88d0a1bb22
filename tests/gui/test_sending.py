import json
from pathlib import Path

from PySide6.QtWidgets import QApplication

from tests.exchange.test_foundry_export import code_for
from tests.gm.table import fighter, wizard
from tests.gui.driver import press
from tests.gui.gm import party_of, saved
from tests.gui.seat import Seat


def test_exporting_and_bringing_play_back(player):
    file = party_of([fighter()])
    player.window.open(file.paths[0])
    for command, name in (("Export for a phone", "bran.html"), ("Export for Foundry", "actor.json")):
        player.dialogs.file(name)
        player.window.menus.actions[command].trigger()
    assert (
        b"Longsword" in Path("bran.html").read_bytes() and json.loads(Path("actor.json").read_bytes())["name"] == "Bran"
    )

    def paste(dialog):
        dialog.code.setPlainText(code_for(wizard(), damage=9))
        assert "not from the page of Bran" in dialog.changes.text() and not dialog.bring.isEnabled()
        dialog.code.setPlainText(code_for(fighter(), damage=9, coins={"gp": 12}))
        assert dialog.changes.text() == "Hit points: 44 → 35. gp: 0 → 12."
        press(dialog, "Bring it in")

    player.dialogs.then(paste)
    player.window.menus.actions["Bring in play from a phone"].trigger()
    player.window.close_tab(1)
    assert saved(file, "Bran").play.damage == 9


def test_a_page_for_each_of_a_party(player):
    party_of([fighter(), wizard()])
    player.window.show_party()
    Path("pages").mkdir()
    player.dialogs.file("pages")
    player.window.party.send.menu().actions()[0].trigger()
    assert sorted(path.name for path in Path("pages").iterdir()) == ["Ash.html", "Bran.html"]


def test_copying_a_rushed_attack(player):
    player.window.open(party_of([fighter()]).paths[0])
    seat = Seat(player)
    seat.use("Longsword")
    seat.use_with("Longsword", "Copy the roll for Foundry")
    assert QApplication.clipboard().text().startswith("/r 2d8kl1x + 3 # Longsword")
