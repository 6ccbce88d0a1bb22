"""The one kind of diagnostic: something wrong, or worth a look, in a pack, an entry or a character."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from nimblebuilder.files import InputError


class Severity(StrEnum):
    """An error makes something unusable or illegal. A warning may be meant, and a note only informs."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Problem(Struct, frozen=True):
    """A message, and as much as is known of where it applies."""

    message: str
    severity: Severity = Severity.ERROR
    place: str = ""  # in the data, such as `rules[0].modify.add`
    file: str = ""
    step: str = ""  # of the builder, at which a character's problem is mended
    choice: str = ""  # the key of the choice that mends it
    missing: tuple[str, ...] = ()  # the fields that the object at `place` lacks

    @staticmethod
    def of(error: InputError) -> Problem:
        return Problem(error.detail, file=error.file)

    def __str__(self) -> str:
        return f"{self.place}: {self.sentence}" if self.place else self.sentence

    @property
    def sentence(self) -> str:
        """The message, with a full stop."""
        return self.message if self.message.rstrip('"”)').endswith((".", "?", "!")) else f"{self.message}."
