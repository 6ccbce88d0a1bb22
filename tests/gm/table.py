"""A fight with loaded dice."""

from nimblebuilder.gm import acting, landing
from nimblebuilder.gm.bestiary import Bestiary
from nimblebuilder.gm.encounter import with_foes, with_heroes
from nimblebuilder.gm.fight import Fight, begin, next_turn
from nimblebuilder.gm.typed import typed_hit
from nimblebuilder.play.session import PlaySession
from tests.helpers import hero, named

SCORES = "--abilities str=16,dex=14,con=14,int=16,wis=12,cha=8"


def fighter(variant="nimble", edition="2014", more=""):
    """44 hit points, AC 16, and a longsword of 1d8+3."""
    gear = "--equip Longsword --equip 'Chain Mail'"
    return hero(f"--variant {variant} --edition {edition} --name Bran --class Fighter:5 {SCORES} {gear} {more}")


def wizard(variant="nimble"):
    spells = "--extra Fireball --extra Shield --extra 'Magic Missile' --extra 'Fire Bolt' --extra Haste"
    return hero(f"--variant {variant} --name Ash --class Wizard:5 {SCORES} {spells}")


class Table:
    """Dice show the faces that are given, and then 2s. Heroes and foes go by their names."""

    def __init__(self, party, *foes):
        self.faces, self.bestiary = [], Bestiary(party[0])
        entries = [self.bestiary.rules.catalog.named(name, "creature") for name in foes]
        fight = with_foes(Fight(), entries, self.bestiary, self.roller)
        self.heroes = {each.name: PlaySession.of(each) for each in party}
        self.fight = begin(with_heroes(fight, self.heroes, self.roller), self.roller)

    def roller(self, sides):
        face = self.faces.pop(0) if self.faces else 2
        assert face <= sides
        return face

    def __getitem__(self, name):
        return named(self.fight.fighters, name)

    def lost(self, name):
        return self[name].session.max_hp - self[name].session.hp

    def act(self, name, use, *faces):
        self.faces = list(faces)
        self.fight = acting.act(self.fight, self[name].key, named(acting.uses_of(self[name]), use), self.roller)

    def aim(self, *names, faces=()):
        self.faces = list(faces)
        self.fight = landing.aim(self.fight, [self[name].key for name in names], self.roller)

    def react(self, *names):
        hit = self.fight.hits[0]
        offered = {tuple(use.name for use in way): way for way in landing.reactions_to(self.fight[hit.target], hit)}
        self.fight = landing.answer_reactions(self.fight, offered[names] if names else (), self.roller)

    def type(self, target, text, by="", use=""):
        actor = self[by] if by else None
        hit = typed_hit(self[target].key + text, self.fight, actor, actor and named(acting.uses_of(actor), use))
        self.fight = landing.strike(self.fight, hit.blow, hit.targets, self.roller)

    def to_the_turn_of(self, name, *faces):
        for _ in self.fight.fighters:
            self.faces = list(faces)
            self.fight = next_turn(self.fight, self.roller)
            if self.fight.turn_of == self[name].key:
                return
        raise AssertionError(f"{name} has no turn")
