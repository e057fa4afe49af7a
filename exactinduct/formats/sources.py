"""Opening what a user names: a file, gzipped or not, standard input, or a stream."""

import gzip
import io
import os
import sys
import warnings
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from exactinduct.errors import InvalidInput, TooLarge, Undecided, brief, did_you_mean
from exactinduct.files import write_atomically
from exactinduct.limits import Limit

type PathLike = str | os.PathLike[str]
type Source = PathLike | IO[bytes] | IO[str]  # "-" is standard input
type Report = Callable[[str], object]  # told of whatever a reader leaves out or changes

FILE_BYTES, MODEL_FILE_BYTES = Limit("file_bytes"), Limit("model_file_bytes")
BLOCK = 2**18


def warn(message: str) -> None:
    """The default `Report`."""
    warnings.warn(message, stacklevel=2)


def name_of(source: Source) -> str:
    """What to call a source in a message."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "the text"))


def suffix_of(source: Source) -> str:
    """The ending that tells a file's format: "csv" for data.CSV.gz."""
    return os.path.splitext(name_of(source).lower().removesuffix(".gz"))[1][1:]


def choice(format: str, known: Collection[str]) -> str:
    """The name of a format, if it is one of those `known`."""
    if not isinstance(format, str) or format.lower() not in known:
        hint = did_you_mean(str(format), known)
        raise InvalidInput(f"There is no format {brief(format)} here.{hint} Give one of {', '.join(known)}.")
    return format.lower()


@contextmanager
def located(place: str | Callable[[], str]) -> Iterator[None]:
    """Put the place, such as a file and a line, before the message of any error raised inside.

    Around a loop, give a function, which is asked only once there is an error.
    """
    try:
        yield
    except (InvalidInput, TooLarge, Undecided) as error:
        error.args = (f"{place() if callable(place) else place}: {error}",)
        raise


def _stream(source: Source, stack: ExitStack, limit: Limit) -> Any:
    if source == "-":
        return sys.stdin.buffer
    if isinstance(source, io.TextIOBase):
        return io.BytesIO(source.read().encode(errors="surrogatepass"))
    if hasattr(source, "read"):
        return source
    if not isinstance(source, str | os.PathLike) or "\0" in os.fspath(source):
        raise InvalidInput(f"{brief(source)} is no file. Give a path, or an open file.")
    path = Path(source)
    if not os.path.exists(path):
        near = os.listdir(path.parent) if os.path.isdir(path.parent) else []
        raise InvalidInput(f"There is no file {path}.{did_you_mean(path.name, near)}")
    limit.check(path.stat().st_size, f"The size of {path}")
    return stack.enter_context(path.open("rb"))


class _Metered(io.RawIOBase):
    """A stream that stops at a limit, however little room its gzipped form took."""

    def __init__(self, stream: Any, limit: Limit, name: str) -> None:
        self._stream, self._limit, self._name, self._size = stream, limit, name, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = int(self._stream.readinto(buffer))
        self._size += count
        self._limit.check(self._size, f"The size of {self._name}, so far,")
        return count


def blocks(source: Source, limit: Limit, *, raw: bool = False) -> Iterator[str]:
    """The text of a source in pieces, with line ends as "\\n". If `raw`, each byte is one character."""
    name = name_of(source)
    try:
        with ExitStack() as stack:
            stream: Any = io.BufferedReader(_Metered(_stream(source, stack, limit), limit, name))
            if name.lower().endswith(".gz") if raw else stream.peek(2).startswith(b"\x1f\x8b"):
                stream = io.BufferedReader(_Metered(gzip.GzipFile(fileobj=stream), limit, name))
            text = io.TextIOWrapper(stream, "latin-1" if raw else "utf-8-sig", newline="" if raw else None)
            while block := text.read(BLOCK):
                yield block
    except UnicodeError:
        raise InvalidInput(
            f"{name} is not UTF-8 text. Save it as plain text or CSV, in UTF-8. Unpack any archive but gzip."
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InvalidInput(f"{name} is a damaged gzip file ({error}). Fetch it again.") from None
    except OSError as error:
        raise InvalidInput(f"Cannot read {name}: {error.strerror or error}.") from None


def read_text(source: Source) -> str:
    """All the text of a source."""
    return "".join(blocks(source, MODEL_FILE_BYTES))


def write(path: PathLike, data: bytes, *, overwrite: bool) -> None:
    """Write a file whole, gzipped if its name ends in .gz."""
    zipped = os.fspath(path).lower().endswith(".gz")
    write_atomically(path, gzip.compress(data, 6, mtime=0) if zipped else data, overwrite=overwrite)
