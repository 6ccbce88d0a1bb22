"""Build the standalone bundle for the system that this runs on: python3 packaging/start.py bundle"""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtGui import QImageReader

from nimblebuilder import __version__
from nimblebuilder.packs.loading.library import built_in_packs
from nimblebuilder.sheet.layout.faces import FACES, font_file

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, OUT = ROOT / "build", ROOT / "dist" / "nimblebuilder"


def draw_icon() -> Path:
    """PyInstaller makes the .ico or .icns from this."""
    reader = QImageReader(str(ROOT / "resources" / "icon.svg"))
    reader.setScaledSize(reader.size() * (512 / reader.size().width()))
    WORK.mkdir(exist_ok=True)
    reader.read().save(str(WORK / "nimblebuilder.png"))
    return WORK / "nimblebuilder.png"


def freeze(icon: Path) -> None:
    data = {ROOT / name: f"nimblebuilder/{name}" for name in ("content", "resources", "docs")}
    data |= {font_file(face): "fontpkg_fira_sans_condensed/files" for face in FACES}
    options = [f"--add-data={source}{os.pathsep}{target}" for source, target in data.items()]
    options += ["--collect-data=noto_cjk_sans_jp_regular", "--collect-submodules=fontTools.ttLib.tables"]
    options += [f"--exclude-module={name}" for name in ("tkinter", "pytest", "mypy", "hypothesis", "setuptools")]
    options += [] if sys.platform == "linux" else ["--windowed", f"--icon={icon}"]
    options += [f"--distpath={OUT.parent}", f"--workpath={WORK}", f"--specpath={WORK}", f"--paths={ROOT}"]
    PyInstaller.__main__.run([str(ROOT / "nimblebuilder" / "__main__.py"), "--name=nimblebuilder", "-y", *options])


def libraries() -> list[metadata.Distribution]:
    """Ours and all that it requires, and PyInstaller for its start-up code."""
    found = {"pyinstaller": metadata.distribution("pyinstaller")}
    waiting = ["nimblebuilder", "rl_accel", "cryptography"]  # the last two come as extras
    for name in waiting:
        for known in metadata.distributions(name=name):
            if found.setdefault(known.name, known) is known:
                waiting += [re.split(r"[^\w.-]", line)[0] for line in known.requires or () if "extra" not in line]
    return list(found.values())


def system_licences() -> dict[str, Path]:
    """On Debian and Ubuntu, those of the system libraries that PyInstaller has copied in."""
    names = [f"*/{path.name}" for path in (OUT / "_internal").glob("lib*.so*") if not path.is_symlink()]
    if not (names and shutil.which("dpkg")):
        return {}
    owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True, check=False).stdout
    found = {name: Path("/usr/share/doc", name, "copyright") for name in re.findall(r"^([\w.+-]+)\S*: /", owners, re.M)}
    shared = {path.name: path for path in Path("/usr/share/common-licenses").iterdir()}
    return {name: path for name, path in (found | shared).items() if path.exists()}


def collect_licences(folder: Path) -> None:
    """Copy the licence of Python and of each bundled library into the folder, with an index."""
    texts = {"Python": Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), **system_licences()}
    if not texts["Python"].exists():
        texts["Python"] = Path(sys.base_prefix, "LICENSE.txt")
    index = [f"Python {platform.python_version()}: PSF License"]
    for library in libraries():
        about = library.metadata
        terms = (about.get_all("License-Expression") or about.get_all("License") or ["see its files here"])[0]
        index.append(f"{library.name} {library.version}: {terms.splitlines()[0]}")
        for file in library.files or ():
            if re.search(r"(?i)licen[cs]e|copying|^ofl", file.name) and file.suffix not in (".py", ".pyc"):
                texts[f"{library.name}-{file.name}"] = Path(str(file.locate()))
    index += [
        "",
        "Qt is used under the LGPL 3, as shared libraries that you may replace. Source: https://code.qt.io",
        "The licences of the code inside Qt, PDFium among it: https://doc.qt.io/qt-6/licenses-used-in-qt.html",
        "",
    ]
    index += [pack.credit for pack in built_in_packs() if pack.credit]
    folder.mkdir()
    (folder / "README.txt").write_text("\n".join(index) + "\n", encoding="utf-8")
    for name, path in texts.items():
        if path.exists():
            shutil.copy(path, folder / name)


def main() -> None:
    freeze(icon := draw_icon())
    target = OUT.with_suffix(".app") if sys.platform == "darwin" else OUT
    stage = WORK / "archive" / f"NimbleBuilder-{__version__}"
    shutil.rmtree(stage.parent, ignore_errors=True)
    shutil.copytree(target, stage / target.name if target != OUT else stage, symlinks=True)
    collect_licences(stage / "licences")
    if sys.platform == "linux":
        for path in (icon, HERE / "nimblebuilder.desktop", HERE / "add-to-menu.sh"):
            shutil.copy(path, stage)
    name = OUT.with_name(f"{stage.name}-{platform.system()}-{platform.machine()}")
    print(shutil.make_archive(str(name), "zip" if os.name == "nt" else "gztar", stage.parent))


if __name__ == "__main__":
    main()
