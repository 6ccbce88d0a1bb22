import json
from pathlib import Path

from nimblebuilder.exchange.content.importer import import_content
from nimblebuilder.exchange.content.sources import Source
from nimblebuilder.packs.draft import Draft
from nimblebuilder.packs.pack import pack_from
from nimblebuilder.packs.review import review
from tests.helpers import LIBRARY


def imported(*texts, edition="2014", name="Sea Book.txt", into=None):
    sources = [Source(name, (text if isinstance(text, str) else json.dumps(text)).encode) for text in texts]
    return import_content(sources, edition, into or Draft.new("Books", [], []))


def library_with(result):
    pack = pack_from(result.draft.as_one(), Path("books.json"))
    library = LIBRARY.with_packs([pack])
    assert review(pack, library) == []
    return library


def data_of(result, name):
    return next(made.data for made in result.entries if made.data["name"] == name)
