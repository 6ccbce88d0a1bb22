"""Find out, before Qt can abort the process, whether this machine can show a window."""

from __future__ import annotations

import ctypes
import os
import sys

# Each library that Qt loads on Linux, with its package on Debian or Ubuntu, and on Fedora.
HEADLESS = {
    "libEGL.so.1": ("libegl1", "mesa-libEGL"),
    "libGL.so.1": ("libgl1", "mesa-libGL"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
X11 = {
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}
NO_DISPLAY = (
    "There is no display to open the builder on. You can still work without one, for example:\n"
    "  nimblebuilder new --class Fighter:5 --fill -o hero.json\n"
    "  nimblebuilder export hero.json -o hero.pdf"
)


def missing_packages(window: bool) -> list[tuple[str, str]]:
    missing = []
    if sys.platform == "linux":
        for library, packages in {**HEADLESS, **(X11 if window else {})}.items():
            try:
                ctypes.CDLL(library)
            except OSError:
                missing.append(packages)
    return missing


def install_line(missing: list[tuple[str, str]]) -> str:
    fedora = os.path.exists("/usr/bin/dnf")
    names = " ".join(dict.fromkeys(packages[fedora] for packages in missing))
    return f"sudo dnf install -y {names}" if fedora else f"sudo apt-get update && sudo apt-get install -y {names}"


def has_display() -> bool:
    chosen = os.environ.get("QT_QPA_PLATFORM", "xcb") not in ("", "xcb", "wayland")
    return sys.platform != "linux" or chosen or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def install_if_root(window: bool) -> None:
    """Install the system libraries that Qt lacks, if this is root.

    In a container or on a build machine there is nobody to ask.
    """
    import subprocess

    missing = missing_packages(window)
    if missing and os.geteuid() == 0 and os.path.exists("/usr/bin/apt-get"):
        subprocess.run(install_line(missing).replace("sudo ", ""), shell=True, check=False)


def obstacle(window: bool) -> str:
    """Why Qt cannot start, or nothing."""
    if window and not has_display():
        return NO_DISPLAY
    on_x11 = window and os.environ.get("QT_QPA_PLATFORM", "xcb") == "xcb" and not os.environ.get("WAYLAND_DISPLAY")
    if missing := missing_packages(on_x11):
        return f"Qt needs system libraries that are missing. Install them with:\n  {install_line(missing)}"
    return ""
