import pytest

from nimblebuilder.notation.dice import parse_dice
from nimblebuilder.notation.formula import FormulaError, fill, parse
from nimblebuilder.notation.tags import tag_filter
from tests.helpers import hero


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("10 + min(dex, 2)", 12),
        ("level / 2", 2),
        ("ceil(level / 2)", 3),
        ("step(level, 1, 2, 5, 3, 9, 4)", 3),
        ("2 if has('rogue') else 0", 2),
        ("wizard_level", 0),
        (" DEX − 1", 3),
    ],
)
def test_formulas(formula, value):
    character = hero("--class Rogue:5 --abilities dex=18")
    assert character.work_out(formula) == value


@pytest.mark.parametrize(
    "formula",
    [
        "9 ** 9 ** 9",
        "1 << 999",
        "'a' * 999",
        "dex.real",
        "open('x')",
        "[1]",
        "lambda: 1",
        "f'{1}'",
        "1e400",
        "names('item') * 9",
        "1+" * 300 + "1",
        "(" * 300,
        "\0",
        "min(*dex)",
    ],
)
def test_a_formula_cannot_reach_python_or_run_long(formula):
    with pytest.raises(FormulaError):
        parse(formula, True)


@pytest.mark.parametrize(("value", "text"), [(3, "1d8+3, +3 AC {x}"), (0, "1d8, +0 AC {x}"), (-1, "1d8-1, -1 AC {x}")])
def test_a_plus_follows_the_sign(value, text):
    assert fill("1d8+{a}, +{a} AC {{x}}", lambda _: value) == text


def test_dice_as_people_type_them():
    assert str(parse_dice(" D8 + 2 d6 − 1 + 4 ")) == "1d8+2d6+3"


def test_tag_filters():
    wanted = tag_filter("spell", "fire|cold", "!cantrip")
    assert [wanted.matches(tags) for tags in ({"spell", "cold"}, {"spell"}, {"spell", "fire", "cantrip"})] == [
        True,
        False,
        False,
    ]
