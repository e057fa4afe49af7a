"""The file that lets a long run resume. docs/long-runs.md gives its format."""

import hashlib
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from exactinduct.errors import InvalidInput, brief
from exactinduct.files import write_atomically
from exactinduct.limits import Limit

FORMAT, VERSION = "exactinduct checkpoint", 1
_REST_SECONDS = 1.0
_REST_FACTOR = 20  # saving takes at most a twentieth of a run, however large the file grows


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


class Checkpoint:
    """The results of the first `done` tasks of one problem, saved every so often and on closing."""

    def __init__(self, path: str | os.PathLike[str], problem: Any, merge: Callable[[Any, Any], Any] | None):
        if not isinstance(path, str | os.PathLike):
            raise InvalidInput(f'checkpoint={brief(path)} must be the name of a file, such as "run.json".')
        if problem is None:
            raise InvalidInput("A checkpoint needs problem=, a JSON value that says what is being computed.")
        self.path, self._problem, self._merge = Path(path), _digest(problem), merge
        self.done = 0
        self.results: list[Any] = []
        if self.path.is_file() and self.path.stat().st_size:
            self._load()
        self._save()  # a place that cannot be written is refused before the run
        self._due = 0.0

    def add(self, result: Any) -> None:
        """Take the next task's result."""
        copy = json.loads(json.dumps(result, allow_nan=False))
        if copy != result:
            raise TypeError(f"The result {brief(result)} would not come back from a checkpoint unchanged.")
        if self._merge and self.results:
            self.done, self.results = self.done + 1, [self._merge(self.results[0], copy)]
        else:
            self.results.append(copy)
            self.done += 1
        if time.monotonic() >= self._due:
            self._save()

    def close(self) -> None:
        """Save what is not yet saved."""
        if self.done != self._saved:
            self._save()

    def _save(self) -> None:
        began = time.monotonic()
        body = {"problem": self._problem, "done": self.done, "results": self.results[: self.done]}
        text = json.dumps({"format": FORMAT, "version": VERSION, "sha256": _digest(body), **body})
        write_atomically(self.path, text + "\n", overwrite=True)
        self._saved = self.done
        self._due = began + max(_REST_SECONDS, _REST_FACTOR * (time.monotonic() - began))

    def _load(self) -> None:
        def refusal(why: str) -> InvalidInput:
            return InvalidInput(
                f"{self.path} {why}. It was left as it is. Choose another file, or delete it."
            )

        Limit("file_bytes").check(self.path.stat().st_size, f"The size of {self.path}")
        try:
            stored = json.loads(self.path.read_bytes())
        except OSError as error:
            raise refusal(f"cannot be read ({error.strerror})") from None
        except ValueError, RecursionError:
            stored = None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise refusal("is not an exactinduct checkpoint")
        if stored.get("version") != VERSION:
            raise refusal(f"has version {brief(stored.get('version'))}, which needs a later exactinduct")
        body: dict[str, Any] = {key: stored.get(key) for key in ("problem", "done", "results")}
        if stored.get("sha256") != _digest(body):
            raise refusal("is damaged: its contents do not match their checksum")
        if body["problem"] != self._problem:
            raise refusal("is the checkpoint of another problem")
        self.done, self.results = body["done"], body["results"]
