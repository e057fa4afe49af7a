"""Alphabets, the two forms of a predictor, the families, mixtures and `score`."""

import typing

from exactinduct.predictors.alphabet import Alphabet as Alphabet
from exactinduct.predictors.base import Predictor as Predictor
from exactinduct.predictors.best import Best as Best
from exactinduct.predictors.chains import IID as IID
from exactinduct.predictors.chains import Bernoulli as Bernoulli
from exactinduct.predictors.chains import Chain as Chain
from exactinduct.predictors.chains import Markov as Markov
from exactinduct.predictors.chains import Uniform as Uniform
from exactinduct.predictors.consensus import Consensus as Consensus
from exactinduct.predictors.ctw import CTW as CTW
from exactinduct.predictors.estimators import KT as KT
from exactinduct.predictors.estimators import Dirichlet as Dirichlet
from exactinduct.predictors.estimators import Laplace as Laplace
from exactinduct.predictors.fixed_share import FixedShare as FixedShare
from exactinduct.predictors.functions import Dependent as Dependent
from exactinduct.predictors.functions import Oblivious as Oblivious
from exactinduct.predictors.functions import Stateful as Stateful
from exactinduct.predictors.hidden import HiddenMarkov as HiddenMarkov
from exactinduct.predictors.hindsight import MaxLikelihood as MaxLikelihood
from exactinduct.predictors.lz78 import LZ78 as LZ78
from exactinduct.predictors.mdl import MDL as MDL
from exactinduct.predictors.nml import NML as NML
from exactinduct.predictors.ptw import PTW as PTW
from exactinduct.predictors.pushdown import Pushdown as Pushdown
from exactinduct.predictors.scoring import Score as Score
from exactinduct.predictors.scoring import score as score

if not typing.TYPE_CHECKING:  # so that a family takes one line here
    __all__ = [name for name, value in globals().items() if callable(value)]
