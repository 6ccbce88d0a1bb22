"""Turn a build into a character: `resolve(build, library)`."""

from nimblebuilder.rules.character import Character
from nimblebuilder.rules.repertoire import weapon_rank
from nimblebuilder.rules.resolving import resolve

__all__ = ["Character", "resolve", "weapon_rank"]
