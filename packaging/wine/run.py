"""Try Nimble Builder on Windows' own Python, under Wine. docs/install.md says what this needs.

python3 packaging/wine/run.py test [ARG...]   run the tests there
python3 packaging/wine/run.py installer       build the installer, install it, print a character, and uninstall
python3 packaging/wine/run.py [ARG...]        anything else that start.py does
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WORK = Path(os.environ.get("WINE_FOLDER", ROOT / "build" / "wine")).resolve()
DRIVE, CLONE = WORK / "prefix" / "drive_c", WORK / "prefix" / "drive_c" / "clone"
PYTHON = DRIVE / "python" / "python.exe"
TOOLS = ("wine", "micromamba", "makensis", "x86_64-w64-mingw32-gcc")
SETTINGS = {
    "WINEPREFIX": str(WORK / "prefix"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscms=n;mshtml=;mscoree=;winemenubuilder.exe=",
    "WINEPATH": r"C:\python;C:\python\Library\bin;C:\clone\packaging\wine",
}


def wine(*words: str | Path) -> int:
    """Windows' Python cannot use a terminal or a file of Linux as its streams, so it is given pipes."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["wine", *words], env=os.environ | SETTINGS, cwd=CLONE, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.close()
        while said := os.read(process.stdout.fileno(), 4096):
            os.write(1, said)
    return process.returncode


def compile_library(name: str, *sources: Path) -> None:
    target = DRIVE / "windows" / "system32" / name
    subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", "-o", target, *sources, "-ladvapi32"], check=True)


def set_up() -> None:
    """Make a Windows 10 with Python on it, and add the parts of Windows that Wine 8 does not have."""
    wine("winecfg", "-v", "win10")
    for folder, packages in ((PYTHON.parent, ["python=3.11", "pip"]), (WORK / "icu", ["icu"])):
        create = ["micromamba", "create", "--yes", "--quiet", "--platform=win-64", "--channel=conda-forge"]
        subprocess.run([*create, "--prefix", str(folder), *packages], check=True)
    # Windows has ICU's converters under plain names, and conda-forge's build has them with its version at the end.
    icu = next((WORK / "icu").glob("Library/bin/icuuc[0-9]*.dll"))
    for library in (icu, icu.with_name(icu.name.replace("icuuc", "icudt"))):
        shutil.copy(library, DRIVE / "windows" / "system32")
    names = set(re.findall(r"\0(ucnv_[A-Za-z_]+)(_\d+)(?=\0)", icu.read_text("latin-1")))
    forwards = "".join(f"{name}={icu.stem}.{name}{version}\n" for name, version in sorted(names))
    (WORK / "icuuc.def").write_text(f"EXPORTS\n{forwards}")
    compile_library("icuuc.dll", WORK / "icuuc.def", HERE / "lacking.c")
    for name in ("mscms.dll", "bcryptprimitives.dll"):
        compile_library(name, HERE / "lacking.c")
    (WORK / "is-set-up").touch()


def copy_clone() -> None:
    """The copy has a `.venv` of its own, which stays between runs."""
    CLONE.mkdir(parents=True, exist_ok=True)
    for old in CLONE.iterdir():
        if old.is_dir() and old.name != ".venv":
            shutil.rmtree(old)
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (CLONE / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, CLONE / name)


def serve_makensis() -> None:
    """Wine cannot wait for a program of Linux, so makensis.cmd leaves its arguments in a file."""
    note = CLONE / "build" / "makensis-wanted"
    while True:
        time.sleep(1)
        if note.exists() and (arguments := note.read_text().split()):
            subprocess.run(["makensis", *arguments], cwd=note.parent, check=False)
            note.unlink()


def expect(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"Failed: {what}")
    print(f"Yes: {what}", flush=True)


def try_installer() -> None:
    """What a player does, from the download to the uninstaller."""
    expect(wine(PYTHON, "packaging/start.py", "bundle") == 0, "the installer is built")
    expect(wine(next((CLONE / "dist").glob("*-Setup.exe")), "/S") == 0, "it installs")
    program = next(DRIVE.glob("users/*/AppData/Local/Programs/Nimble Builder/nimblebuilder.exe"))
    user, file_type = program.parents[4], ("reg", "query", r"HKCU\Software\Classes\.nimble")
    expect(any(user.rglob("Nimble Builder.lnk")), "the Start menu has it")
    expect(wine(*file_type) == 0, "it opens .nimble files")
    hero = user / "AppData" / "Local" / "NimbleBuilder" / "characters" / "Trial.nimble"
    hero.parent.mkdir(parents=True, exist_ok=True)
    for old in hero.parent.glob("Trial.*"):
        old.unlink()
    wine(program, "new", "--class", "Wizard:5", "--fill", "-o", f"Z:{hero}")
    wine(program, "export", f"Z:{hero}", "-o", f"Z:{hero.with_suffix('.pdf')}")
    expect(hero.with_suffix(".pdf").read_bytes().startswith(b"%PDF"), "it prints a character")
    wine(program.with_name("Uninstall.exe"), "/S")
    for _ in range(60):  # the uninstaller hands over to a copy of itself
        time.sleep(1 if program.parent.exists() else 0)
    expect(not (program.parent.exists() or any(user.rglob("Nimble Builder.lnk"))), "it uninstalls")
    expect(wine(*file_type) != 0, "the file type is gone")
    expect(hero.exists(), "the character is still there")


def main(words: list[str]) -> int:
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        sys.exit(f"This needs {', '.join(missing)}. See docs/install.md.")
    if not (WORK / "is-set-up").exists():
        CLONE.mkdir(parents=True, exist_ok=True)
        set_up()
    copy_clone()
    threading.Thread(target=serve_makensis, daemon=True).start()
    if words != ["installer"]:
        return wine(PYTHON, "packaging/start.py", *words)
    try_installer()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
