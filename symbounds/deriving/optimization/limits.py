"""An optimum that is approached at an open end of the range.

Along a path x(s) in the range, the formula is no worse than an envelope G(s) for 0 < s < 1. G is continuous,
and G(0) is the value. So the value is approached, with no need for the kernel to know of limits.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbounds.deriving.optimization.arguments import any_of, by_factoring, thoroughly
from symbounds.deriving.optimization.choices import Argument, Choice, Path, along_path, evidently
from symbounds.deriving.optimization.objective import Objective
from symbounds.deriving.tidying import tidied
from symbounds.kernel.limits import Undecided, seconds_left
from symbounds.kernel.terms import ONE, ZERO, Term, call, fresh_name, num, substitute, subterms, var
from symbounds.search.forms import Form, signed
from symbounds.search.forms import replace as swapped
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.syntax import show, tidy

_SYMPY_SHARE = 0.15  # of the time that is left
_ENVELOPE_SCALES = (1, 4, 16)


def infimum(objective: Objective) -> Choice | None:
    for side in (-1, 1):
        for approach in Approach.towards(objective, side):
            for envelope in approach.envelopes():
                with suppress(*DEAD_ENDS):
                    return approach.proved(envelope)
    return None


def end_in_words(name: str, end: Term | None, side: int) -> str:
    return f"{name} tends to {show(tidy(end)) if end else '-oo' if side > 0 else 'oo'}"


class Approach:
    """A path to one end of the range, which it nears as s falls to 0."""

    def __init__(self, objective: Objective, s: Term, side: int, path: Term) -> None:
        self.objective, self.s, self.side, self.path = objective, s, side, path

    @staticmethod
    def towards(objective: Objective, side: int) -> Iterator[Approach]:
        near, far = objective.end(side), objective.end(-side)
        if near is not None and (
            objective.is_integer or not all(e.is_open for e in objective.ends if e.side == side)
        ):
            return
        s = var(fresh_name("s", objective.problem.variables))
        problem = objective.problem.assuming(*along_path(s))
        extended = replace(objective, problem=problem)
        if near is not None:
            paths = [near + signed(s, side) if far is None else near + (far - near) * s]
        else:
            steps = [call("ln", 1 / s) / rate for rate in _rates(objective)] + [
                1 / s,
                call("exp", 1 / s),
            ]
            paths = [start + signed(step, -side) for step in steps for start in (ZERO, far) if start]
        for path in dict.fromkeys(paths):
            approach = Approach(extended, s, side, tidied(path, problem))
            if extended.seems_feasible(approach.path) and approach.seems_best():
                yield approach

    def seems_best(self) -> bool:
        """Whether the formula is better very near the end than at the samples."""
        objective = self.objective
        near = substitute(objective.at(self.path), {self.s.data: num(1, 10) ** 400})
        return objective.samples.allow(objective.gap(objective.formula, near).term)

    def envelopes(self) -> Iterator[Term]:
        objective, s = self.objective, self.s
        along, context = objective.at(self.path), objective.problem.context
        with suppress(Undecided):
            normal = Form(along, context).term
            swaps = {call("ln", s): call("xlogx", s) / s}
            for envelope in (
                tidied(along, objective.problem),
                normal,
                tidied(swapped(normal, swaps), objective.problem),
            ):
                if objective.seems_defined(substitute(envelope, {s.data: ZERO})):
                    yield envelope
                    return
        for limit in self._limits(along):
            size = tidied(call("abs", substitute(along, {s.data: num(1, 2)}) - limit), objective.problem)
            gains = [
                tidied(call("abs", slope), objective.problem) * s
                for slope in self._limits((along - limit) / s)
            ]
            for gain in [*gains, *[weight * call("sqrt", s) for weight in (ONE, size, size + 1)]]:
                envelopes = [
                    tidy(limit + signed(scale * gain, objective.sense)) for scale in _ENVELOPE_SCALES
                ]
                yield from [e for e in envelopes if objective.seems(objective.gap(e, along).term)][:1]

    def _limits(self, term: Term) -> list[Term]:
        import sympy

        from symbounds.deriving.symbolic import Symbolic

        symbolic = Symbolic(self.objective.problem)
        s = symbolic.symbols[self.s.data]
        return symbolic.terms(
            lambda: [sympy.limit(symbolic.expr(term), s, 0, "+")], _SYMPY_SHARE * seconds_left()
        )

    def proved(self, envelope: Term) -> Choice:
        objective = self.objective
        value = tidied(substitute(envelope, {self.s.data: ZERO}), objective.problem)
        path = Path(self.s, self.path, envelope, objective.end(self.side), self.side)
        *easy, enveloped, never = path.assertions(objective.problem, objective.name, value, objective.sense)
        argument = Argument(objective.problem, objective.sense)
        for relation in easy:
            argument.prove(relation, any_of(evidently, PartialProof.prove))
        argument.prove(enveloped, thoroughly)
        argument.prove(never, any_of(by_factoring, thoroughly))
        return argument.choice({}, value, ONE, path)


def _rates(objective: Objective) -> list[Term]:
    """|c| for each exp(c*x) in the formula, the shortest first."""
    problem, found = objective.problem, []
    for part in subterms(Form(objective.formula, problem.context).term):
        if part.op == "exp" and (line := Form(part.args[0], problem.context).linear(objective.x)):
            found += [signed(line[0], side) for side in [problem.sign(line[0])] if side]
    return sorted(dict.fromkeys(found), key=lambda rate: rate.size)
