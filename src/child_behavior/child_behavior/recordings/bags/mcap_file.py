"""The messages in one MCAP file."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO

from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.reader import SeekingReader
from mcap.records import Channel, Schema

from child_behavior.recordings.bags.storage import (
    DAMAGE,
    MAX_RECORD_BYTES,
    DamageError,
    Message,
    decompress,
    read_up_to,
)

MAGIC = b"\x89MCAP0\r\n"
_RECORD = struct.Struct("<BQ")  # opcode, length
_MESSAGE = struct.Struct("<H4xQ8x")  # channel, log time
_CHUNK = struct.Struct("<16xQII")  # unpacked size, CRC, length of the compression's name


def topics(path: Path) -> Iterator[tuple[str, str]]:
    """The name and type of each topic that has messages."""
    with suppress(*DAMAGE, OSError, ValueError, OverflowError), path.open("rb") as file:
        summary = SeekingReader(file, record_size_limit=MAX_RECORD_BYTES).get_summary()
        if summary and summary.statistics and summary.statistics.channel_message_counts:
            counts = summary.statistics.channel_message_counts
            for channel in (summary.channels[key] for key in counts if counts[key]):
                schema = summary.schemas.get(channel.schema_id)
                yield channel.topic, schema.name if schema else ""
            return
    yield from ((message.topic, type_name) for message, type_name in _typed_messages(path))


def messages(path: Path, topic: str | None) -> Iterator[Message]:
    return (message for message, _ in _typed_messages(path) if topic in (None, message.topic))


def _typed_messages(path: Path) -> Iterator[tuple[Message, str]]:
    types: dict[int, str] = {}
    channels: dict[int, Channel] = {}
    with path.open("rb") as file:
        file.seek(len(MAGIC))
        for opcode, body in _records(file):
            if opcode == Opcode.MESSAGE:
                key, log_ns = _MESSAGE.unpack_from(body)
                message = Message(channels[key].topic, log_ns, body[_MESSAGE.size :])
                yield message, types.get(channels[key].schema_id, "")
            elif opcode == Opcode.SCHEMA:
                schema = Schema.read(ReadDataStream(BytesIO(body)))
                types[schema.id] = schema.name
            elif opcode == Opcode.CHANNEL:
                channel = Channel.read(ReadDataStream(BytesIO(body)))
                channels[channel.id] = channel
            elif opcode in (Opcode.DATA_END, Opcode.FOOTER):
                return
    raise DamageError("it was never closed")


def _records(file: IO[bytes], in_chunk: bool = False) -> Iterator[tuple[int, bytes]]:
    while head := file.read(_RECORD.size):
        opcode, length = _RECORD.unpack(head) if len(head) == _RECORD.size else (0, 0)
        body = read_up_to(file, length)
        whole = opcode != 0 and len(body) == length
        if opcode == Opcode.CHUNK and not in_chunk:
            yield from _records(BytesIO(_unpack_chunk(body, whole)), in_chunk=True)
        elif whole:
            yield opcode, body
        if not whole:
            raise DamageError("it ends in the middle of a record")


def _unpack_chunk(body: bytes, whole: bool) -> bytes:
    size, crc, name_length = _CHUNK.unpack_from(body)
    name_end = _CHUNK.size + name_length
    records = decompress(body[name_end + 8 :], body[_CHUNK.size : name_end].decode())
    if whole and (len(records) != size or crc not in (0, zlib.crc32(records))):
        raise DamageError("a chunk fails its check")
    return records
