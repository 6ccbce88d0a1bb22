"""Gather the licence of everything that a bundle includes."""

from __future__ import annotations

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata, resources
from pathlib import Path

from nimblebuilder.packs.loading.library import built_in_packs

QT = """
Qt is used under the LGPL 3, as shared libraries that you may replace. Source: https://code.qt.io
The licences of the code inside Qt, PDFium among it: https://doc.qt.io/qt-6/licenses-used-in-qt.html
"""


def libraries() -> list[metadata.Distribution]:
    """Ours and all that it requires, and PyInstaller for its start-up code."""
    found = {"pyinstaller": metadata.distribution("pyinstaller")}
    waiting = ["nimblebuilder", "rl_accel", "cryptography"]  # the last two come as extras
    for name in waiting:
        for known in metadata.distributions(name=name):
            if found.setdefault(known.name, known) is known:
                waiting += [re.split(r"[^\w.-]", line)[0] for line in known.requires or () if "extra" not in line]
    return list(found.values())


def system_licences(program: Path) -> dict[str, Path]:
    """On Debian and Ubuntu, those of the system libraries that PyInstaller has copied in."""
    names = [f"*/{path.name}" for path in (program / "_internal").glob("lib*.so*") if not path.is_symlink()]
    if not (names and shutil.which("dpkg")):
        return {}
    owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True, check=False).stdout
    found = {name: Path("/usr/share/doc", name, "copyright") for name in re.findall(r"^([\w.+-]+)\S*: /", owners, re.M)}
    shared = {path.name: path for path in Path("/usr/share/common-licenses").iterdir()}
    return {name: path for name, path in (found | shared).items() if path.exists()}


def standard_text(licence: str) -> str:
    return (resources.files("spdx") / "data" / f"{licence}.txt").read_text(encoding="utf-8")


def terms_of(library: metadata.Distribution) -> str:
    about = library.metadata
    named: list[str] = about.get_all("License-Expression") or about.get_all("License") or ["see its files here"]
    return named[0].splitlines()[0]


def texts_of(library: metadata.Distribution) -> dict[str, bytes]:
    """By file name. A library that only names its licence gets the standard text, and one with neither is refused."""
    files = [file for file in library.files or () if file.suffix not in (".py", ".pyc")]
    if own := [file for file in files if re.search(r"(?i)licen[cs]e|copying|^ofl", file.name)]:
        return {f"{library.name}-{file.name}": file.read_binary() for file in own}
    if terms_of(library) == "MIT":
        author = library.metadata["Author-email"].partition(" <")[0]
        text = standard_text("MIT").replace("<year> <copyright holders>", author)
        return {f"{library.name}-LICENSE": text.encode()}
    if "LGPL-3.0" not in terms_of(library):
        sys.exit(f"{library.name} comes with no licence to put in the bundle.")
    return {}


def collect_licences(program: Path, folder: Path) -> None:
    """Put the licence of Python and of each library in the folder, with an index."""
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = next(path for place in places for path in place.glob("LICENSE*.txt"))
    texts = {name: path.read_bytes() for name, path in {"Python": python, **system_licences(program)}.items()}
    texts |= {f"Qt-{name}": standard_text(name).encode() for name in ("LGPL-3.0", "GPL-3.0")}
    index = [f"Python {platform.python_version()}: PSF License"]
    for library in libraries():
        index.append(f"{library.name} {library.version}: {terms_of(library)}")
        texts |= texts_of(library)
    index += [QT, *(pack.credit for pack in built_in_packs() if pack.credit)]
    folder.mkdir()
    for name, text in (texts | {"README.txt": "\n".join([*index, ""]).encode()}).items():
        (folder / name).write_bytes(text)
