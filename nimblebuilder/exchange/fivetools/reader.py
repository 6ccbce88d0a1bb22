"""Gather 5etools' files, and convert them together."""

from __future__ import annotations

from collections.abc import Callable

from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.exchange.content_reader import ContentFile, ContentReader
from nimblebuilder.exchange.fivetools.entries import convert
from nimblebuilder.exchange.fivetools.index import FiveToolsIndex
from nimblebuilder.files import InputError, parse_json


class FiveToolsReader(ContentReader):
    """Reads any JSON."""

    def __init__(self, batch: ImportBatch) -> None:
        super().__init__(batch)
        self._index = FiveToolsIndex(batch)

    def recognizes(self, file: ContentFile) -> bool:
        return file.text.lstrip().startswith("{") or file.ends_with(".json")

    def read(self, file: ContentFile) -> None:
        name = file.source.name
        if not self._index.read(parse_json(file.raw, name), name) and file.source.named:
            hint = "A pack needs no importing: open it, or drop it on the window"
            raise InputError(f"is JSON, but not 5etools', and has no monsters. {hint}", name)

    def finish(self, progress: Callable[[float], object]) -> None:
        if self._index.things:
            convert(self._index, self.batch, progress)
