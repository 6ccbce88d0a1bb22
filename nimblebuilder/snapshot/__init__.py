"""A character as plain, typed records, with every number worked out. `show` and each export read only this.

Each module has the records of one part, and the function that makes them from a `Character`.
"""

from nimblebuilder.rules.gists import Gist
from nimblebuilder.snapshot.whole import Snapshot

__all__ = ["Gist", "Snapshot"]
