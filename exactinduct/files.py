"""Writing a file so that a crash, or a slip of the user's, loses nothing."""

import os
from pathlib import Path

from exactinduct.errors import InvalidInput


def write_atomically(path: str | os.PathLike[str], data: str | bytes, *, overwrite: bool = False) -> None:
    """Make `path` hold all of `data`, or leave it as it was."""
    target = Path(path)
    check_writable(target, overwrite=overwrite)
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():  # a private file stays private
                draft.chmod(target.stat().st_mode & 0o777)
            stream.write(data.encode() if isinstance(data, str) else data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise InvalidInput(f"Cannot write {target}: {error.strerror}. Choose another place.") from None
    finally:
        draft.unlink(missing_ok=True)


def check_writable(path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Refuse a place that `write_atomically` would refuse, before a long run rather than after it."""
    target = Path(path)
    if not target.parent.is_dir():
        raise InvalidInput(f"Cannot write {target}: there is no folder {target.parent}. Make it first.")
    if target.exists() and not target.is_file():
        raise InvalidInput(f"Cannot write {target}: it is not an ordinary file. Choose another name.")
    if target.exists() and not overwrite:
        raise InvalidInput(f"{target} exists already. Choose another name, or pass --force (overwrite=True).")
