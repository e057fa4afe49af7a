"""A row of the ledger restates one result and yields its checks. Its status follows from how they come out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from inspect import getdoc

from proofs_checks.checks import Check, Strength

TRUE, REPAIRED, FALSE = "true as printed", "true after repair", "false as printed"
type Checks = Iterator[Check]


@dataclass(frozen=True)
class Row:
    """`expected` is never shown as a status: a run that finds another one has failed."""

    label: str
    expected: str
    checks: Callable[[], Checks]
    repair: str = ""
    witness: str = ""  # the counterexample that the checks run, where it takes some words
    note: str = ""
    slip: str = ""  # what may be a fault of the transcription that we read, and not of the paper

    @property
    def statement(self) -> str:
        """The result in our words."""
        return " ".join((getdoc(self.checks) or "").split())

    def run(self) -> Result:
        """Run the checks. An error, such as an undecided verdict, fails this row and spares the others."""
        try:
            return Result(self, tuple(self.checks()))
        except Exception as error:
            return Result(self, (), f"{type(error).__name__}: {error}")


def row(label: str, expected: str = TRUE, **remarks: str) -> Callable[[Callable[[], Checks]], Row]:
    """Make a row of a generator of checks. Its docstring is the statement."""
    return lambda checks: Row(label, expected, checks, **remarks)


@dataclass(frozen=True)
class Result:
    """A row that has run."""

    row: Row
    checks: tuple[Check, ...]
    error: str = ""

    def _of(self, *roles: str) -> list[Check]:
        return [check for check in self.checks if check.role in roles]

    @property
    def status(self) -> str:
        """True if no check of the printed statement fails; otherwise as its repair fares."""
        if all(check.holds for check in self._of("printed")):
            return TRUE
        repairs = self._of("repaired")
        return REPAIRED if self.row.repair and repairs and all(check.holds for check in repairs) else FALSE

    @property
    def evidence(self) -> str:
        """A true statement is as sure as its weakest check, and a false one as its best refutation."""
        checks = [c for c in self._of("printed", "repaired") if c.holds == (self.status != FALSE)]
        return weight((max if self.status == FALSE else min)(checks, key=lambda check: check.strength))

    @property
    def faults(self) -> list[str]:
        """Why the row cannot be trusted. There is nothing in a clean run."""
        if self.error or not self._of("printed"):
            return [self.error or "Nothing checks the printed statement."]
        faults = [f"A broken variant passes: {c.text}" for c in self._of("broken") if c.holds]
        faults += [f"This fails: {c.text}" for c in self._of("also", "repaired") if not c.holds]
        if self.status != self.row.expected:
            faults.append(f"It comes out {self.status}, and should be {self.row.expected}.")
        if self.status == TRUE and not self._of("broken"):
            faults.append("No broken variant shows that its checks can fail.")
        return faults


def weight(check: Check) -> str:
    """How much one check shows, in words."""
    if check.strength == Strength.ILLUSTRATED:
        return "illustrated only"
    if not check.holds:
        return "proved by counterexample"
    if check.strength == Strength.EXHAUSTIVE:
        return f"exhaustive to {check.size}"
    return "property-tested" if check.strength == Strength.TESTED else "proved for all cases"
