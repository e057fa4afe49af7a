"""What an audit found."""

from dataclasses import dataclass, field
from typing import Any

from exactinduct.errors import InvalidInput
from exactinduct.exact import Real
from exactinduct.predictors.alphabet import abbreviated
from exactinduct.predictors.figures import decimal
from exactinduct.verification.verdict import Verdict


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Audit(Verdict):
    """The verdict of `audit`. The fields here are set on a refutation, but for `calls`."""

    calls: int  # how many sequences were compared
    fault: str | None = None  # the likely kind
    got: Any = None
    exact: Real | None = None
    error: Real | None = None  # |got - exact|, or None if that is no number
    position: int | None = None  # for rows: the wrong entry is that of `symbol`, after this many symbols
    symbol: str | None = None
    exception: Exception | None = None
    first_length: int | None = None  # of the failing sequence as it was first found, before shrinking
    first_error: Real | None = None
    example: str | None = field(default=None, metadata={"json": False})  # the witness as Python, to paste

    def certificate(self) -> dict[str, Any]:
        raise InvalidInput(
            "An audit rests on a run of your code, so it has no certificate. Keep its witness."
        )

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"got": None if self.got is None else str(self.got)}

    def headline(self) -> str:
        shrunk = " (the smallest found)" * (self.status == "refuted" and not self.minimal)
        return super().headline() + shrunk

    def lines(self) -> list[tuple[str, str]]:
        claimed, *rest = super().lines()
        lines = [claimed, ("fault", self.fault)] if self.fault else [claimed]
        if self.witness is not None and self.symbol is not None:
            lines.append(("entry", f"{self.symbol!r} after {abbreviated(self.witness[: self.position])}"))
        if self.exception is not None:
            lines.append(("raised", f"{type(self.exception).__name__}: {self.exception}"))
        elif self.fault:
            lines.append(("got", str(self.got)))
        if self.exact is not None:
            written, digits = self.exact.exact(), decimal(self.exact, 17)
            short = written is not None and written != digits and len(written) <= 40
            lines.append(("exact", f"{digits} = {written}" if short else digits))
        if self.error is not None:
            error = decimal(self.error, 3)
            if self.first_error is not None and self.first_error > 2 * self.error:
                error += (
                    f", and {decimal(self.first_error, 3)} on the {self.first_length:,} symbols first found"
                )
            lines.append(("error", error))
        if self.example is not None:
            lines.append(("input", self.example))
        return lines + [line for line in rest if not (self.fault and line[0] == "scope")]
