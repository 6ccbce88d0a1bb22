"""Keep two runs of the program from changing one file at the same time."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from nimblebuilder.files import InputError, digest, home, real_path

WAIT_SECONDS = 60


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold this from reading a file to writing it again. The lock is kept in the user's folder, not beside the file."""
    from filelock import FileLock, Timeout  # slow to import

    lock_file = home() / "locks" / f"{digest(os.fsencode(real_path(path)))[:20]}.lock"
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(lock_file, timeout=WAIT_SECONDS))
        except Timeout as error:
            raise InputError("is being changed by another Nimble Builder. Try again when that is done", path) from error
        except OSError:
            pass  # a user's folder that cannot be written must not stop a save elsewhere
        yield
