"""Sums and integrals whose range moves: a closed form or an antiderivative, and a bracket around it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from flint import arb

from symbounds.deriving.asymptotics.eventually import eventually, throughout
from symbounds.deriving.asymptotics.expanding import Expander
from symbounds.deriving.asymptotics.expansions import Expansion, Need, Step, instance
from symbounds.deriving.asymptotics.lemmas import (
    AT_LENGTH,
    Lemma,
    attempt,
    by_normal_form,
    concluded,
    lemma_from,
    opening,
    required,
    share,
)
from symbounds.deriving.asymptotics.scales import Limit, NoExpansion, Scale
from symbounds.deriving.problem import Problem
from symbounds.kernel.rules import Induction, Rejected
from symbounds.kernel.statements import Fact, Relation, Statement
from symbounds.kernel.terms import ONE, ZERO, Term, add, call, fresh_name, mul, num, substitute, subterms, var
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import replace, signed
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS
from symbounds.search.prove.strategies.integers import induction_step
from symbounds.syntax import show

At = Callable[[Term], Term]

_WIDTH = num(1, 10)  # of the bracket around a sum, as a share of its leading term
_SYMPY_SHARE = 0.3  # of the time left
_MAX_PARTS = 6  # of an integration by parts


def expand_binder(expander: Expander, binder: Term, order: int) -> Expansion:
    name = expander.limit.name
    if binder.op == "sum" and name not in binder.args[1].variables:
        outside, inner = separated(binder)
        if inner is not binder:
            with suppress(Rejected):
                return _equal(expander, binder, outside * inner, order)
        if name == binder.data or name not in binder.args[0].variables:
            return _partial_sum(expander, binder, order)
    problem = expander.limit.problem
    for closed in closed_forms(binder, problem):
        with suppress(*DEAD_ENDS):
            return _equal(expander, binder, closed, order)
    if binder.op == "series":  # the integral test
        body, first, last = binder.args
        radius = substitute(body, {binder.data: first})
        for closed in closed_forms(Term("integral", (body, first, last), binder.data), problem):
            links = Relation(-radius, "<=", binder - closed), Relation(binder - closed, "<=", radius)
            if lemma := attempt(problem.claim(*links), AT_LENGTH):
                return _bracketed(expander, binder, closed, radius, ONE, [instance(lemma)], order)
    raise NoExpansion(f"No expansion of {show(binder)} is known.")


def separated(total: Term) -> tuple[Term, Term]:
    """The factors of the summand that have variables but not the index, and the sum of the others."""
    outside, inside = list[Term](), list[Term]()
    pending = [(total.args[0], False)]
    while pending:
        part, inverted = pending.pop()
        is_mixed = total.data in part.variables and len(part.variables) > 1
        if is_mixed and part.op in ("mul", "inv"):
            pending += [(arg, inverted != (part.op == "inv")) for arg in part.args]
        elif is_mixed and part.op == "sqrt" and (below := part.args[0]).op in ("mul", "inv"):
            pending += [(call("sqrt", arg), inverted != (below.op == "inv")) for arg in below.args]
        else:
            is_outside = part.variables and total.data not in part.variables
            (outside if is_outside else inside).append(1 / part if inverted else part)
    return mul(*outside), Term("sum", (mul(*inside), *total.args[1:]), total.data) if outside else total


def equation(problem: Problem, binder: Term, value: Term) -> Lemma:
    """That the binder has this value. One that `separated` gave is equal to it term by term."""
    statement = problem.claim(Relation(binder, "=", value))
    if binder.op != "sum" or value is not mul(*(parts := separated(binder))):
        return required(statement, AT_LENGTH)
    state = opening(statement, binders=True)
    assert isinstance(state, BinderProof)
    for side in (1, -1):
        combination = ((num(side), binder), (signed(parts[0], -side), parts[1]))
        state = state.termwise(combination, method=lambda body: body.ring(ZERO).close())
    return concluded(statement, state, [fact.term for fact in state.context.facts[-2:]])


def closed_forms(binder: Term, problem: Problem) -> list[Term]:
    """SymPy's guesses at the value of a sum or an integral."""
    import sympy

    from symbounds.deriving.symbolic import Symbolic

    symbolic = Symbolic(problem)

    points = problem.region.samples.points
    typical = min(points, key=lambda point: sum(map(arb.is_integer, point.values())), default={})
    at = {symbolic.symbols[name]: float(value) for name, value in typical.items() if name in symbolic.symbols}

    def guesses() -> Iterable[Any]:
        value = sympy.piecewise_fold(symbolic.expr(binder).doit())
        cases = value.args if value.is_Piecewise else [(value, sympy.true)]
        return [piece for piece, condition in cases if condition.subs(at) is sympy.true][:1]

    found = symbolic.terms(guesses, share(_SYMPY_SHARE)) if binder.op in ("sum", "series", "integral") else []
    plain = [term for term in found if not any(part.op == binder.op for part in subterms(term))]
    return [term for term in plain if not problem.region.samples.sign(call("abs", term - binder))]


class StandIns:
    """Integrals and series have no quick values. To steer a search, their closed forms take their place."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._closed: dict[Term, Term] = {}
        self._estimates: dict[Term, Term] = {}

    def evaluable(self, term: Term) -> Term:
        for part in subterms(term, bodies=False):
            if part.op in ("integral", "series") and part not in self._closed:
                self._closed[part] = next(iter(closed_forms(part, self.problem)), part)
        return replace(term, self._closed) if self._closed else term

    def far_out(self, term: Term) -> Term:
        """With an estimate for each sum too, since only a short one can be added up."""
        term = self.evaluable(term)
        for part in subterms(term, bodies=False):
            if part.op == "sum" and part not in self._estimates:
                self._estimates[part] = part
                with suppress(*DEAD_ENDS):
                    (body, first, last), (primitive, _) = part.args, antiderivative_of(part, self.problem)
                    self._estimates[part] = (
                        substitute(body, {part.data: first}) + primitive(last) - primitive(first + 1)
                    )
        return replace(term, self._estimates) if self._estimates else term


def _equal(
    expander: Expander, binder: Term, value: Term, order: int, needs: Iterable[Need] = ()
) -> Expansion:
    """The normal form does not know that the two are equal, so their difference stays, on a tiny scale."""
    limit, needs = expander.limit, list(needs)
    if not needs:
        needs = [instance(equation(limit.problem, binder, value))]
    lead = expander.lead(value, order)
    radius = signed(lead.leading, lead.side) / limit.large ** (order + 1)
    return _bracketed(expander, binder, value, radius, ZERO, needs, order)


def _bracketed(
    expander: Expander,
    binder: Term,
    centre: Term,
    radius: Term,
    width: Term,
    needs: Sequence[Need],
    order: int,
) -> Expansion:
    """The needs show that the binder is within width*radius of the centre."""
    inner, size = expander.expand(centre, order), expander.lead(radius)
    remainder = (binder - centre) / radius
    facts = Fact(width + remainder), Fact(width - remainder)

    def take(state: PartialProof) -> PartialProof:
        for fact, side in zip(facts, (1, -1)):
            margin = Fact(width * radius + signed(binder - centre, side))
            state = state.defining(margin.term)
            known = [old.term for old in state.context.facts if binder in subterms(old.term, bodies=False)]
            state = _as_one_of(state, margin, known[::-1]).have_as(fact, margin.term / radius)
        return state

    error = expander.remainder(
        remainder, *inner.needs, *size.needs, *needs, Step(facts, take), vanishes=width is _WIDTH
    )
    return inner + expander.expand(radius, order) * error


def _as_one_of(state: PartialProof, fact: Fact, known: Iterable[Term]) -> PartialProof:
    for term in known:
        with suppress(*DEAD_ENDS):
            return state.have_as(fact, term)
    raise Stuck


def _partial_sum(expander: Expander, binder: Term, order: int) -> Expansion:
    """By induction on its length n: each new term is close to what an antiderivative gains."""
    (body, first, last), problem = binder.args, expander.limit.problem
    name = fresh_name("n", problem.variables | binder.variables | {binder.data})
    n, total = var(name), Term("sum", (body, first, var(name)), binder.data)
    others = tuple([link for link in problem.given if link not in problem.constraints])
    steps = Problem(substitute(body, {binder.data: n}), (name,), others, problem.integers | {name})
    onward = steps.assuming(Relation(n, ">=", first))

    def gain(term: Term) -> Term:
        return substitute(term, {name: n + 1}) - term

    def at_end(lemma: Lemma, start: Term) -> list[Need]:
        return [*expander.at_least(last, start), instance(lemma, **{name: last})]

    following = substitute(steps.formula, {name: n + 1})
    for closed in (
        closed_forms(total, onward) if not any(p.op in ("ln", "sqrt") for p in subterms(body)) else ()
    ):
        with suppress(*DEAD_ENDS):
            step = required(onward.claim(Relation(following, "=", gain(closed))), AT_LENGTH)
            lemma = by_induction(onward.claim(Relation(total, "=", closed)), name, first, step)
            return _equal(expander, binder, substitute(closed, {name: last}), order, at_end(lemma, first))
    primitive, leading = antiderivative(steps)
    if leading is None:
        raise NoExpansion(f"{show(binder)} converges, and no closed form of it is known.")
    slack, miss = _WIDTH * gain(leading), following - gain(primitive)
    links = Relation(-slack, "<=", miss), Relation(miss, "<=", slack)
    start = first if first.op == "num" and first.data > 1 else num(2)
    start, step = _from_early(steps, links, start if first.op == "num" else call("max", first, start))
    # The first terms are left as one bounded part, which is shorter than to write them out.
    head, later = substitute(total, {name: start}), steps.assuming(Relation(n, ">=", start))
    if head.variables and expander.limit.context.enclose(head).bounded:
        expander.remainder(head)
    centre, radius = add(primitive, head, -substitute(primitive, {name: start})), _WIDTH * leading
    bracket = later.claim(Relation(-radius, "<=", total - centre), Relation(total - centre, "<=", radius))
    needs = at_end(by_induction(bracket, name, start, step), start)
    centre, leading = substitute(centre, {name: last}), substitute(leading, {name: last})
    return _bracketed(expander, binder, centre, leading, _WIDTH, needs, order)


def _from_early(problem: Problem, links: tuple[Relation, Relation], early: Term) -> tuple[Term, Lemma]:
    """An integer from which the relations hold, with the lemma: one near `early`, if that is proved."""
    n, far = var(problem.names[0]), eventually(problem, links, expand_binder)
    for start in [early] + [num(k) for k in (10, 40) if early.op == "num" and k > early.data]:
        near = problem.assuming(Relation(n, ">=", start))
        if all(near.region.samples.allow(link.facts()[0].term) for link in links):
            with suppress(*DEAD_ENDS):
                if far.start.variables:
                    return start, required(near.claim(*links), AT_LENGTH)
                return start, throughout(near, links, far, AT_LENGTH)
            break
    if far.start.op == early.op == "num":
        return num(max(far.start.data, early.data)), far.lemma
    return call("ceil", call("max", far.start, early)), far.lemma


def by_induction(
    statement: Statement, name: str, start: Term, step: Lemma, base: Lemma | None = None
) -> Lemma:
    """Each goal gains the step's goal of the same place, as the integer `name` goes up from `start`."""
    proofs = []
    for goal, gain in zip(statement.goals(), step.goals(), strict=True):
        state, first = opening(statement, goal), goal.at({name: start})
        at_start = state.towards(first)
        at_start = by_normal_form(base.used(at_start) if base else at_start, first)
        following = step.used(induction_step(name, start, 1, state)).ring(goal.term + gain.term)
        proofs.append(state.close(Induction(name, start, 1, at_start.close(), following.close())))
    return lemma_from(statement, proofs)


def antiderivative(problem: Problem) -> tuple[Term, Term | None]:
    """A term that gains about the formula at each step, and the size of its leading part if that grows."""
    limit = Limit(problem)
    lead = Expander(limit, expand_binder).lead(problem.formula)
    parts = _by_parts(limit, lead.coefficient, lead.scale)
    coefficient, scale = parts[0]
    size = signed(coefficient, limit.required_sign(coefficient)) * limit.term(scale)
    return add(*[c * limit.term(s) for c, s in parts]), size if limit.growth(scale) > 0 else None


def antiderivative_of(total: Term, problem: Problem) -> tuple[At, At | None]:
    """The same for the summand of a sum, as functions of where the sum ends."""
    name = fresh_name(total.data, problem.variables | total.variables)
    summand = substitute(total.args[0], {total.data: var(name)})
    primitive, leading = antiderivative(Problem(summand, (name,), problem.given, problem.integers))

    def at(term: Term) -> At:
        return lambda end: substitute(term, {name: end})

    return at(primitive), at(leading) if leading else None


def _by_parts(limit: Limit, coefficient: Term, scale: Scale) -> list[tuple[Term, Scale]]:
    powers = dict(scale.powers)
    fastest, rate = limit.ranked(scale)[0] if powers else (0, ZERO)
    if isinstance(fastest, Scale):
        if fastest == Scale.of(0):  # a geometric sum
            return [(limit.normal(coefficient / (1 - call("exp", -rate))), scale)]
        raise NoExpansion("No antiderivative of its summand is known.")
    # The first level whose exponent is not -1 is the one that gains a power.
    depth = next(k for k in range(len(powers) + 1) if limit.normal(powers.get(k, ZERO) + 1) is not ZERO)
    raised, power = (
        limit.scale([*scale.powers, *[(k, ONE) for k in range(depth + 1)]]),
        powers.get(depth, ZERO) + 1,
    )
    limit.required_sign(limit.normal(power))
    parts = [(limit.normal(coefficient / power), raised)]
    logs = powers.get(depth + 1, ZERO)
    if logs.op == "num" and logs.data.q == 1 and 0 < logs.data <= _MAX_PARTS:
        parts += _by_parts(limit, -logs * parts[0][0], limit.over(scale, Scale.of(depth + 1)))
    return parts
