"""Who opposes: the games, their referee, and the searches for the worst run.

Claim files know every name exported here.
"""

from adversaries.games.experts import Experts
from adversaries.games.online import Online

__all__ = ["Experts", "Online"]
