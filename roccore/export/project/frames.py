"""Settings as JSON when they hold data frames. The settings have each frame's key, and its cells stand apart, once."""

import base64
from collections.abc import Callable, Mapping
from typing import BinaryIO

import msgspec
import pyarrow as pa

from roccore.errors import InputError
from roccore.frame import Frame
from roccore.i18n import _
from roccore.settings import Settings, files_in
from roccore.tasks import checkpoint

_MOST_BYTES = 700 << 20  # as Base64, these still fit the 1 GB of a project
_PIECE = 3 << 18  # bytes; Base64 pads nothing whose length is a multiple of three


class Damaged(ValueError):
    pass


def frames_in(settings: Settings) -> dict[str, Frame]:
    return {file.frame.key: file.frame for file in files_in(settings) if file.frame}


def key_of(frame: Frame) -> str:
    """For msgspec's `enc_hook`."""
    return frame.key


def by_key(frames: Mapping[str, Frame]) -> Callable[[type, object], Frame]:
    """For msgspec's `dec_hook`."""

    def frame(_kind: type, key: object) -> Frame:
        if not isinstance(key, str) or key not in frames:
            raise ValueError("a data frame is missing")
        return frames[key]

    return frame


def packed(frames: Mapping[str, Frame]) -> dict[str, memoryview]:
    found = {}
    for key, frame in frames.items():
        frame.write(sink := pa.BufferOutputStream(), compressed=True)
        found[key] = memoryview(sink.getvalue())
    if sum(map(len, found.values())) > _MOST_BYTES:
        raise InputError(
            _("A project can hold 700 MB of data, and this data frame has more. Save it as Parquet and open that file.")
        )
    return found


def write_json(streams: Mapping[str, memoryview], file: BinaryIO) -> None:
    """An object of Base64 texts. It is written in pieces, since encoding it at once would hold the GIL for long."""
    file.write(b"{")
    for place, (key, stream) in enumerate(streams.items()):
        file.write(b", " * bool(place) + msgspec.json.encode(key) + b': "')
        for start in range(0, len(stream), _PIECE):
            checkpoint(start / len(stream))
            file.write(base64.b64encode(stream[start : start + _PIECE]))
        file.write(b'"')
    file.write(b"}")


def unpacked(streams: Mapping[str, bytes | memoryview]) -> dict[str, Frame]:
    try:
        frames = {key: Frame.read(stream, key) for key, stream in streams.items()}
        for frame in frames.values():
            frame.cells.validate(full=True)  # a damaged one's offsets would point anywhere
    except (pa.ArrowException, OSError) as error:
        raise Damaged(error) from error
    return frames
