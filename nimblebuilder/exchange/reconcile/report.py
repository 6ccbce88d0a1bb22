"""What became of a character on the way in."""

from __future__ import annotations

from dataclasses import dataclass, field

from nimblebuilder.files import Json


@dataclass(frozen=True)
class Adjustment:
    """A number that had to be set by hand. `entry` is the key of the invented entry that does it."""

    stat: str
    label: str
    stated: int
    computed: int
    entry: str

    def __str__(self) -> str:
        return f"{self.label}: the file has {self.stated}, and the rules give {self.computed}."


@dataclass
class Report:
    """What was matched, kept as text, left open and adjusted, for the player to read."""

    tool: str
    matched: list[str] = field(default_factory=list)
    kept_as_text: list[str] = field(default_factory=list)
    left_open: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    adjusted: list[Adjustment] = field(default_factory=list)
    caution: str = ""  # the one of the notes, if any, that should be read before anything else

    @property
    def sections(self) -> dict[str, list[str]]:
        return {
            "Left open": self.left_open,
            "Adjusted": [*map(str, self.adjusted)],
            "Worth a look": self.notes,
            "Kept as text": self.kept_as_text,
            "Matched": self.matched,
        }

    def as_json(self) -> Json:
        return {
            "tool": self.tool,
            "matched": self.matched,
            "kept_as_text": self.kept_as_text,
            "left_open": self.left_open,
            "notes": self.notes,
            "adjusted": [{"stat": a.stat, "stated": a.stated, "computed": a.computed} for a in self.adjusted],
        }

    def __str__(self) -> str:
        return "\n".join("\n  ".join([f"{title} ({len(lines)})", *lines]) for title, lines in self.sections.items())
