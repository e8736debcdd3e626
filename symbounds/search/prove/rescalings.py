"""Positive multiples of a goal whose derivative is simpler than the goal itself."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from flint import fmpq

from symbounds.kernel.derivative import derivative
from symbounds.kernel.limits import Undecided, cached_property
from symbounds.kernel.terms import ONE, Term, mul, subterms, var
from symbounds.search.forms import Form, is_root, is_transcendental, quotient, signed
from symbounds.search.prove.goal import Goal

_MAX_DIVISORS = 5  # tried for one variable, besides 1
_HARDEST = (1000, 0)  # the difficulty of a derivative that has no normal form
_found: WeakKeyDictionary[Goal, dict[str, list[Rescaling]]] = WeakKeyDictionary()


class Rescaling:
    """goal = divisor * term, with divisor > 0."""

    def __init__(self, goal: Goal, name: str, divisor: Term) -> None:
        self.context, self.name, self.divisor = goal.context, name, divisor
        self.term = quotient(goal.form.compact if goal.is_normal else goal.term, divisor)
        self.slope = derivative(self.term, name)[0]
        self.signs = goal.real_samples.signs(self.slope)
        # 1 if the term seems to rise, -1 if it seems to fall, and 0 if neither.
        self.direction = sum(goal.real_signs(self.slope)) if sum(set(self.signs)) else 0

    @cached_property
    def slope_form(self) -> Form:
        return Form(self.slope, self.context)

    @cached_property
    def difficulty(self) -> tuple[int, int]:
        """Of the derivative's hardest factor: the weight of its transcendental parts, then its size."""
        try:
            factors = [factor for factor, power in self.slope_form.factors[1] if power > 0]
            hard = [f for f in factors if not self.context.enclose(f).sign(strict=False)]
            forms = [Form(factor, self.context) for factor in hard]
        except Undecided:
            return _HARDEST
        groups = [
            sum(self._steps(c) for p, c in form.grouped(self._is_hard) if p is not ONE) for form in forms
        ]
        return max(groups, default=0), sum(factor.size for factor in hard)

    def _steps(self, coefficient: Term) -> int:
        """How many derivatives it takes to be rid of a polynomial coefficient."""
        powers = [
            t.args[1].data
            for t in subterms(coefficient)
            if t.op == "pow" and t.args[0] is var(self.name) and t.args[1].op == "num"
        ]
        degree = max(powers, default=fmpq(1 if self.name in coefficient.variables else 0))
        return 2 + int(degree.ceil())

    def _is_hard(self, atom: Term) -> bool:
        return self.name in atom.variables and (
            is_transcendental(atom) or (is_root(atom) and atom.args[1].data.q > 2)
        )


def rescalings(goal: Goal, name: str) -> list[Rescaling]:
    """The goal itself, and its quotients by likely divisors, each with its derivative in the variable."""
    known = _found.setdefault(goal, {})
    if name not in known:
        known[name] = []
        if not any(name in part.variables and part.op in ("abs", "min", "max") for part in goal.parts):
            for divisor in dict.fromkeys([ONE, *_divisors(goal, name)][: _MAX_DIVISORS + 1]):
                try:
                    known[name].append(Rescaling(goal, name, divisor))
                except Undecided:
                    continue
    return known[name]


def _divisors(goal: Goal, name: str) -> list[Term]:
    """Dividing by a logarithm's coefficient, or an exponential's term, lets a derivative remove it."""
    if not goal.is_normal:
        return []
    groups = goal.form.grouped(lambda a: name in a.variables and (is_transcendental(a) or is_root(a)))
    candidates = []
    for product, coefficient in groups if len(groups) > 1 else ():
        factors = product.args if product.op == "mul" else (product,)
        scales = [f for f in factors if f.op == "exp" or (f.op == "pow" and f.args[0].op != "ln")]
        scales = [f for f in scales if not any(t.op in ("atan", "erfc", "sin") for t in subterms(f))]
        candidates += [mul(coefficient, *scales), mul(*scales)]
    found = []
    for candidate in candidates:
        sign = goal.real_samples.sign(candidate)
        if sign and name in candidate.variables and not goal.real_samples.touches(candidate):
            found.append(signed(candidate, sign))
    return list(dict.fromkeys(found))
