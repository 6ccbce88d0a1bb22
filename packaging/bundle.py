"""Build the standalone bundle for the system that this runs on: python3 packaging/start.py bundle"""

from __future__ import annotations

import os
import platform
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__
from licences import collect_licences
from PIL import Image
from PySide6.QtGui import QImageReader

from nimblebuilder import __version__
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


def for_linux(stage: Path, icon: Path) -> Path:
    for path in (icon, HERE / "nimblebuilder.desktop", HERE / "add-to-menu.sh"):
        shutil.copy(path, stage)
    return archive(stage)


def for_macos(stage: Path) -> Path:
    """Tell Finder what the application opens. That breaks its signature, so it is signed again, by nobody."""
    application = stage / "nimblebuilder.app"
    about = plistlib.loads((path := application / "Contents" / "Info.plist").read_bytes())
    about["CFBundleShortVersionString"], about["CFBundleDisplayName"] = __version__, "Nimble Builder"
    about["CFBundleDocumentTypes"] = [
        {"CFBundleTypeExtensions": suffixes, "CFBundleTypeRole": "Editor", "LSHandlerRank": rank}
        for suffixes, rank in ((["nimble"], "Owner"), (["json", "dnd5e"], "Alternate"))
    ]
    path.write_bytes(plistlib.dumps(about))
    subprocess.run(["codesign", "--force", "--deep", "--sign", "-", application], check=True)
    return archive(stage)


def archive(stage: Path) -> Path:
    name = OUT.with_name(f"{stage.name}-{platform.system()}-{platform.machine()}")
    return Path(shutil.make_archive(str(name), "gztar", stage.parent))


def for_windows(stage: Path, icon: Path, makensis: str) -> Path:
    Image.open(icon).save(WORK / "nimblebuilder.ico")
    shutil.copy(HERE / "installer.nsi", WORK)
    subprocess.run([makensis, "-V2", f"-DVERSION={__version__}", "installer.nsi"], cwd=WORK, check=True)
    return (WORK / "installer.exe").replace(OUT.with_name(f"{stage.name}-Setup.exe"))


def find_makensis() -> str:
    """NSIS does not put itself on the path."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    found = shutil.which("makensis") or shutil.which("makensis", path=usual)
    return found or sys.exit("The installer is made with NSIS. Install it with: winget install NSIS.NSIS")


def main() -> None:
    makensis = find_makensis() if os.name == "nt" else ""
    freeze(icon := draw_icon())
    program = OUT.with_suffix(".app") if sys.platform == "darwin" else OUT
    stage = WORK / "archive" / f"NimbleBuilder-{__version__}"
    shutil.rmtree(stage.parent, ignore_errors=True)
    shutil.copytree(program, stage / program.name if program != OUT else stage, symlinks=True)
    collect_licences(OUT, stage / "licences")
    if makensis:
        print(for_windows(stage, icon, makensis))
    else:
        print(for_macos(stage) if sys.platform == "darwin" else for_linux(stage, icon))


if __name__ == "__main__":
    main()
