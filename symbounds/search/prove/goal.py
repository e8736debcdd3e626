"""A goal that strategies look at, and the moves that they offer."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from symbounds.kernel.limits import Undecided, cached_property
from symbounds.kernel.rules import Proof
from symbounds.kernel.terms import Term, subterms
from symbounds.search.forms import DISCRETE, Form, has, signed
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.subgoals import is_plain
from symbounds.search.regions import Region
from symbounds.search.samples import Samples

# What each adds to a goal's hardness.
_PER_VARIABLE = 3
_PER_FUNCTION = 2.5
_PER_DOUBLED_LENGTH = 2
_POWER_SHARE = 0.6  # a root or a general power counts as this much of a function


def _is_function(part: Term) -> bool:
    if part.op == "pow":
        return part.args[1].op != "num" or part.args[1].data.q > 1
    return part.op not in ("var", "add", "mul", "neg", "inv")


class Move(NamedTuple):
    """One way to go on. A move that is sure to make the goal simpler costs 0."""

    cost: int
    run: Callable[[PartialProof], Proof]


class Hopeless(Exception):
    """A strategy has seen that the goal is false."""


class OverBudget(Exception):
    """A move stopped early, and may succeed with a larger budget."""


class Goal:
    """`term >= 0`, or `> 0` if `strict`, with what strategies ask about it. The term is defined."""

    def __init__(self, state: PartialProof, region: Region) -> None:
        self.state, self.region = state, region
        self.context, self.term, self.strict = state.context, state.goal.term, state.goal.strict
        self.names = sorted(self.term.variables)
        # The hypotheses that do more than compare one variable with a rational.
        self.linked = [fact for fact in state.facts if not is_plain(fact)]
        # The subterms that are not constants.
        self.parts = [
            part for part in subterms(self.term, bodies=False) if part.variables or part.op == "entry"
        ]

    @property
    def samples(self) -> Samples:
        return self.region.samples

    @cached_property
    def real_samples(self) -> Samples:
        """Samples at which integer variables take any real value."""
        return self.state.region(relaxed=True).samples

    def real_signs(self, term: Term) -> set[int]:
        """The signs that the term clearly takes, on every scale, with integers relaxed."""
        region = self.state.region(relaxed=True)
        return {*region.samples.signs(term), *region.far_samples.signs(term)} - {0}

    @cached_property
    def form(self) -> Form:
        return self.state.form(self.term)

    @cached_property
    def is_discrete(self) -> bool:
        return has(self.term, DISCRETE)

    @cached_property
    def is_normal(self) -> bool:
        """Whether the goal is one irreducible polynomial in its atoms, written in normal form."""
        constant, factors = self.form.factors
        return (
            len(factors) == 1
            and factors[0][1] == 1
            and self.term is self.primitive(factors[0][0], constant > 0)
        )

    @cached_property
    def hardness(self) -> float | None:
        """A rough measure, for goals in normal form: variables, distinct functions, and length."""
        try:
            if not self.is_normal:
                return None
        except Undecided:
            return None
        functions = sum(_POWER_SHARE if part.op == "pow" else 1 for part in self.parts if _is_function(part))
        length = math.log2(self.term.size + 10)
        return (
            _PER_VARIABLE * len(self.region.names) + _PER_FUNCTION * functions + _PER_DOUBLED_LENGTH * length
        )

    def primitive(self, factor: Term, positive: bool) -> Term:
        """A factor of the normal form, or its negative, written in normal form."""
        return factor if positive else self.state.form(signed(factor, -1)).term
