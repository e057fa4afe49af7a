"""Learning from countably many experts, and telling sources apart."""

from exactinduct.claims import alpha
from exactinduct.learning.collections import DeterministicRules, RationalChains, RationalCoins
from exactinduct.learning.computable import Computable
from exactinduct.learning.countable import Countable
from exactinduct.learning.cylinders import cylinder
from exactinduct.learning.derived import Derived, distance
from exactinduct.learning.distinction import Distinction, distinguish
from exactinduct.learning.frequencies import ever_strays, strays
from exactinduct.learning.identification import Identification, identify
from exactinduct.learning.merging import Merger, should_merge
from exactinduct.learning.naturals import Geometric, OnNaturals
from exactinduct.learning.priors import Prior
from exactinduct.learning.sample_sizes import SampleSize, sample_size

__all__ = [
    "Computable",
    "Countable",
    "Derived",
    "DeterministicRules",
    "Distinction",
    "Geometric",
    "Identification",
    "Merger",
    "OnNaturals",
    "Prior",
    "RationalChains",
    "RationalCoins",
    "SampleSize",
    "alpha",
    "cylinder",
    "distance",
    "distinguish",
    "ever_strays",
    "identify",
    "sample_size",
    "should_merge",
    "strays",
]
