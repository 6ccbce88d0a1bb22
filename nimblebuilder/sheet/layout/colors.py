"""The colors that marks name, for the PDF and the printer alike."""

from __future__ import annotations

from nimblebuilder.sheet.layout.marks import Shape

_BLACK, _GREY = "#1b1b1b", "#585858"


def palette(accent: str, ink_saving: bool) -> dict[str, str]:
    """The color for each name. A name that is not in it is not painted."""
    colors = {"ink": _BLACK, "quiet": _GREY, "rule": "#b4b4b4", "faint": "#d9d9d9", "shade": "#dcdcdc"}
    if ink_saving:
        return {**colors, "accent": _GREY, "solid": _BLACK, "on-solid": _BLACK, "shade": "#ececec"}
    tint = bytes(round(232 + 0.09 * part) for part in bytes.fromhex(accent[1:]))
    return {**colors, "accent": accent, "solid": accent, "on-solid": "#ffffff", "tint": f"#{tint.hex()}"}


def as_painted(shape: Shape, ink_saving: bool) -> Shape:
    """To save ink, a heavy outline stands in for a solid badge."""
    return shape._replace(fill="", weight=1) if ink_saving and shape.fill == "solid" else shape
