"""The leading term of a formula, with proved factors on both sides and the range in which they hold."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from flint import fmpq

from symbounds.deriving.asymptotics.equations import Equations
from symbounds.deriving.asymptotics.expanding import Expander
from symbounds.deriving.asymptotics.expansions import Within
from symbounds.deriving.asymptotics.lemmas import AT_LENGTH, MayBeUndefined, attempt, concluded
from symbounds.deriving.asymptotics.scales import Limit, NoExpansion
from symbounds.deriving.asymptotics.sums import expand_binder
from symbounds.deriving.asymptotics.tails import Tail
from symbounds.deriving.asymptotics.wording import readable
from symbounds.deriving.obligations import as_printed
from symbounds.deriving.problem import Problem
from symbounds.deriving.results import Derivation
from symbounds.errors import InputError
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.intervals import Interval
from symbounds.kernel.rules import definedness
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import ONE, ZERO, Term, num
from symbounds.proving.certificates import Certificate
from symbounds.proving.decide import replay
from symbounds.proving.verdicts import Verdict
from symbounds.search.forms import signed
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.syntax import show

_FACTORS = [fmpq(q) for q in ("1/2", "3/4", "9/10", 1, "11/10", "5/4", "3/2", 2)]


@dataclass(frozen=True, kw_only=True)
class Rate(Derivation):
    """The leading term of a formula, from `rate`: lower*leading <= formula <= upper*leading beyond `start`.

    Attributes:
        status: "proved" or "unknown".
        leading: The leading term with its coefficient. `expr` has it in SymPy.
        lower, upper: Numbers between 1/2 and 2.
        start: From where on that holds, as a formula in the other variables. In JSON it is `from`.
        to: "oo" or "0", where the variable goes.
        verdict: The kernel's `Verdict` on all of this, with its certificate.

    >>> found = sb.rate("(n + 1)^2 - n^2", "n", given="n >= 0")
    >>> found.leading
    '2*n'
    """

    leading: str | None = None
    lower: str | None = None
    upper: str | None = None
    start: str | None = None
    to: str | None = None

    def _found(self) -> dict[str, Any]:
        keys = {"leading": self.leading, "lower": self.lower, "upper": self.upper, "from": self.start}
        return {"in": self._problem.names[0], "to": self.to, **keys}


def leading_rate(problem: Problem, *, to: str) -> Rate:
    unknown = Rate(status="unknown", reason="", to=to, _problem=problem)
    try:
        return replace(_proved_rate(problem, to), _problem=problem)
    except InputError:
        raise
    except NoExpansion as error:
        return replace(unknown, reason=f"No leading term was found. {error}")
    except MayBeUndefined:
        return replace(
            unknown, reason="Each side of a hypothesis with 'or' must be defined, which was not proved."
        )
    except DEAD_ENDS:
        return replace(unknown, reason="No leading term was proved.")


def _proved_rate(problem: Problem, to: str) -> Rate:
    equations = Equations(problem)
    limit = Limit(equations.problem, to)
    _require_reachable(Expander(Limit(limit.problem, to), expand_binder), to)
    lead = Expander(limit, expand_binder).lead(limit.problem.formula)
    allowed = Interval(_FACTORS[0] - 1, _FACTORS[-1] - 1)
    tail = Tail(limit, [*lead.needs, Within(lead.excess, lead.rest, allowed)])
    excess = tail.estimate.context.enclose(lead.excess)
    least = max(q for q in _FACTORS if q - 1 <= excess.lo)
    most = min(q for q in _FACTORS if q - 1 >= excess.hi)
    lower, upper = [as_printed(num(q)) for q in (least, most)[:: lead.side]]
    leading = readable(lead.leading, limit.problem)

    reduced, size = (
        tail.statement(*bounds(limit.problem.formula, leading, lower, upper)),
        signed(lead.leading, lead.side),
    )
    state = tail.proof(*reduced.conclusions)
    margins = [lead.excess + 1 - lower, upper - 1 - lead.excess]
    lemma = concluded(reduced, state, [size * signed(margin, lead.side) for margin in margins])
    statement = problem.assuming(*tail.given).claim(*bounds(problem.formula, leading, lower, upper))
    verdict = replay(Certificate(Evidence(statement, equations.lifted(lemma, statement))), statement)
    if verdict.status != "proved":
        raise NoExpansion(verdict.reason)
    if any("contradict each other, so" in note for note in verdict.notes):
        raise NoExpansion(f"The estimate needs {show(tail.given[-1])}, which the hypotheses rule out.")
    verdict = qualified(verdict, problem, tail.edge, to)
    return Rate(
        status="proved",
        reason=" ".join(["The kernel accepted a proof of both bounds.", *verdict.notes]),
        leading=show(leading),
        lower=show(lower),
        upper=show(upper),
        start=show(tail.edge),
        to=to,
        verdict=verdict,
        _problem=problem,
        _term=leading,
    )


def bounds(formula: Term, leading: Term, lower: Term, upper: Term) -> list[Relation]:
    low, high = [leading if factor is ONE else factor * leading for factor in (lower, upper)]
    return [Relation(low, "<=", formula), Relation(formula, "<=", high)]


def qualified(verdict: Verdict, problem: Problem, start: Term, to: str) -> Verdict:
    """The verdict, with a note unless the kernel sees that some value lies beyond the start.

    Being beyond it is a hypothesis of the certificate, which says nothing wherever that cannot hold.
    """
    link = Relation(start, ">", ZERO) if to == "0" else Relation(definedness(start).term, ">=", ZERO)
    if all(map(problem.context.shows, link.facts())) or attempt(problem.claim(link), AT_LENGTH):
        return verdict
    needed = "positive" if to == "0" else "defined"
    note = f"This holds only where {show(start)} is {needed}, which was not proved from the hypotheses."
    return replace(verdict, notes=(*verdict.notes, note))


def _require_reachable(expander: Expander, to: str) -> None:
    """Beyond the range of the hypotheses, any rate would hold."""
    problem = expander.limit.problem
    if to == "0" and problem.names[0] in problem.integers:
        raise InputError(f"{problem.names[0]} is an integer, so it cannot tend to 0.")
    for link in problem.constraints:
        for fact in link.facts():
            try:
                side = expander.lead(fact.term).side
            except NoExpansion:
                continue
            if side < 0:
                name, end = problem.names[0], "0 from above" if to == "0" else to
                raise InputError(f"The hypothesis {show(link)} keeps {name} from tending to {end}.")
