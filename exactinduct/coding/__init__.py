"""Arithmetic coding with any predictor: a sequence takes at most ceil(its entropy in bits) + 1 bits."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from exactinduct.coding import coder
from exactinduct.coding.coder import NoCode
from exactinduct.coding.container import Compressed, fingerprint
from exactinduct.coding.container import contents as contents
from exactinduct.coding.defaults import fitted, seen
from exactinduct.errors import InvalidInput, brief
from exactinduct.exact import integer
from exactinduct.exact.columns import Array
from exactinduct.limits import Limit
from exactinduct.parallel import Progress
from exactinduct.predictors import Alphabet, Predictor
from exactinduct.predictors.alphabet import SequenceLike, Symbols
from exactinduct.predictors.history import Recorded
lazy from exactinduct.claims import constant

__all__ = ["compress", "decompress"]

BYTES = Alphabet(map(chr, range(256)))


def compress(
    data: SequenceLike, model: Predictor | None = None, *, progress: Progress | None = None
) -> bytes:
    """A file that `decompress` turns back into `data`: bytes, a string, or any sequence that `model` reads.

    With no model, one is fitted to the data. Byte b is the symbol `chr(b)`.

    >>> from exactinduct import KT
    >>> file = compress("0" * 999 + "1", KT())
    >>> contents(file).payload_bits, decompress(file) == "0" * 999 + "1"
    (17, True)
    """
    if isinstance(data, Predictor):
        raise InvalidInput(f"{brief(data)} is a model, and the data comes first: compress(data, model).")
    data = bytes(data) if isinstance(data, memoryview) else list(data) if isinstance(data, Iterator) else data
    data = data.alphabet.decode(data.symbols) if isinstance(data, Recorded) else data
    past = Recorded.of(data, seen(data) if model is None else _usable(model, 0).alphabet)
    model = _usable(model or fitted(past), len(past))
    name = _name(model)
    payload, bits = coder.encode(model, past.symbols, progress)
    mark = fingerprint(model.alphabet, past.symbols)
    return Compressed(name, len(past), payload, bits, _form(data), mark).to_bytes()


def decompress(file: bytes, model: Predictor | None = None, *, progress: Progress | None = None) -> Any:
    """The data that was given to `compress`, in the form that it had.

    The file names its model, unless that was a user's function: then give the same `model` again.
    """
    found = contents(file)
    model = _usable(_named(found) if model is None else model, found.length)
    symbols = coder.decode(model, found.payload, found.payload_bits, found.length, progress)
    if fingerprint(model.alphabet, symbols) != found.fingerprint:
        raise NoCode
    return _in_form(symbols, model.alphabet, found.form)


def encode(sequence: SequenceLike, model: Predictor) -> str:
    """The bare code of a sequence as a string of bits, with no header and no checksum."""
    past = _usable(model, 0).recorded(sequence)
    payload, bits = coder.encode(model, past.symbols)
    return f"{int.from_bytes(payload):0{8 * len(payload)}b}"[:bits]


def decode(code: str, model: Predictor, length: int) -> Symbols:
    """The sequence of this length that `encode` gives this code."""
    if not isinstance(code, str) or code.strip("01"):
        raise InvalidInput(f'The code {brief(code)} must be a string of bits, such as "0110".')
    payload = (int(code or "0", 2) << (-len(code) % 8)).to_bytes((len(code) + 7) // 8)
    model = _usable(model, length := integer(length, "length"))
    return model.alphabet.decode(coder.decode(model, payload, len(code), length))


def _usable(model: object, length: int) -> Predictor:
    if not isinstance(model, Predictor):
        raise InvalidInput(f"model={brief(model)} is no predictor. Give one like KT().")
    model.require("coding", semimeasure=True)
    Limit("decompressed_symbols").check(length, "The number of symbols")
    model.check_length(length)
    return model


def _name(model: Predictor) -> str | None:
    """The model in the claim language, if that is seen to give it back."""
    try:
        return text if constant(text := repr(model), {}) == model else None
    except InvalidInput:
        return None


def _named(found: Compressed) -> Any:
    if found.model is None:
        raise InvalidInput(
            "The file was compressed with a model that a file cannot name, such as a user's function. "
            "Give that model again: decompress(file, model)."
        )
    try:
        return constant(found.model, {})
    except InvalidInput as error:
        raise InvalidInput(f"The compressed file's model cannot be built. {error}") from None


def _form(data: SequenceLike) -> str:
    if isinstance(data, bytes | bytearray):
        return "bytes"
    if isinstance(data, str):
        return "text"
    if hasattr(data, "__array__") and (data := np.asarray(data)).dtype.kind in "biu":
        return "array"
    return "symbols" if isinstance(next(iter(data), ""), str) else "integers"


def _in_form(symbols: Array, alphabet: Alphabet, form: str) -> Any:
    if form in ("array", "integers"):
        return symbols.astype(np.int64) if form == "array" else symbols.tolist()
    pieces = (alphabet.decode(symbols[start : start + 2**16]) for start in range(0, len(symbols), 2**16))
    if form == "symbols":
        return [symbol for piece in pieces for symbol in piece]
    text = "".join(map("".join, pieces))
    try:
        return text.encode("latin-1") if form == "bytes" else text
    except UnicodeEncodeError:
        raise NoCode from None
