"""Settings on their way between `roccore.explore` and its window, each way as one line of JSON.

The caller's frames go apart, as Arrow streams in a temporary file that the window maps into its memory.
"""

import mmap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO, Any

import msgspec

from roccore.export.project import frames
from roccore.frame import Frame
from roccore.settings import Settings

_ANSWER = b"\nroc-explorer answers: "  # Qt and other libraries may write to the same stream


@dataclass(frozen=True)
class _Message:
    settings: Any
    spans: dict[str, tuple[int, int]] = field(default_factory=dict)  # where each frame is in the temporary file
    streams: dict[str, memoryview] = field(default_factory=dict)  # frames that the window opened from a project
    stamps: dict[str, list[tuple[int, int]]] = field(default_factory=dict)  # of the files as the window read them


def request_line(settings: Settings, file: IO[bytes]) -> bytes:
    spans = {}
    for key, frame in frames.frames_in(settings).items():
        start = file.tell()
        frame.write(file, compressed=False)
        spans[key] = start, file.tell()
    file.flush()
    return msgspec.json.encode(_Message(settings, spans), enc_hook=frames.key_of) + b"\n"


def read_request(line: bytes, descriptor: int) -> Settings:
    message = msgspec.json.decode(line, type=_Message)
    content = memoryview(mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ) if message.spans else b"")
    return _settings(message, {key: Frame.read(content[start:end], key) for key, (start, end) in message.spans.items()})


def answer_line(settings: Settings | None, stamps: Mapping[str, Any], asked: Settings) -> bytes:
    """`None` if the window never showed an analysis."""
    known = frames.frames_in(asked)
    own = {key: frame for key, frame in frames.frames_in(settings or asked).items() if key not in known}
    message = _Message(settings, streams=frames.packed(own), stamps=dict(stamps))
    return _ANSWER + msgspec.json.encode(message, enc_hook=frames.key_of) + b"\n"


def has_answer(output: bytes) -> bool:
    return b"\n" in output.partition(_ANSWER)[2]


def read_answer(output: bytes, asked: Settings) -> tuple[Settings | None, Mapping[str, object]]:
    message = msgspec.json.decode(output.partition(_ANSWER)[2].partition(b"\n")[0], type=_Message)
    held = frames.frames_in(asked) | frames.unpacked(message.streams)
    return message.settings and _settings(message, held), message.stamps


def _settings(message: _Message, held: Mapping[str, Frame]) -> Settings:
    return msgspec.convert(message.settings, Settings, dec_hook=frames.by_key(held))
