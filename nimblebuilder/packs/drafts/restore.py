"""Put an earlier version back. What it replaces becomes an earlier version in its turn."""

from __future__ import annotations

from pathlib import Path

from nimblebuilder.files import make_folder, read_bytes
from nimblebuilder.packs.drafts.draft import PackDraft
from nimblebuilder.packs.loading.pack import pack_files
from nimblebuilder.storage import earlier
from nimblebuilder.storage.earlier import Version
from nimblebuilder.storage.folders import save_together
from nimblebuilder.storage.kinds import kind_of_file
from nimblebuilder.storage.saving import save_file


def restore(version: Version, path: Path) -> str:
    """Put an earlier version back, and return any warning. In a folder, files that were added since are left alone."""
    if not version.copy.is_dir():
        make_folder(path.parent)
        return save_file(path, read_bytes(version.copy), kind_of_file(version.copy))
    if path.suffix.lower() == ".json" and not path.is_dir():
        return PackDraft.read(version.copy).export(path)
    warning = earlier.keep(path, pack_files(path)) if any(path.glob("*.json")) else ""
    files = {file.relative_to(version.copy).as_posix(): read_bytes(file) for file in pack_files(version.copy)}
    save_together(make_folder(path), files)
    return warning
