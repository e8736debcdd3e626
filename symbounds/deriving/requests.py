"""A derivation that a claims file asks for, and how an answer from an earlier run is checked again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from symbounds.deriving.obligations import is_satisfiable, statement_of
from symbounds.deriving.problem import Problem
from symbounds.deriving.results import Derivation
from symbounds.errors import InputError
from symbounds.kernel.rules import require
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import ONE, ZERO, Term, var
from symbounds.proving.verdicts import Verdict
from symbounds.syntax import as_term, show

_REPLAYED = "The kernel accepted the proof that an earlier run had kept."


class _Said(NamedTuple):
    """A result, and what it says: that the conclusions follow from the problem's hypotheses and these."""

    result: Derivation
    conclusions: list[Relation]
    given: tuple[Relation, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Request:
    kind: str  # "optimize", "invert" or "rate"
    shape: Statement  # the hypotheses, and `formula <= target`, which holds the parts and is not claimed
    names: tuple[str, ...]
    maximize: bool = False
    elementary: bool = False
    to: str = "oo"

    @property
    def problem(self) -> Problem:
        formula, _, target = self.shape.conclusions[0]
        given, integers = self.shape.given, self.shape.integers
        return Problem(formula, self.names, given, integers, target if self.kind == "invert" else None)

    def answered(self, timeout: float) -> Derivation:
        """A problem that turns out to have no answer is unknown, with the reason."""
        from symbounds.deriving.derive import derived, method_of

        method = method_of(self.kind, maximize=self.maximize, elementary=self.elementary, to=self.to)
        try:
            result = derived(method, self.problem, timeout)
        except InputError as error:
            result = method.unknown(self.problem, str(error))
        return replace(result, _problem=self.problem)  # without the samples, which do not pickle

    def recalled(self, answer: Mapping[str, Any], verdict: Verdict) -> Derivation:
        """The result with this answer. Raises Rejected unless the verdict proves all that it says."""
        statement = verdict._statement
        assert statement is not None
        require(verdict.status == "proved" and not verdict.assumes and not statement.laws, "it is no proof")
        require(is_satisfiable(verdict), "its hypotheses may contradict each other")
        readers = {"optimize": self._optimum, "invert": self._inverse, "rate": self._rate}
        said = readers[self.kind](answer, verdict)
        require(
            {*statement.given} <= {*self.shape.given, *said.given}
            and statement.integers <= self.shape.integers
            and {*said.conclusions} <= {*statement.conclusions},
            "it proves something else",
        )
        return said.result

    def _term(self, text: str) -> Term:
        term = as_term(text)
        require(term.variables <= {*self.problem.parameters}, "the answer has a variable that it may not")
        return term

    def _common(self, answer: Mapping[str, Any], verdict: Verdict, term: Term) -> dict[str, Any]:
        said = {"status": answer["status"], "reason": " ".join([_REPLAYED, *verdict.notes])}
        return {**said, "verdict": verdict, "_problem": self.problem, "_term": term}

    def _optimum(self, answer: Mapping[str, Any], verdict: Verdict) -> _Said:
        """An infimum is derived again."""
        from symbounds.deriving.optimization import Optimum
        from symbounds.deriving.optimization.objective import GREATEST, LEAST, assertions

        problem, sense = self.problem, GREATEST if self.maximize else LEAST
        point, value = (
            {name: self._term(answer["at"][name]) for name in self.names},
            self._term(answer["value"]),
        )
        factor = answer["factor"] and as_term(answer["factor"])
        status = "achieved" if factor is None else "optimal" if factor is ONE else "near-optimal"
        require(answer["status"] == status and not (factor and factor.variables), "the factor does not fit")
        said = assertions(problem, point, value, factor, sense)
        at = {name: show(term) for name, term in point.items()}
        texts: dict[str, Any] = {"at": at, "value": show(value), "factor": factor and show(factor)}
        return _Said(Optimum(**self._common(answer, verdict, value), **texts, _point=point), said)

    def _inverse(self, answer: Mapping[str, Any], verdict: Verdict) -> _Said:
        from symbounds.deriving.inversion import Inverse
        from symbounds.deriving.inversion.certifying import implication, is_defined

        threshold, meets = self._term(answer["threshold"]), self.shape.conclusions[0]
        require(
            answer["relation"] in (">=", "<=") and answer["status"] in ("exact", "sufficient"), "malformed"
        )
        beyond = Relation(var(self.names[0]), answer["relation"], threshold)
        result = Inverse(
            **self._common(answer, verdict, threshold), relation=beyond.op, threshold=show(threshold)
        )
        if answer["status"] == "exact":
            return _Said(result, [implication(beyond, meets), implication(meets, beyond)])
        if beyond not in statement_of(verdict).given:
            return _Said(result, [implication(beyond, meets)])
        # Where the formula may be undefined short of the threshold, that is a hypothesis.
        require(is_defined(threshold, self.problem), "the threshold may be undefined")
        return _Said(result, [meets], (beyond,))

    def _rate(self, answer: Mapping[str, Any], verdict: Verdict) -> _Said:
        from symbounds.deriving.asymptotics.rates import Rate, bounds, qualified

        x, formula = var(self.names[0]), self.problem.formula
        leading, start = as_term(answer["leading"]), self._term(answer["from"])
        lower, upper = [as_term(answer[key]) for key in ("lower", "upper")]
        require(answer["status"] == "proved" and not lower.variables | upper.variables, "malformed")
        texts = {"leading": leading, "lower": lower, "upper": upper, "start": start}
        shown: dict[str, Any] = {key: show(term) for key, term in texts.items()}
        return _Said(
            Rate(
                **self._common(answer, qualified(verdict, self.problem, start, self.to), leading),
                **shown,
                to=self.to,
            ),
            bounds(formula, leading, lower, upper),
            (Relation(ZERO, "<", x), Relation(x, ">=" if self.to == "oo" else "<=", start)),
        )
