"""What became of a character on the way in. It is saved with them until the player dismisses it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, fields

from nimblebuilder.files import Json

MAX_LINES = 3000
MAX_LINE = 1000


@dataclass(frozen=True)
class Adjustment:
    """A number that had to be set by hand. `entry` is the key of the invented entry that does it.

    `because` tells what our number is made of, and what would explain the difference.
    """

    stat: str
    label: str
    stated: int
    computed: int
    entry: str
    because: str = ""

    def __str__(self) -> str:
        return f"{self.label}: the file has {self.stated}, and the rules give {self.computed}. {self.because}".strip()


@dataclass
class Report:
    """What was matched, kept as text, left open, adjusted and not read, for the player to read."""

    tool: str
    matched: list[str] = field(default_factory=list)
    kept_as_text: list[str] = field(default_factory=list)
    left_open: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # what the file sets, and we have not taken
    adjusted: list[Adjustment] = field(default_factory=list)
    caution: str = ""  # the one of the notes, if any, that should be read before anything else

    @property
    def sections(self) -> dict[str, list[str]]:
        return {
            "Left open": self.left_open,
            "Adjusted": [*map(str, self.adjusted)],
            "Worth a look": self.notes,
            "Not read": self.unread,
            "Kept as text": self.kept_as_text,
            "Matched": self.matched,
        }

    def tidy(self) -> None:
        """Say each thing once, and within the limits of a character's file."""
        for lines in (self.matched, self.kept_as_text, self.left_open, self.notes, self.unread):
            lines[:] = [line[:MAX_LINE] for line in dict.fromkeys(lines)][:MAX_LINES]

    def as_json(self) -> Json:
        """As a character keeps it."""
        return asdict(self)

    def as_printed_json(self) -> Json:
        """As the command line gives it."""
        told = ("stat", "stated", "computed", "because")
        adjusted = [{name: getattr(each, name) for name in told} for each in self.adjusted]
        return {name: value for name, value in self.as_json().items() if name != "caution"} | {"adjusted": adjusted}

    @staticmethod
    def from_json(data: Json) -> Report:
        """For data that has passed the schema."""
        adjusted = [Adjustment(**_known(each, Adjustment)) for each in data.get("adjusted", ())]
        return Report(**{**_known(data, Report), "adjusted": adjusted})

    def __str__(self) -> str:
        return "\n".join("\n  ".join([f"{title} ({len(lines)})", *lines]) for title, lines in self.sections.items())


def _known(data: Json, shape: type[Report | Adjustment]) -> Json:
    return {part.name: data[part.name] for part in fields(shape) if part.name in data}
