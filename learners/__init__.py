"""Who plays: concept classes, learning algorithms, and adapters for other people's code.

Claim files know every name exported here.
"""

from learners.adapters.adapter import Adapter
from learners.batch.fewest_disagreements import FewestDisagreements
from learners.batch.simulation import Simulated
from learners.batch.statistical import SQMonomials, SQParities
from learners.concepts.boolean import Disjunctions, IndependentRivals, Monomials, Parities
from learners.concepts.dimensions import ldim, vc
from learners.concepts.families import EveryClass
from learners.concepts.line import Intervals, Singletons, Thresholds
from learners.concepts.own import Concepts
from learners.concepts.tables import AllFunctions, Table
from learners.online.find_s import FindS
from learners.online.parity import GaussianElimination
from learners.online.version_space import SOA, Consistent, Halving
from learners.online.weighted_majority import WeightedMajority
from learners.online.winnow import Winnow, Winnow2
from learners.voting import WeightedVote

__all__ = [
    "SOA",
    "Adapter",
    "AllFunctions",
    "Concepts",
    "Consistent",
    "Disjunctions",
    "EveryClass",
    "FewestDisagreements",
    "FindS",
    "GaussianElimination",
    "Halving",
    "IndependentRivals",
    "Intervals",
    "Monomials",
    "Parities",
    "SQMonomials",
    "SQParities",
    "Simulated",
    "Singletons",
    "Table",
    "Thresholds",
    "WeightedMajority",
    "WeightedVote",
    "Winnow",
    "Winnow2",
    "ldim",
    "vc",
]
