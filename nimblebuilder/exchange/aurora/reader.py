"""Gather Aurora's files of elements, and convert them together."""

from __future__ import annotations

from collections.abc import Callable

from nimblebuilder.entries.batch import ImportBatch
from nimblebuilder.exchange.aurora.elements import ElementFile, read_elements
from nimblebuilder.exchange.aurora.entries import convert
from nimblebuilder.exchange.content_reader import ContentFile, ContentReader
from nimblebuilder.exchange.foreign.xml import is_xml
from nimblebuilder.files import InputError


class AuroraReader(ContentReader):
    """Reads any XML."""

    def __init__(self, batch: ImportBatch) -> None:
        super().__init__(batch)
        self._files: list[ElementFile] = []

    def recognizes(self, file: ContentFile) -> bool:
        return is_xml(file.text) or file.ends_with(".xml")

    def read(self, file: ContentFile) -> None:
        if elements := read_elements(file.text, file.source.name):
            self._files.append(elements)
            self.batch.faults += elements.faults
        elif file.source.named:
            raise InputError("is XML, but neither Aurora's elements nor a Fight Club compendium", file.source.name)

    def finish(self, progress: Callable[[float], object]) -> None:
        if self._files:
            convert(self._files, self.batch, progress)
