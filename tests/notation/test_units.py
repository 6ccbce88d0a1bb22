import pytest

from nimblebuilder.notation.units import Units, choose_units, in_units


@pytest.mark.parametrize(
    ("written", "metric"),
    [
        ("5 ft", "1.5 m"),
        ("30\u00a0ft", "9\u00a0m"),
        ("Range 80/320 ft.", "Range 24/96 m."),
        ("a 20-foot-radius sphere", "a 6 m-radius sphere"),
        ("within 60 ft. of you", "within 18 m of you"),
        ("Move 10 ft. Then attack.", "Move 3 m. Then attack."),
        ("10 by 10 feet", "3 by 3 m"),
        ("6 to 6 1/2 feet", "1.8 to 1.95 m"),
        ("1 cubic foot, 100 square feet", "27 L, 9 square m"),
        ("Holds 500, 200 and 200 lb", "Holds 250, 100 and 100 kg"),
        ("10, 20, or 30 feet", "3, 6, or 9 m"),
        ("between 10 and 30 ft", "between 3 and 9 m"),
        ("60 ft at 11 and 120 ft at level 17, 5 ft more", "18 m at 11 and 36 m at level 17, 1.5 m more"),
        ("5-10 feet", "1.5-3 m"),
        ("3/4 mile", "1.125 km"),
        ("1,000 Feet", "300 m"),
        ("1d6 × 10 feet", "1d6 × 3 m"),
        ("1 mile, 25 lb, 1/2 lb. each, 2 inches", "1.5 km, 12.5 kg, 0.25 kg each, 5 cm"),
    ],
)
def test_what_is_converted(written, metric):
    assert in_units(written) == written
    choose_units(Units.METRIC)
    assert in_units(written) == metric


@pytest.mark.parametrize("text", ["2d6 feet", "3 footmen", "level 5", "on foot", "2 miles2"])
def test_what_is_left_alone(text):
    choose_units(Units.METRIC)
    assert in_units(text) == text
