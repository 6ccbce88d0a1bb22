"""Turn a build into a character: `resolve(build, library)`."""

from nimblebuilder.rules.character import Character, resolve
from nimblebuilder.rules.repertoire import weapon_rank

__all__ = ["Character", "resolve", "weapon_rank"]
