"""Answering each question in turn or on workers, printing the answers, and the exit status that they come to."""

import inspect
import json
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any
lazy from hashlib import sha256

from exactinduct.cli import options, output
from exactinduct.cli.asking import Asking
from exactinduct.cli.output import Status
from exactinduct.errors import Error
from exactinduct.files import check_writable, write_atomically
from exactinduct.formats.questions import Question
from exactinduct.formats.sources import located
from exactinduct.predictors.history import Recorded
lazy from exactinduct.parallel import ordered_map

# An answer as JSON, so that it can cross to another process and rest in a checkpoint: its "text", its "objects"
# for --json, whether the text must stand "bare", and a verdict's "status" and "certificate".
type Shown = dict[str, Any]


@dataclass(frozen=True)
class Saving:
    """Where the certificate of a verdict goes."""

    certificate: Annotated[
        Path | None, options.option("Save a certificate for `exactinduct recheck`.", "FILE")
    ] = None
    force: options.Force = False


def numbered(path: Path | None, count: int, mark: str) -> list[Path]:
    """A file for each of some questions, if a `path` is given. Those of several are FILE-1.json, and so on."""
    if path is None or count == 1:
        return [path] if path else []
    check_writable(path, overwrite=True)
    return [path.with_stem(f"{path.stem}{mark}{at + 1}") for at in range(count)]


def decide(verb: Callable[..., Any], asked: list[Question], asking: Asking, saving: Saving) -> Status:
    """Print the verdict of each claim, and save its certificate."""
    paths = numbered(saving.certificate, len(asked), "-")
    options.check_outputs(*paths, checkpoints=[asking.workers.checkpoint], force=saving.force)

    def save(at: int, shown: Shown) -> None:
        if paths and "certificate" in shown:
            write_atomically(paths[at], json.dumps(shown["certificate"]) + "\n", overwrite=saving.force)
        elif paths:
            output.note(f"{paths[at]} was not written. {shown['uncertified']}")

    return run(asked, partial(_verdict, bool(paths)), asking, verb=verb, after=save)


def _verdict(certify: bool, question: Question, verdict: Any) -> Shown:
    shown = {"status": verdict.status, "text": str(verdict), "objects": [verdict.as_dict()]}
    try:
        return shown | ({"certificate": verdict.certificate()} if certify else {})
    except Error as error:
        return shown | {"uncertified": str(error)}


class _Interrupted(Exception):
    """Carries the answer so far past the checkpoint, which must not keep it."""


_interrupted = threading.Event()


@contextmanager
def _noticing_interrupts() -> Iterator[None]:
    """A verb answers Ctrl-C with a verdict. This remembers it, so that the next question is not started."""

    def notice(*_: object) -> None:
        _interrupted.set()
        raise KeyboardInterrupt

    _interrupted.clear()
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, notice))
        yield


def _answer(verb: Any, show: Callable[[Question, Any], Shown], watched: bool, question: Question) -> Shown:
    with ExitStack() as stack:
        if question.place:
            stack.enter_context(located(question.place))
        extra = {}
        if watched and (verb is None or "progress" in inspect.signature(verb).parameters):
            extra["progress"] = stack.enter_context(output.progress(question.name or "lengths"))
        answer = question.answer(verb, **extra)
        shown = show(question, answer)
        if question.expect is not None and shown.get("status") != "undecided":
            shown["expected"] = question.is_expected(answer)
    if _interrupted.is_set():
        raise _Interrupted(shown)
    return dict(json.loads(json.dumps(shown)))


def _identity(value: Any) -> Any:
    """A JSON value that differs whenever the answer could."""
    if isinstance(value, Recorded):
        alphabet = list(value.alphabet) if value.alphabet.finite else repr(value.alphabet)
        return [alphabet, sha256(value.symbols.tobytes()).hexdigest()]
    if isinstance(value, partial):
        return _identity([value.func, value.args, value.keywords])
    if isinstance(value, Mapping):
        return [[str(key), _identity(item)] for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [*map(_identity, value)]
    return value.__qualname__ if inspect.isfunction(value) else repr(value)


def run(
    asked: list[Question],
    show: Callable[[Question, Any], Shown],
    asking: Asking,
    *,
    verb: Callable[..., Any] | None = None,
    after: Callable[[int, Shown], None] = lambda at, shown: None,
    quiet: bool = False,
) -> Status:
    """Answer each question and print it, in order. One with an `expect` succeeds by meeting it."""
    where = {key: value for key, value in vars(asking.workers).items() if value is not None}
    as_json, watched = asking.as_json, where.keys() <= {"checkpoint"} or len(asked) == 1
    work = partial(_answer, verb, show, watched)
    results: list[Shown] = []

    def take(shown: Shown) -> None:
        try:
            if as_json or not quiet:
                _print(asked[len(results)], shown, as_json, first=not results)
        finally:  # a closed pipe must not lose a file that was asked for
            after(len(results), shown)
        results.append(shown)

    with ExitStack() as stack:
        stack.enter_context(_noticing_interrupts())
        answers: Iterator[Shown] = map(work, asked)
        if where:
            problem = _identity([verb, show, *map(vars, asked)]) if "checkpoint" in where else None
            progress = None if watched else stack.enter_context(output.progress("questions"))
            mapped = ordered_map(work, asked, problem=problem, progress=progress, **where)
            answers = stack.enter_context(closing(mapped))
        try:
            for shown in answers:
                take(shown)
        except _Interrupted as stop:
            take(stop.args[0])
        except KeyboardInterrupt:
            if not results:
                raise
    outcomes = [_outcome(shown) for shown in results] + ["undecided"] * (len(asked) - len(results))
    if len(results) < len(asked):
        output.note(f"Interrupted, with {len(asked) - len(results)} of {len(asked)} not answered.")
    elif len(asked) > 1 and asked[0].kind == "claim" and not as_json:
        output.say(f"\n{_summary(results)}")
    return Status.of(*outcomes)


def _outcome(shown: Shown) -> str:
    if "expected" in shown:
        return "holds" if shown["expected"] else "refuted"
    return str(shown.get("status", "holds"))


def _print(question: Question, shown: Shown, as_json: bool, *, first: bool) -> None:
    if as_json:
        labels: dict[str, Any] = {"name": question.name, "source": question.source, "expect": question.expect}
        labels = labels | {"as_expected": shown.get("expected")} if question.place else {}
        for item in shown["objects"]:
            output.json_line(labels | item)
        return
    lines = [""] * (not first) + [f"== {question.name}"] * bool(question.name) + [shown["text"]]
    if question.source:
        lines.append(f"  source   {question.source}")
    if "expected" in shown:
        lines.append(f"  expected {question.expect}" + ("" if shown["expected"] else ", which it is NOT"))
    output.say(shown["text"] if shown.get("bare") else "\n".join(lines))


def _summary(results: list[Shown]) -> str:
    statuses = [shown["status"] for shown in results]
    counts = {status: statuses.count(status) for status in ("holds", "refuted", "undecided")}
    text = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
    text = text if counts["holds"] == 1 else text.replace("holds", "hold")
    surprises = sum(shown.get("expected") is False for shown in results)
    if surprises:
        text += f"; {surprises} NOT as expected"
    elif counts["refuted"] and all(_outcome(shown) == "holds" for shown in results):
        text += "; all as expected"
    return f"{len(results)} claims: {text}"
