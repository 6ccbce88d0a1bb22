import pytest

from nimblebuilder.notation.costs import Price, Spend
from nimblebuilder.notation.timing import ActionType, Duration, Period, Recharge, Takes
from tests.helpers import entry, hero, named, with_pack


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("1 action", ActionType.ACTION),
        ("Action or Ritual", ActionType.ACTION),
        ("1 Bonus Action", ActionType.BONUS),
        (" bonus_action ", ActionType.BONUS),
        ("1 reaction, which you take when you fall", ActionType.REACTION),
        ("No action", ActionType.FREE),
        ("2 actions", None),
        ("10 minutes", None),
    ],
)
def test_what_something_takes(text, wanted):
    assert Takes(text).type == wanted


@pytest.mark.parametrize(
    ("text", "seconds", "short", "concentration"),
    [
        ("Instantaneous", 0, "instant", False),
        ("1 Round", 6, "1 round", False),
        ("Concentration, up to 10 minutes", 600, "10 min", True),
        ("8 Hours", 28_800, "8 h", False),
        ("7 days", 604_800, "7 days", False),
        ("Until dispelled", None, "Until dispelled", False),
    ],
)
def test_durations(text, seconds, short, concentration):
    duration = Duration(text)
    assert (duration.seconds, str(duration), duration.concentration) == (seconds, short, concentration)


@pytest.mark.parametrize(
    ("text", "period", "regains"),
    [
        ("Short Rest", Period.SHORT_REST, "None"),
        ("short or long rest", Period.SHORT_REST, "None"),
        ("a Long Rest", Period.LONG_REST, "None"),
        ("daily at dawn", Period.DAWN, "None"),
        ("1d6 + 1 daily at dawn", Period.DAWN, "1d6+1"),
        ("new moon", None, "None"),
    ],
)
def test_recharges(text, period, regains):
    assert (Recharge(text).period, str(Recharge(text).regains)) == (period, regains)


def test_recharges_with_a_time_or_a_second_clause():
    assert Recharge("5 days").after.seconds == 5 * 86_400
    rage = Recharge("long rest; one a short rest")
    assert (rage.period, rage.on_short_rest) == (Period.LONG_REST, 1)


def test_prices_and_spends():
    prices = map(Price, ["1,500 GP", "5sp", "1 gp for 20", "priceless"])
    assert [(p.amount, p.coin, p.quantity) for p in prices] == [
        (1500, "gp", 1),
        (5, "sp", 1),
        (1, "gp", 20),
        (0, "", 1),
    ]
    spends = map(Spend, ["3 ki", "a slot", "Channel Divinity", "1-3 charges"])
    assert [(s.amount, s.what) for s in spends] == [
        (3, "ki"),
        (1, "slot"),
        (1, "Channel Divinity"),
        (None, "1-3 charges"),
    ]


@pytest.mark.parametrize("variant", ["nimble", "six-seconds", "classic"])
def test_a_books_words_give_the_same_character_as_ours(variant):
    def made(action, bonus, rest, **spell):
        rules = [{"action": {"takes": bonus}}, {"resource": {"uses": 2, "per": rest}}, {"grant": "hush"}]
        library = with_pack(
            entry("knack", "talent", *rules, tags=["always-on"]), entry("hush", "spell", level=1, takes=action, **spell)
        )
        character = hero(f"--variant {variant} --class Wizard", library)
        uses = named(character.actions, "Knack"), named(character.spells, "Hush")
        return [(use.tags, use.find("cost"), str(use.takes)) for use in uses], str(
            named(character.resources, "Knack").per
        )

    ours = made("action", "bonus-action", "short-rest", duration="1 min", concentration=True)
    assert made("1 action", "1 Bonus Action", "Short Rest", duration="Concentration, up to 1 minute") == ours
