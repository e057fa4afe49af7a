"""The compressed file: a header, the model's name, the code and a checksum. docs/compression.md has the layout."""

import hashlib
import json
import struct
import zlib
from dataclasses import dataclass

from exactinduct.errors import InvalidInput, brief
from exactinduct.exact.columns import Array
from exactinduct.limits import Limit
from exactinduct.predictors import Alphabet

MAGIC, VERSION = b"\x89EIZ", 1
FORMS = ("bytes", "text", "symbols", "integers", "array")  # a form is stored as its place here
_HEADER = struct.Struct(">4sBBQQI8s")
_DIGEST = 8


@dataclass(frozen=True)
class Compressed:
    """What a compressed file holds."""

    model: str | None  # in the claim language; None if it must be handed to `decompress`
    length: int
    payload: bytes
    payload_bits: int
    form: str
    fingerprint: bytes

    def to_bytes(self) -> bytes:
        """The file."""
        name = b"" if self.model is None else zlib.compress(self.model.encode(), 9, wbits=-15)
        fields = FORMS.index(self.form), self.length, self.payload_bits, len(name), self.fingerprint
        return sealed(_HEADER.pack(MAGIC, VERSION, *fields) + name + self.payload)


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:_DIGEST]


def sealed(body: bytes) -> bytes:
    """A file's body with its checksum."""
    return body + _digest(body)


def fingerprint(alphabet: Alphabet, symbols: Array) -> bytes:
    """The checksum of the sequence itself. It catches a model other than the one that wrote the file."""
    return _digest(
        json.dumps(list(alphabet)).encode() + symbols.astype(f">u{alphabet.dtype.itemsize}").tobytes()
    )


def _damaged(why: str) -> InvalidInput:
    return InvalidInput(f"The compressed file is damaged: {why}. Get another copy of it.")


def contents(file: bytes) -> Compressed:
    """The parts of a compressed file, checked but not decoded."""
    if not isinstance(file, bytes | bytearray | memoryview):
        raise InvalidInput(f"{brief(file)} is not a compressed file. Give the bytes that compress returned.")
    file = bytes(file)
    if not file.startswith(MAGIC):
        raise InvalidInput(f"This is not a compressed file of exactinduct: those start with {MAGIC!r}.")
    if (version := file[len(MAGIC) :][:1]) and version[0] != VERSION:
        raise InvalidInput(
            f"The compressed file has version {version[0]}, and this release reads version {VERSION}. "
            "Upgrade exactinduct, or if the file is damaged, get another copy."
        )
    body = file[:-_DIGEST]
    if len(body) < _HEADER.size or _digest(body) != file[-_DIGEST:]:
        raise _damaged("its checksum is wrong, so it was changed or cut short")
    _, _, form, length, bits, name_size, mark = _HEADER.unpack_from(body)
    name, payload = body[_HEADER.size :][:name_size], body[_HEADER.size + name_size :]
    if form >= len(FORMS) or len(name) != name_size or len(payload) != (bits + 7) // 8:
        raise _damaged("its header does not describe it")
    return Compressed(_inflated(name) if name else None, length, payload, bits, FORMS[form], mark)


def _inflated(name: bytes) -> str:
    longest, stream = Limit("claim_length"), zlib.decompressobj(wbits=-15)
    try:
        text = stream.decompress(name, 4 * longest.value + 1)
        if stream.eof:
            return text.decode()
    except zlib.error, UnicodeDecodeError:
        text = b""
    longest.check(len(text), "The length of the compressed file's model")
    raise _damaged("the name of its model cannot be read")
