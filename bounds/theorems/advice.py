"""Loss bounds against n experts whose advice and outcomes lie in [0, 1]."""

from sympy import Eq, Rational, exp, sqrt, symbols

from bounds.theorems.experts import EQUAL_WEIGHTS
from bounds.theorems.symbols import best_loss, beta, ln, loss, n, regret
from bounds.theorems.theorem import Theorem

T, segments, loss_power = symbols("T segments loss_power")

_ONE_EXPERT = (n >= 1, Eq(segments, 1))
_HEDGE = loss <= (ln(n) + best_loss * ln(1 / beta)) / (1 - beta)
_WEIGHS_THE_LOSS = {
    **EQUAL_WEIGHTS,
    "an update in every round": 'learner_update == "always"',
    "a learner that weighs its experts by the game's loss": "learner_loss == game_loss",
}
_RANDOMISED = {
    **_WEIGHS_THE_LOSS,
    "the expected loss, and not that of one draw: give the learner a method predict_distribution": (
        "loss_is_expected == 1"
    ),
}

HEDGE = Theorem(
    name="hedge",
    about="The expected loss of Hedge, and so of randomised Weighted Majority",
    relation=_HEDGE,
    conditions=(*_ONE_EXPERT, beta > 0, beta < 1),
    games=("Advice", "Experts"),
    premises=_RANDOMISED,
    credit="Littlestone and Warmuth (1994); Freund and Schapire (1997)",
    tunable=(beta,),
    defaults={segments: 1},
)

HEDGE_TUNED = Theorem(
    name="hedge-tuned",
    about="Hedge tuned for T rounds",
    relation=regret <= sqrt(T * ln(n) / 2),
    conditions=(n >= 2, Eq(segments, 1)),
    games=("Advice", "Experts"),
    premises={
        **_RANDOMISED,
        "at most T rounds": "game_rounds <= T",
        "beta = exp(-sqrt(8 ln(n)/T))": "|learner_beta - exp(-sqrt(8 ln(n)/T))| <= 1e-12",
    },
    credit="Cesa-Bianchi, Freund, Haussler, Helmbold, Schapire and Warmuth (1997)",
    defaults={segments: 1},
)

ABSOLUTE_LOSS = Theorem(
    name="absolute-loss",
    about="The weighted average under absolute loss",
    relation=_HEDGE,
    conditions=(*_ONE_EXPERT, Eq(loss_power, 1), beta > 0, beta < 1),
    games=("Advice",),
    premises=_WEIGHS_THE_LOSS,
    credit="Littlestone and Warmuth (1994)",
    tunable=(beta,),
    defaults={segments: 1, loss_power: 1},
)

SQUARE_LOSS_AVERAGE = Theorem(
    name="square-loss-average",
    about="The weighted average under square loss, at the rate ln(1/beta)",
    relation=regret <= ln(n) / ln(1 / beta),
    conditions=(*_ONE_EXPERT, Eq(loss_power, 2), beta >= exp(Rational(-1, 2)), beta < 1),
    games=("Advice",),
    premises=_WEIGHS_THE_LOSS,
    credit="Kivinen and Warmuth (1999)",
    tunable=(beta,),
    defaults={segments: 1, loss_power: 2},
)

SQUARE_LOSS = Theorem(
    name="square-loss",
    about="The aggregating algorithm under square loss",
    relation=regret <= ln(n) / 2,
    conditions=(*_ONE_EXPERT, Eq(loss_power, 2)),
    games=("Advice",),
    premises=_WEIGHS_THE_LOSS,
    credit="Vovk (1990)",
    defaults={segments: 1, loss_power: 2},
)
