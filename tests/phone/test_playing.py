"""Fights and rests on the page for a phone, in a real browser."""

from dataclasses import replace

import pytest

from nimblebuilder.play.carrying import carry_in, read_code
from nimblebuilder.play.session import PlaySession
from nimblebuilder.play.steps import play_step
from tests.gm.table import SCORES, fighter, wizard
from tests.helpers import FIFTH, after, changed, entry, hero, with_pack


def barbarian(variant="nimble"):
    """50 hit points, AC 14, and a greataxe of 1d12+3."""
    return hero(f"--variant {variant} --name Ulla --class Barbarian:5 {SCORES} --equip Greataxe")


def test_a_fight_under_nimble(phone_of):
    phone = phone_of(barbarian())
    assert (phone.turn, phone.says("Greataxe", "figures")) == ("3 AP", "1d12+3 slashing ×2")
    phone.use("Rage")
    assert (phone.running, phone.left("Rage"), phone.says("Greataxe", "figures")) == (["Rage"], 2, "1d12+5 slashing ×2")
    phone.use("Greataxe", (12, 12), (12, 12), (1, 12), (1, 12))
    assert phone.totals == ["30", "Miss"] and phone.text(".against") == "Armor: Light 30 Medium 30 Heavy 30"
    assert (phone.turn, phone.says("Greataxe", "status")) == ("1 AP", "disadvantage")
    phone.use("Greataxe", (11, 12), (6, 12))
    assert phone.totals == ["11"] and phone.text(".against") == "Armor: Light 11 Medium 6 Heavy 6"
    phone.use("Greataxe")
    assert "It costs 1 AP, and you have 0 left" in phone.result
    phone.press("End turn")
    phone.use("Block/Dodge")  # which asks for the damage
    phone.wound(20, damage_type="slashing")
    assert (phone.hp, phone.turn) == ("43/50", "Next: 2 AP")  # 6 is blocked, and Rage halves the rest
    phone.press("Undo")
    assert (phone.hp, phone.turn) == ("50/50", "Next: 3 AP")


def test_a_fight_under_six_seconds(phone_of):
    phone = phone_of(fighter("six-seconds"))
    assert (phone.turn, phone.says("Longsword", "cost")) == ("6 s 30 ft", "3 s")
    phone.use("Longsword", (20, 20), (8, 8), (4, 8))
    assert phone.totals == ["26", "15"]
    phone.use("Longsword", (1, 20))
    assert phone.totals == ["Miss"]
    phone.use("Action Surge")
    assert phone.turn == "4 s 30 ft"
    phone.use("Brace")
    assert phone.turn == "4 s 25 ft" and "refused" in phone.row("Move").get_attribute("class")
    phone.wound(30)
    phone.use("Second Wind", (7, 10))
    assert (phone.hp, phone.turn) == ("26/44", "2 s 25 ft")


def test_a_classic_fight(phone_of):
    phone = phone_of(wizard("classic"))
    phone.choose("Magic Missile", "Pay with", "Level 2 slot")
    assert phone.says("Magic Missile", "figures") == "1d4+1 force ×4"
    phone.use("Magic Missile")
    phone.use("Haste")
    assert "already taken your action" in phone.result
    phone.press("Do it anyway")
    assert (phone.running, phone.text("[data-vital='Armor Class']"), phone.left("Level 3 slots")) == (
        ["Haste"],
        "14",
        1,
    )
    phone.wound(24)
    assert "DC 12" in phone.result
    phone.press("Roll to concentrate", (9, 20))
    assert (phone.totals, phone.running, phone.left("Level 2 slots")) == (["11"], [], 2)
    phone.wound(8)
    assert (phone.hp, phone.running) == ("0/32", ["Unconscious"])
    phone.press("Roll: Death save", (1, 20))
    assert "0 passed, 2 failed" in phone.result
    phone.wound(3, "Heal")
    assert (phone.hp, phone.running) == ("3/32", [])


@pytest.mark.parametrize("variant", FIFTH)
def test_both_rests(phone_of, variant):
    phone = phone_of(hero(f"--variant {variant} --name Bran --class Fighter:2 --class Wizard:2 {SCORES} --extra Sleep"))
    phone.wound(25)
    phone.use("Second Wind", (1, 10))
    phone.press("End turn")
    for _ in range(2):
        phone.use("Sleep")
        phone.press("End turn")
    phone.press("Spend a d10 hit die", (4, 10))
    phone.press("Spend a d6 hit die", (1, 6))
    phone.press("Spend a d6 hit die", (1, 6))
    phone.press("Short rest")
    assert (phone.hp, phone.left("Second Wind"), phone.left("Level 1 slots")) == ("22/32", 1, 1)
    phone.use("Arcane Recovery")
    assert phone.left("Level 1 slots") == 2
    phone.press("Long rest")
    assert (phone.hp, phone.left("Level 1 slots"), phone.left("Arcane Recovery")) == ("32/32", 3, 1)
    assert (phone.left("Hit dice d10"), phone.left("Hit dice d6")) == (2, 1)  # half of four come back


def test_a_rules_light_fight_and_its_rests(phone_of):
    odda = hero("--variant rules-light --name Odda --class Wizard --fill --seed 1")
    phone, most = phone_of(odda), odda.stats.get("hp")
    phone.use(odda.attacks[0].name, (15, 20))
    assert phone.totals[0] == str(15 + odda.attacks[0].to_hit) and not phone.page.is_visible("#end-turn")
    for rest in odda.rests:
        phone.use(odda.spells[0].name, (20, 20))
        phone.wound(2)
        played = PlaySession.of(odda)
        played = play_step(carry_in(played, read_code(phone.code)), f"rest:{rest.id}", lambda sides: sides // 2 + 1)
        phone.press(rest.name)
        assert (phone.hp, phone.left("Casts")) == (f"{played.hp}/{most}", played.left(played.pools()[0]))
    assert phone.hp == f"{most}/{most}"


def test_riders_and_a_form(phone_of):
    rogue = phone_of(hero(f"--name Wren --class Rogue:5 {SCORES} --equip Rapier"))
    rogue.use("Rapier", (5, 8))
    rogue.press("+ Sneak Attack 3d6", (1, 6), (2, 6), (3, 6))
    assert rogue.totals == ["8", "6"]
    rogue.use("Rapier")
    assert rogue.page.locator("#follow-ups button").count() == 0  # once a turn
    druid = phone_of(hero(f"--variant classic --name Fen --class Druid:2 {SCORES} --pick Wolf"))
    druid.use("Wild Shape")
    assert (druid.hp, druid.says("Bite", "figures")) == ("11/11", "+4 to hit · 2d4+2 piercing")
    druid.wound(15)
    assert (druid.hp, druid.running) == ("13/17", [])


def test_play_survives_a_reload_and_goes_back_to_the_builder(phone_of):
    ulla = hero(f"--name Ulla --class Barbarian:5 {SCORES} --equip 'Potion of Healing'")
    phone = phone_of(ulla)
    phone.use("Rage")
    phone.wound(30)
    phone.use("Potion of Healing", (4, 4), (4, 4))
    phone.row("Poisoned", "switch").get_by_role("checkbox").check()
    phone.page.fill("[data-coin=gp]", "77")
    phone.page.keyboard.press("Enter")
    phone.page.reload()
    assert (phone.hp, phone.turn, phone.running) == ("30/50", "1 AP", ["Rage", "Poisoned"])
    assert not phone.page.is_visible("#not-kept") and len(phone.code) < 400
    in_a_chat = f"here you go\n{phone.code[:50]}\r\n {phone.code[50:]} thanks!"
    back = carry_in(PlaySession.of(ulla), read_code(in_a_chat))
    assert (
        back.hp,
        back.character.stats.get("gp"),
    ) == (30, 77)
    assert "Potion of Healing" not in [item.entry.name for item in back.character.items]
    assert [effect.name for effect in back.character.switched_on] == ["Rage", "Poisoned"]
    again = phone_of(back.character)
    assert (again.hp, again.running, again.left("Rage")) == ("30/50", ["Rage", "Poisoned"], 2)


def test_it_says_so_where_nothing_is_kept(phone_of):
    phone = phone_of(fighter(), before="Storage.prototype.setItem = () => { throw new Error(); };")
    phone.wound(4)
    assert phone.hp == "40/44" and "keeps nothing" in phone.text("#not-kept")


@pytest.mark.parametrize("variant", [*FIFTH, "rules-light"])
def test_with_scripts_off_it_is_a_whole_sheet(phone_of, variant):
    cleric = hero(f"--variant {variant} --name Odda --class Cleric --fill --seed 1")
    page = phone_of(cleric, java_script_enabled=False).page
    shown = page.inner_text("body")
    things = (*cleric.uses, *cleric.talents, *(item.entry for item in cleric.items))
    assert [thing.name for thing in things if thing.name not in shown] == []
    assert f"Hit points, of {cleric.stats.get('hp')}" in shown and not page.is_visible("#bar")
    tick = page.locator("[data-pool]:visible .pips input").first
    tick.tap()
    spell = page.locator("[data-deed]").filter(has=page.get_by_text(cleric.spells[0].name, exact=True)).first
    spell.locator("summary").tap()
    assert tick.is_checked() and spell.locator(".rule").is_visible()


def test_search(phone_of):
    phone = phone_of(wizard())
    found = phone.page.locator("[data-find]:visible .name")
    phone.page.fill("#search", "FIRE")
    assert found.all_inner_texts() == ["Fire Bolt", "Fireball"]
    phone.page.fill("#search", "glowing darts xyzzy")
    assert phone.text("#found") == "Nothing has those words."
    phone.page.fill("#search", "around corners")
    assert found.all_inner_texts() == ["Fireball"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_and_names_every_control(phone_of, scheme):
    phone = phone_of(wizard(), color_scheme=scheme)
    phone.use("Fireball")
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 360
    spoken = phone.page.locator("body").aria_snapshot()
    unnamed = [
        line
        for line in spoken.splitlines()
        if line.strip(" -:").split(" [")[0] in ("button", "checkbox", "combobox", "spinbutton")
    ]
    assert unnamed == [] and 'button "Cast Fireball 2 AP"' in spoken
    brightness = phone.page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (brightness > 128) == (scheme == "light")


MARKUP = "</script><img src=x onerror=alert(1)>{{ 7*7 }}\"'&amp;"


def test_users_text_stays_text(phone_of):
    rules = [{"action": {"takes": "action"}}, {"resource": {"uses": 2, "per": "long-rest"}}]
    library = with_pack(entry("odd", "talent", name=MARKUP.replace("{{ 7*7 }}", ""), description=MARKUP, rules=rules))
    odd = hero("--class Fighter --extra odd", library)
    phone = phone_of(after(odd, changed(odd.build, "name", MARKUP)))
    phone.use(MARKUP.replace("{{ 7*7 }}", ""))
    assert phone.text("h1") == MARKUP and "onerror" in phone.result and phone.page.locator("img").count() == 0


def test_what_is_hidden_is_not_in_the_file_and_stays_as_it_was(phone_of):
    rules = [{"action": {"takes": "action", "damage": "1d6"}}, {"resource": {"uses": 2, "per": "long-rest"}}]
    rules += [{"modify": {"stat": "roll_advantage", "add": 1}, "for": ["saving-throw"], "only": "against SECRET foes"}]
    pact = entry("secret-pact", "talent", name="SECRET pact", summary="SECRET words", rules=rules)
    gift = entry("secret-gift", "effect", name="SECRET gift", started_by=["secret-pact"])
    ring = entry("secret-ring", "item", name="SECRET ring")
    spy = hero("--name Spy --class Fighter --extra secret-pact --equip secret-ring", with_pack(pact, gift, ring))
    hidden = tuple(spy.entry(each).key for each in ("secret-pact", "secret-ring"))
    build = replace(
        spy.build, sheet=replace(spy.build.sheet, hidden=hidden), details=replace(spy.build.details, notes="SECRET")
    )
    played = play_step(PlaySession.of(after(spy, build)), "use:SECRET pact", lambda sides: 1)
    phone = phone_of(after(spy, played.build))
    assert "secret" not in phone.path.read_text(encoding="utf-8").lower()
    phone.wound(1)
    assert carry_in(played, read_code(phone.code)).state == replace(played.state, damage=1)
