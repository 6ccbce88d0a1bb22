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
