"""Jensen's inequality for finite sums, from convexity between two points alone."""

from functools import cache, partial

from symbounds.kernel.rules import Proof
from symbounds.kernel.sorts import Sort, marked
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, call, substitute, var
from symbounds.search.binders.inductive import by_induction
from symbounds.search.binders.instances import at_points
from symbounds.search.binders.lemmas import FIRST, LAST, I, Schema, each, f, over
from symbounds.search.binders.proof import BinderProof


def _for_all(name: Term, claim: Term, low: Term = INFINITY, high: Term = INFINITY) -> Term:
    return Term("all", (claim, low, high), name.data)


@cache
def jensen(sort: Sort, weighted: bool) -> Schema:
    """For the points x(i), with the weights w(i) or with equal ones."""
    u, v, z = [var(marked(name, sort)) for name in "uvz"]
    t, c, point = var("t"), var("c"), Term("entry", (I,), marked("x", sort))
    weight = Term("entry", (I,), "w") if weighted else ONE
    total = over("sum", weight) if weighted else LAST - FIRST + 1
    moment, values = [over("sum", weight * term if weighted else term) for term in (point, f(point))]
    chord = t * f(u) + (1 - t) * f(v) - f(t * u + (1 - t) * v)
    convex = _for_all(u, _for_all(v, _for_all(t, call(">=", chord, ZERO), ZERO, ONE)))
    # One more point z, of weight c > 0, keeps the total weight positive and can absorb the next term.
    slack = values + c * f(z) - (total + c) * f((moment + c * z) / (total + c))
    claim = _for_all(z, _for_all(c, call(">=", slack, ZERO), call("open", ZERO)))

    def at_any_point(method: partial[Proof], state: BinderProof) -> Proof:
        def inner(one: BinderProof) -> Proof:
            return one.general(one.goal.term, method).close()

        return state.general(state.goal.term, inner).close()

    def step(before: frozenset[str], state: BinderProof) -> Proof:
        new = state.context.variables - before - state.context.integers
        other, mass = [var(next(name for name in new if name.startswith(old.data))) for old in (z, c)]
        w, x = [substitute(term, {I.data: LAST + 1}) for term in (weight, point)]
        state = state.having([Fact(w), Fact(total)])
        state = state.have_as(Fact(1 - w / (mass + w)), mass / (mass + w))
        state = at_points(state, claim, [(w * x + mass * other) / (mass + w), mass + w])
        earlier, state = state.facts[-1].term, at_points(state, convex, [x, other, w / (mass + w)])
        return state.adding_up(earlier, (mass + w) * state.facts[-1].term)

    def method(state: BinderProof) -> Proof:
        onward = partial(at_any_point, partial(step, state.context.variables))
        base = partial(at_any_point, partial(BinderProof.adding_up))
        proof = by_induction(state.towards(Fact(claim, True)), LAST.data, FIRST - 1, onward, base, peel=False)
        state = at_points(state.have(Fact(claim, True), proof), claim, [moment / total, total])
        return state.adding_up(state.facts[-1].term / total)

    signs = [each(weight)] if weighted else []
    premises = Fact(total, True), Fact(LAST - FIRST + 1), *signs, Fact(convex, True)
    return Schema(Fact(values / total - f(moment / total)), *premises, by=method)
