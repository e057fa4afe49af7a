"""Exact reasoning about sequence prediction: state a claim, and get a proof or its smallest counterexample.

The public names are those in the `__all__` of each part.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any

from exactinduct import limits as limits
from exactinduct.errors import Error as Error
from exactinduct.errors import InexactInput as InexactInput
from exactinduct.errors import InvalidInput as InvalidInput
from exactinduct.errors import TooLarge as TooLarge
from exactinduct.errors import Undecided as Undecided
from exactinduct.errors import Undefined as Undefined
from exactinduct.errors import did_you_mean as _did_you_mean
from exactinduct.exact.rational import from_float as from_float
from exactinduct.exact.real import Real as Real
from exactinduct.exact.real import exp as exp
from exactinduct.exact.real import inf as inf
from exactinduct.exact.real import ln as ln
from exactinduct.exact.real import log2 as log2
from exactinduct.exact.real import pi as pi
from exactinduct.exact.real import sqrt as sqrt
from exactinduct.predictors import *  # noqa: F403
from exactinduct.predictors.registry import plugin as _plugin

# These parts load on first use, so that a small run starts quickly.
_LATER = ("formats", "verification", "verification.proofs", "verification.hunting", "learning", "coding")
for _part in ("verification", "learning", "solomonoff"):
    _plugin(f"{__name__}.{_part}")

if TYPE_CHECKING:
    from exactinduct.coding import *  # noqa: F403
    from exactinduct.formats import *  # noqa: F403
    from exactinduct.learning import *  # noqa: F403
    from exactinduct.verification import *  # noqa: F403
    from exactinduct.verification.hunting import *  # noqa: F403
    from exactinduct.verification.proofs import *  # noqa: F403
else:

    def _public() -> list[str]:
        later = (name for part in _LATER for name in import_module(f"{__name__}.{part}").__all__)
        ours = (
            name
            for name, value in list(globals().items())
            if name[0] != "_" and not isinstance(value, ModuleType)
        )
        return sorted(
            {*ours, *later, "limits"} - {"Any", "ModuleType", "TYPE_CHECKING", "find_spec", "import_module"}
        )

    def __getattr__(name: str) -> Any:
        if name == "__all__":
            return _public()
        if not name.startswith("_"):
            if name.isidentifier() and find_spec(f"{__name__}.{name}"):
                return import_module(f"{__name__}.{name}")
            for part in _LATER:
                if name in (module := import_module(f"{__name__}.{part}")).__all__:
                    return globals().setdefault(name, getattr(module, name))
        hint = "" if name.startswith("_") else _did_you_mean(name, __dir__())
        raise AttributeError(f"exactinduct has no {name!r}.{hint}")

    def __dir__() -> list[str]:
        return sorted([*_public(), "plots", "solomonoff", "strategies", "testing"])
