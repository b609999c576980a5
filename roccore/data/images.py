"""Small pictures of the local image files that a column names. Nothing is ever fetched from a network."""

import re
from pathlib import Path
from typing import NamedTuple

from roccore.data.table.column import Column
from roccore.i18n import _

MOST_BYTES = 50_000_000
MOST_PIXELS = 50_000_000
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF")  # Pillow would run other programs for some of the rest
_ENDING = re.compile(r"\.(png|jpe?g|bmp|gif|tiff?)$", re.IGNORECASE)
_NOT_LOCAL = re.compile(r"[a-z][a-z0-9+.-]+:[/\\]|[/\\][/\\?]", re.IGNORECASE)  # an address, a share or a device
_SAMPLED = 50


class Picture(NamedTuple):
    width: int
    height: int
    rgba: bytes


def is_local_image(text: str) -> bool:
    """By its spelling alone: even to look for a file on a network share would contact that server."""
    return bool(_ENDING.search(text)) and not _NOT_LOCAL.match(text)


def holds_images(column: Column) -> bool:
    words = column.words[:_SAMPLED]
    return 2 * sum(map(is_local_image, words)) > len(words)


def thumbnail(text: str, folder: Path, size: int) -> Picture | str:
    """At most `size` pixels a side, or the reason that there is none. A relative path starts at `folder`."""
    from PIL import Image, ImageOps

    if not is_local_image(text):
        return _("Only image files on this computer are shown.")
    path = folder / text.replace("\\", "/")
    try:
        if not path.is_file():
            return _("The image was not found.")
        if path.stat().st_size > MOST_BYTES:
            return _("The image is too large to show.")
        with Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                return _("The image is too large to show.")
            image.draft(None, (size, size))
            small = ImageOps.exif_transpose(image)
            if small.mode.startswith(("I", "F")):  # such as a 16-bit scan, which would be clipped to white
                small = small.convert("F")
                low, high = map(float, small.getextrema())  # type: ignore[arg-type]
                small = small.point(lambda value: (value - low) * (255 / (high - low or 1)))
            small = small.convert("RGBA")
            small.thumbnail((size, size))
            return Picture(small.width, small.height, small.tobytes())
    except Image.DecompressionBombError:
        return _("The image is too large to show.")
    except (OSError, ValueError, SyntaxError, EOFError):  # what Pillow raises for a damaged file
        return _("The image could not be read.")
