"""Who opposes: the games, their referee, and the searches for the worst run.

Claim files know every name exported here.
"""

from adversaries.chance.setting import IndependentBits
from adversaries.games.experts import Experts
from adversaries.games.online import Online
from adversaries.games.oracle import StatisticalOracle
from adversaries.games.sample import Sample

__all__ = ["Experts", "IndependentBits", "Online", "Sample", "StatisticalOracle"]
