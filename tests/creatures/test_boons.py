"""An owner's rules for their creatures."""

from nimblebuilder.play.session import PlaySession
from nimblebuilder.rules.creatures import creatures_of
from tests.helpers import classic, entry, named, with_pack
from tests.play.test_play import played


def boon(stat, *tags, **change):
    return {"for": ["your-creature", *tags], "modify": {"stat": stat, **change}}


def keeper(*rules, more=()):
    return classic("--class Wizard:5 --extra Bond", with_pack(entry("bond", "talent", *rules), *more))


def test_a_beast_gains_its_rangers_proficiency():
    stats = ("creature_ac", "creature_to_hit", "creature_damage", "creature_training")
    rules = [boon(stat, "bond", add="proficiency") for stat in stats]
    owner = keeper({"grant": "wolf"}, boon("creature_hp", "bond", at_least="4 * level"), *rules)
    wolf = named(creatures_of(owner), "Wolf").body
    bite = named(wolf.attacks, "Bite")
    assert [wolf.stats.get(stat) for stat in ("ac", "hp", "skill_stealth")] == [16, 20, 7]
    assert (bite.to_hit, str(bite.damage)) == (7, "2d4+5")


def test_a_boon_reads_hit_dice_and_passes_over_other_creatures():
    rules = [boon("creature_hp", "beast", add="2 * creature_hit_dice"), boon("creature_flight", "undead", at_least=40)]
    owner = keeper({"grant": ["wolf", "skeleton"]}, *rules)
    bodies = [named(creatures_of(owner), name).body for name in ("Wolf", "Skeleton")]
    assert [(body.stats.get("hp"), body.stats.get("fly_speed")) for body in bodies] == [(15, 0), (13, 40)]


def test_a_summons_comes_with_temporary_hit_points():
    call = entry("call-wolf", "spell", {"grant": "wolf"}, level=0, school="conjuration")
    owner = keeper({"grant": "call-wolf"}, boon("creature_temp_hp", "conjuration", add=30), more=[call])
    assert [own.temp_hp for own in played(PlaySession.of(owner), "cast:Call Wolf").state.companions.values()] == [30]


def test_a_familiar_may_use_its_owners_dc():
    owner = keeper({"grant": "imp"}, boon("creature_dc", set=15))
    assert "DC 15" in named(named(creatures_of(owner), "Imp").body.attacks, "Sting (or Bite)").summary
