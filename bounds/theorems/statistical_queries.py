"""Statistical queries SQ(query, mu, theta), and the samples that simulate them.

A simulation's bound makes every answer legal with chance 1 - delta. It is a bound on `samples` for
a learner whose error is at most eps whenever its answers are legal. Q counts the queries that it
may ask, and d is their VC dimension.
"""

from functools import partial

from sympy import Eq, Max, Min, Rational, ceiling, symbols

from bounds.theorems.pac import NOISE, PAC
from bounds.theorems.symbols import O, delta, eps, eta, ln, n, samples, theta, worst
from bounds.theorems.theorem import Theorem

Q, d, r, mu, tau, error, queries = symbols("Q d r mu tau error queries")

_QUERY = (mu > 0, mu < 1, theta > 0, theta <= 1)
_ANY = (delta > 0, delta < 1, *_QUERY)
_MONOMIALS = (*PAC, n >= 1, Eq(mu, Rational(1, 2)), Eq(theta, eps / (2 * n)))
_ENOUGH = "an error of at most eps from legal answers, and a Q or d that covers the queries"
_KNOWN_RATE = {
    "a simulation that is told the true noise rate": "learner_noise == game_noise",
    "a simulation that does not guess the noise rate": "learner_guesses == 0",
}
_simulation = partial(Theorem, games=("Sample",), premises=_KNOWN_RATE)
_ASLAM_DECATUR = "Aslam and Decatur (1995)"
_BERNSTEIN = f"{_ASLAM_DECATUR}; constants by Bernstein's inequality"
_VAPNIK = f"{_ASLAM_DECATUR}; constants by Vapnik and Chervonenkis's relative deviation bounds"

# An estimate within mu max(p, floor) of p gives a legal answer.
_floor = theta * (1 - mu) / (1 + mu)
_range = (1 - eta) / (1 - 2 * eta)
_variance = eta * (1 - eta) / (1 - 2 * eta) ** 2
_per_query = 2 * ((1 + _range * mu / 3) / _floor + _variance / _floor**2) / mu**2

SQ_MONOMIALS = Theorem(
    name="sq-monomials",
    about="The monomial learner against any legal oracle; theta = eps/(2n) gives error below eps",
    relation=error < Max(n, 2) * theta,
    conditions=(n >= 1, *_QUERY),
    games=("StatisticalOracle",),
    classes="Monomials(n)",
    credit=f"Kearns (1993); {_ASLAM_DECATUR}",
)

SQ_SIMULATION = _simulation(
    name="sq-simulation",
    about="Simulating Q queries from clean examples",
    relation=samples <= _per_query.subs(eta, 0) * ln(2 * Q / delta),
    conditions=(*_ANY, Q >= 1, eta <= 0),
    unchecked=_ENOUGH,
    credit=_BERNSTEIN,
)

SQ_SIMULATION_NOISY = _simulation(
    name="sq-simulation-noisy",
    about="Simulating Q queries at a known noise rate eta",
    relation=samples <= _per_query * ln(2 * Q / delta),
    conditions=(*_ANY, Q >= 1, *NOISE),
    unchecked=_ENOUGH,
    credit=_BERNSTEIN,
)

SQ_SIMULATION_MONOMIALS = _simulation(
    name="sq-simulation-monomials",
    about="The monomial learner at a known noise rate eta; at eta = 0, 56 (n/eps) ln(4n/delta)",
    relation=samples
    <= ((48 + 8 * _range) * n / eps + 288 * _variance * n**2 / eps**2) * ln(4 * n / delta),
    conditions=(*_MONOMIALS, *NOISE),
    classes="Monomials(n)",
    credit=_BERNSTEIN,
)

# The learner is run for each guess at the rate, and a fifth of the sample picks among its outputs.
_guesses = ceiling(eta / ((1 - 2 * eta) * mu * _floor)) + 1
_choosing = 8 * ln(4 * _guesses / delta) / (eps**2 * (1 - 2 * eta) ** 2)
SQ_SIMULATION_UNKNOWN_RATE = Theorem(
    name="sq-simulation-unknown-rate",
    about="Q queries at an unknown rate of at most eta, for a learner that reaches error eps/2",
    relation=samples <= 5 * ceiling(Max(_per_query * ln(4 * Q / delta), _choosing)),
    conditions=(*PAC, *_QUERY, Q >= 1, *NOISE),
    unchecked="an error of at most eps/2 from legal answers, and a Q that covers the queries",
    games=("Sample",),
    premises={"guesses that reach the noise rate": "learner_noise_at_most == eta"},
    credit=f"Kearns (1993); {_BERNSTEIN}",
)

# With chance 1 - 8 (2em/d)^d exp(-a m/4), no frequency and its probability differ by more than
# sqrt(a) times the root of the larger. Since ln(x) <= cx - ln(c) - 1 for any c > 0, that chance is
# 1 - delta once m >= (8/a) (d ln(16/a) + ln(8/delta)).
_clean = mu**2 * _floor / (1 + mu)
SQ_SIMULATION_VC = _simulation(
    name="sq-simulation-vc",
    about="Simulating an infinite class of queries from clean examples",
    relation=samples <= 8 * (d * ln(16 / _clean) + ln(8 / delta)) / _clean,
    conditions=(*_ANY, d >= 1, eta <= 0),
    unchecked=_ENOUGH,
    credit=_VAPNIK,
)

# The query's frequency, as is and with labels flipped, must be within mu floor (1 - 2 eta).
_noisy = (mu * _floor * (1 - 2 * eta)) ** 2
SQ_SIMULATION_VC_NOISY = _simulation(
    name="sq-simulation-vc-noisy",
    about="Simulating an infinite class of queries at a known noise rate eta",
    relation=samples <= 8 * (d * ln(16 / _noisy) + ln(16 / delta)) / _noisy,
    conditions=(*_ANY, d >= 1, *NOISE),
    unchecked=_ENOUGH,
    credit=_VAPNIK,
)

SQ_ORDER = _simulation(
    name="sq-order",
    about="The order of the sample that simulates Q queries from clean examples",
    relation=samples <= O(ln(Q / delta) / (mu**2 * theta)),
    conditions=(*_ANY, Q >= 1, eta <= 0),
    credit=_ASLAM_DECATUR,
)

SQ_ORDER_VC = _simulation(
    name="sq-order-vc",
    about="The order of the sample for an infinite class of queries, from clean examples",
    relation=samples <= O((d * ln(1 / (mu * theta)) + ln(1 / delta)) / (mu**2 * theta)),
    conditions=(*_ANY, d >= 1, eta <= 0),
    credit=_ASLAM_DECATUR,
)

_SHARE = "r is theta over the chance that a query's value depends on the label"
_noisy_order = mu**2 * theta * Min(r, 1) * (1 - 2 * eta) ** 2
SQ_ORDER_NOISY = _simulation(
    name="sq-order-noisy",
    about=f"The order of the sample for Q queries under noise; {_SHARE}",
    relation=samples <= O(ln(Q / delta) / _noisy_order),
    conditions=(*_ANY, Q >= 1, r >= theta, *NOISE),
    credit=_ASLAM_DECATUR,
)

SQ_ORDER_VC_NOISY = _simulation(
    name="sq-order-vc-noisy",
    about=f"The order, up to logarithms, for infinitely many queries under noise; {_SHARE}",
    relation=samples <= O((d + ln(1 / delta)) / _noisy_order),
    conditions=(*_ANY, d >= 1, r >= theta, *NOISE),
    credit=_ASLAM_DECATUR,
)

PARITY_QUERIES = Theorem(
    name="parity-queries",
    about="Queries of additive tolerance tau needed for error below 1/4 on uniform parities",
    relation=worst(queries) > 4 * tau**2 * (2**n - 2),
    unchecked="a learner that always reaches an error below 1/4, and tau <= mu theta",
    conditions=(n >= 2, tau > 0, tau < Rational(1, 2)),
    games=("StatisticalOracle",),
    premises={"the class of all parities": "game_C == Parities(n)"},
    credit="Kearns (1993); Blum, Furst, Jackson, Kearns, Mansour and Rudich (1994)",
)
