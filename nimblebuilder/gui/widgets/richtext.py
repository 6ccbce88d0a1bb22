"""Rich text whose words are always escaped."""

from __future__ import annotations

from html import escape

from nimblebuilder.gui.widgets import theme


def paragraph(text: str, color: str = "text", lead: str = "") -> str:
    body = (f'<span style="font-weight: 600">{escape(lead)}</span> ' if lead else "") + escape(text).replace(
        "\n", "<br>"
    )
    return f'<p style="color: {theme.colors[color]}; margin: 5px 0">{body}</p>' if text or lead else ""


def heading(text: str) -> str:
    return f'<p style="color: {theme.colors["accent"]}; font-weight: 600; margin: 12px 0 2px 0">{escape(text)}</p>'
