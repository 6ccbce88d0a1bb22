"""A portrait is stored in the character as a small JPEG, so that it travels with the file."""

from __future__ import annotations

import base64
import io
import warnings
from functools import lru_cache
from pathlib import Path

from nimblebuilder.files import InputError, read_bytes

MAX_PIXELS = 50_000_000
SIZE = (400, 500)


def read_portrait(path: Path) -> str:
    return portrait_from(read_bytes(path), path)


def portrait_from(picture: bytes, path: Path | str = "") -> str:
    return base64.b64encode(_fitted(picture, path)).decode()


@lru_cache(maxsize=16)
def stored_portrait(stored: str) -> bytes:
    try:
        return _fitted(base64.b64decode(stored), "")
    except (InputError, ValueError) as error:
        raise InputError("the picture is damaged. Choose the portrait again, or remove it", place="portrait") from error


def _fitted(data: bytes, path: Path | str) -> bytes:
    """Any picture as a JPEG of the portrait's size. One that is so already is kept as it is."""
    from PIL import Image, ImageOps

    too_large = InputError(f"has more than the limit of {MAX_PIXELS // 10**6} million pixels", path)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF", "BMP")) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            if (image.format, image.size, image.mode) == ("JPEG", SIZE, "RGB") and not image.getexif():
                image.load()
                return data
            # Converting 16 bits of grey to 8 would cut off the values, not scale them.
            plain = image.point(lambda value: value / 257).convert("L") if image.mode.startswith("I") else image
            plain.thumbnail((2000, 2000))  # before any copy is made of a huge one
            small = ImageOps.fit(ImageOps.exif_transpose(plain).convert("RGBA"), SIZE, centering=(0.5, 0.3))
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError("is not a picture that can be read. Use a PNG, JPEG, WebP, GIF or BMP", path) from error
    out = io.BytesIO()
    Image.alpha_composite(Image.new("RGBA", SIZE, "white"), small).convert("RGB").save(out, "JPEG", quality=85)
    return out.getvalue()
