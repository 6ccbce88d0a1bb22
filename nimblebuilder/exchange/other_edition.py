"""Import the same files for the other edition too. A library is read meanwhile, in a second process."""

from __future__ import annotations

import gc
import multiprocessing
from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from nimblebuilder.exchange.content_import import import_content
from nimblebuilder.exchange.sources import Source, pasted, sources_in
from nimblebuilder.files import InputError
from nimblebuilder.packs.drafts.draft import PackDraft

WORTH_A_PROCESS = 1_000_000  # bytes


@dataclass(frozen=True)
class Request:
    """Either `paths` or pasted `text`."""

    paths: Sequence[Path]
    text: str
    edition: str
    into: PackDraft
    book: str

    def sources(self) -> list[Source]:
        if self.paths:
            return sources_in(self.paths)
        return [pasted(self.text)] if self.text.strip() else []


@dataclass(frozen=True)
class Result:
    """`draft` is None if the files hold nothing new for that edition, and the `headline` says why."""

    draft: PackDraft | None
    headline: str


def _import(request: Request) -> Result:
    try:
        imported = import_content(request.sources(), request.edition, request.into, book=request.book)
    except InputError as error:
        return Result(None, str(error))
    return Result(imported.draft if imported.entries else None, imported.headline)


def _import_and_send(request: Request, pipe: Connection) -> None:
    gc.disable()  # the process ends with this
    pipe.send(_import(request))


class OtherEdition:
    """A small import is put off until its `result` is wanted."""

    def __init__(self, request: Request) -> None:
        self.request, self._process = request, None
        if sum(source.size for source in request.sources()) > WORTH_A_PROCESS:
            context = multiprocessing.get_context("spawn")  # a fork would copy the window
            self._pipe, theirs = context.Pipe(duplex=False)
            self._process = context.Process(target=_import_and_send, args=(request, theirs), daemon=True)
            self._process.start()
            theirs.close()

    def result(self) -> Result:
        if self._process is None:
            return _import(self.request)
        try:
            sent: Result = self._pipe.recv()
        except (EOFError, OSError):  # it was killed, perhaps for want of memory
            return _import(self.request)
        finally:
            self.stop()
        return sent

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._process = None
