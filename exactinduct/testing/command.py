"""A program in another language as the function under test: one line in, one line out."""

import contextlib
import os
import queue
import subprocess
import threading
from collections.abc import Sequence
from typing import IO, Any, Self

from exactinduct.errors import InvalidInput, brief
from exactinduct.testing.comparison import Unusable

_LINE_BYTES = 2**28


class Command:
    """Writes each sequence as a line to a program's standard input, and reads numbers from the line it answers.

    A string is written as it is, and a list parted by spaces. The program is started once, without a shell,
    and again after a crash. Use it in a `with` block.
    """

    def __init__(self, arguments: Sequence[str | os.PathLike[str]], *, timeout: float = 10) -> None:
        if isinstance(arguments, str) or not isinstance(arguments, Sequence) or not arguments:
            raise InvalidInput(
                f'The command {brief(arguments)} must be a list, such as ["./ctw", "--depth=1"].'
            )
        if not isinstance(timeout, int | float) or not 0 < timeout < 10**6:
            raise InvalidInput(
                f"timeout={brief(timeout)} must be a positive number of seconds, under a million."
            )
        self.arguments, self.timeout = [os.fspath(word) for word in arguments], timeout
        self.__name__ = brief(" ".join(self.arguments))
        self._process: subprocess.Popen[bytes] | None = None
        self._answered = self._answered_here = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, patience: float = 1) -> int | None:
        """End the program, and give its exit status."""
        if (process := self._process) is None:
            return None
        self._process = None
        self._questions.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(patience)
        process.kill()
        return process.wait()

    def _start(self) -> None:
        try:
            process = subprocess.Popen(self.arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise Unusable(f"Cannot run {self.__name__}: {error.strerror}. Check its path.") from None
        self._process, self._answered_here = process, False
        self._questions: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        pipes = process.stdin, process.stdout, self._questions, self._answers
        threading.Thread(target=_relay, args=pipes, daemon=True).start()

    def __call__(self, sequence: Any) -> list[float]:
        text = isinstance(sequence, str)
        line = sequence if text else " ".join(map(str, sequence))
        if set(line) & set("\r\n") or (not text and len(line.split()) != len(sequence)):
            raise Unusable(
                f'{brief(sequence)} cannot be written as one line. Use takes="list", or --integers.'
            )
        if self._process is None:
            self._start()
        self._questions.put(f"{line}\n".encode())
        try:
            answer = self._answers.get(timeout=self.timeout)
        except queue.Empty:
            self.close(patience=0)
            raise self._silent(TimeoutError, f"gave no answer in {self.timeout:g} seconds") from None
        if not answer:
            status, again = self.close(), self._answered_here
            if again and status == 0:  # it answers one line a run
                return self(sequence)
            raise self._silent(ChildProcessError, f"ended with the status {status}, and gave no answer")
        self._answered = self._answered_here = True
        try:
            return list(map(_number, answer.decode().replace(",", " ").split()))
        except ValueError:
            raise Unusable(
                f"{self.__name__} answered {brief(answer)} to {brief(line)}. It must write numbers alone, and "
                "anything else to standard error."
            ) from None

    def _silent(self, kind: type[Exception], what: str) -> Exception:
        """A refutation if the program has shown that it speaks lines, and otherwise an error."""
        if self._answered:
            return kind(f"The program {what}.")
        return Unusable(f"{self.__name__} {what}. It must answer each line with one line, and flush it.")


def _relay(
    into: IO[bytes],
    out_of: IO[bytes],
    questions: queue.SimpleQueue[bytes | None],
    answers: queue.SimpleQueue[bytes],
) -> None:
    """Talk in a thread, since a pipe can block without end in either direction."""
    with contextlib.suppress(OSError), out_of, into:
        while question := questions.get():
            into.write(question)
            into.flush()
            answers.put(out_of.readline(_LINE_BYTES))
    answers.put(b"")


def _number(word: str) -> float:
    return float.fromhex(word) if "x" in word.lower() else float(word.partition("(")[0])  # as in "-nan(ind)"
