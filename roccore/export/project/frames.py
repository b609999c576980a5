"""Settings as JSON when they hold data frames. The settings have each frame's key, and its cells stand apart, once."""

import io
from collections.abc import Callable, Mapping

import pyarrow as pa

from roccore.errors import InputError
from roccore.frame import Frame
from roccore.i18n import _
from roccore.settings import Settings, files_in
from roccore.tasks import checkpoint

_MOST_BYTES = 700 << 20  # as Base64, these still fit the 1 GB of a project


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


def packed(frames: Mapping[str, Frame]) -> dict[str, bytes]:
    found = {}
    for key, frame in frames.items():
        checkpoint()
        frame.write(sink := io.BytesIO(), compressed=True)
        found[key] = sink.getvalue()
    if sum(map(len, found.values())) > _MOST_BYTES:
        raise InputError(
            _("A project can hold 700 MB of data, and this data frame has more. Save it as Parquet and open that file.")
        )
    return found


def unpacked(streams: Mapping[str, bytes]) -> dict[str, Frame]:
    try:
        frames = {key: Frame.read(stream, key) for key, stream in streams.items()}
        for frame in frames.values():
            frame.cells.validate(full=True)  # a damaged one's offsets would point anywhere
    except (pa.ArrowException, OSError) as error:
        raise Damaged(error) from error
    return frames
