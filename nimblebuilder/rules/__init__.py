"""Turn a build into a character: `resolve(build, library)`."""

from nimblebuilder.rules.character import Character, resolve

__all__ = ["Character", "resolve"]
