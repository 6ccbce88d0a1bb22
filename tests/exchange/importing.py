import json
from pathlib import Path

from nimblebuilder.exchange.content_import import import_content
from nimblebuilder.exchange.sources import Source
from nimblebuilder.packs.checking.review import review
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.pack import pack_from
from tests.helpers import LIBRARY


def imported(*texts, edition="2014", name="Sea Book.txt", into=None):
    sources = [Source(name, (text if isinstance(text, str) else json.dumps(text)).encode) for text in texts]
    return import_content(sources, edition, into or PackDraft.new("Books", [], []))


def library_with(result):
    pack = pack_from(result.draft.as_one(), Path("books.json"))
    library = LIBRARY.with_packs([pack])
    assert review(pack, library) == []
    return library


def data_of(result, name):
    return next(made.stored for made in result.entries if made.stored["name"] == name)
