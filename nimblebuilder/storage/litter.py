"""Clear away the temporary files that a killed process left."""

from __future__ import annotations

import shutil
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from nimblebuilder.files import home, make_folder

STALE_SECONDS = 30  # no write takes this long
_DRAFT = "." + 32 * "[0-9a-f]" + ".tmp"


def remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def clear_drafts(folder: Path, within: bool = False) -> None:
    """Delete the old temporary files of a folder. With `within`, in the folders inside it too."""
    with suppress(OSError):
        for draft in list(folder.rglob(_DRAFT) if within else folder.glob(_DRAFT)):
            with suppress(OSError):
                if time.time() - draft.lstat().st_mtime > STALE_SECONDS:
                    remove(draft)


def set_aside(path: Path, keep_original: bool = False) -> str:
    """Move a file of our own out of the way. Gives a sentence that says where it is now."""
    target = make_folder(home() / "set-aside") / f"{datetime.now():%Y-%m-%d %H%M%S} {path.name}"
    try:
        if keep_original:
            shutil.copyfile(path, target)
        elif path.is_dir():
            path.rename(target)  # whole, or not at all
        else:
            shutil.move(path, target)
    except OSError:
        return f"It is still at {path}."
    return f"It has been set aside, as {target}."
