"""What independence gives, derived from the kernel's rule with no search: means of products, and of sums."""

from collections.abc import Callable
from functools import partial

from symbounds.kernel.binder_rules import Combination, Dominate, General
from symbounds.kernel.calculus_rules import Cut
from symbounds.kernel.function_rules import Congruence, Functions, Independent, mean
from symbounds.kernel.functions.row import exp
from symbounds.kernel.lambdas import Lambda
from symbounds.kernel.ranges import enter, with_body, with_ends
from symbounds.kernel.rules import Induction, Proof, Split, size
from symbounds.kernel.sorts import OUTCOME, VECTOR, marked
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import (
    INFINITY,
    ONE,
    ORIGIN,
    ZERO,
    Term,
    add,
    call,
    fresh_name,
    substitute,
    subterms,
    var,
)
from symbounds.search.binders.expansion import projected, with_projection
from symbounds.search.binders.lemmas import Lemma
from symbounds.search.binders.norms import CAUCHY_SCHWARZ, applied, dot
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.binders.rewriting import with_radicands
from symbounds.search.prove.partial_proof import BOUND, Stuck

Step = Callable[[BinderProof, Term], Proof]  # proves a claim at this length
_X, _Y, _Z = map(var, "xyz")
_V = var(marked("v?", VECTOR))  # no user's variable has this name
_EXP_OF_SUM = Lemma(exp(_X) - exp(_Y) * exp(_Z), _X - _Y - _Z)


def groups(state: BinderProof) -> list[Term]:
    return [fact.term for fact in state.context.facts if fact.term.op == "independent"]


def random_entries(term: Term, outcome: str) -> list[Term]:
    """The random variables that the term reads at this outcome, also inside sums but not inside means."""
    found = []
    for part in subterms(term, bodies=False):
        if part.op == "entry" and part.args[0] is var(outcome):
            found.append(part)
        elif outcome in part.variables and part.data and part.op not in ("var", "entry"):
            found += random_entries(part.args[0], outcome)
    return found


def newest(state: BinderProof, outside: BinderProof) -> Term:
    """The fresh point that a rule has introduced on the way from `outside`."""
    return var(*state.context.variables - outside.context.variables)


def identically(state: BinderProof) -> Proof:
    return state.ring(ZERO).close()


def vanishing(state: BinderProof, gap: Term, *zeros: Term) -> BinderProof:
    """Add that `gap` is 0, as the sum of terms that are seen to be."""
    state = state.defining(gap)
    return state.have_as(Fact(gap), add(*zeros)).have_as(Fact(-gap), -add(*zeros))


def dominated(
    state: BinderProof, binder: Term, parts: Combination, constant: Term = ZERO, method: Method = identically
) -> BinderProof:
    if state.context.defines(binder):
        return state
    name = state.fresh(binder.data, binder, *[term for part in parts for term in part])
    return state.apply(partial(Dominate, binder, parts, constant, name), method)


def balanced(
    state: BinderProof, parts: Combination, constant: Term = ZERO, method: Method = identically
) -> tuple[BinderProof, Term]:
    """A combination of binders whose bodies cancel, and the state in which it is known to be 0."""
    negated = tuple([(-c, binder) for c, binder in parts])
    state = state.termwise(negated, constant if constant is ZERO else -constant, method=method)
    opposite, state = state.context.facts[-1].term, state.termwise(parts, constant, method=method)
    zero = state.context.facts[-1].term
    return state.have_as(Fact(-zero), opposite), zero


def by_a_zero(state: BinderProof, zero: Term) -> Proof:
    """The goal is this term, which is seen to be 0, or its negative."""
    return state.ring(zero if state.form(state.goal.term - zero).term is ZERO else -zero).close()


def only(state: BinderProof, gap: Term, derive: Callable[[BinderProof], BinderProof]) -> BinderProof:
    """Have that the gap is 0, and none of the facts that lead there: each would slow every later step."""
    zero, context = Fact(-size(gap)), state.context
    # Both halves of an equation come here.
    known = Sequent(
        tuple(sorted(set(context.facts), key=lambda f: (f.term.digest, f.strict))), context.integers, zero
    )
    if known not in state.solver.lemmas:
        state.solver.lemmas[known] = derive(state.towards(zero)).close()
    return _with_signs(state.have(zero, state.solver.lemmas[known]), gap)


def times(a: Term, b: Term) -> Term:
    """The product of two numbers, or the inner product of two vectors."""
    return dot(a, b) if a.sort == VECTOR else a * b


def product_rule(
    state: BinderProof, left: Term, right: Term, group: Term, selectors: Functions
) -> tuple[BinderProof, Term]:
    """For defined means E[A] and E[B], the mean E[A*B], and the state in which it equals their product."""
    w = state.fresh(marked("w", OUTCOME), left, right)
    v = fresh_name(w + "_", state.context.variables | left.variables | right.variables)
    a, b = enter(left, var(w))[0], enter(right, var(v))[0]
    sizes, absolute = with_body(right, size(right.args[0])), mean(size(times(a, b)), v)
    together, apart = mean(times(a, enter(right, var(w))[0]), w), mean(mean(times(a, b), v), w)
    bounding = identically if a.sort != VECTOR else _by_cauchy_schwarz

    def integrable(inner: BinderProof) -> Proof:
        weight, binder = [substitute(term, {w: newest(inner, outer)}) for term in (size(a), absolute)]
        inner = dominated(inner, binder, ((weight, sizes),), ZERO, bounding)
        inner = inner.termwise(((weight, sizes), (-ONE, binder)), method=bounding)
        return inner.adding_up(inner.context.facts[-1].term)

    def factored(inner: BinderProof) -> Proof:
        here, own = [substitute(term, {w: newest(inner, outer)}) for term in (a, apart.args[0])]
        if a.sort == VECTOR:
            inner, zero = balanced(
                with_projection(inner, right, here), ((ONE, own), (-ONE, projected(right, here)))
            )
            zero -= dot(right, here) - projected(right, here)
        else:
            inner, zero = balanced(inner, ((ONE, own), (-here, right)))
        return by_a_zero(inner, zero)

    def derived(state: BinderProof) -> BinderProof:
        state = dominated(state, sizes, ((ONE, right),))
        state = dominated(state, mean(absolute, w), ((sizes, left),), ZERO, integrable)
        state = state.apply(partial(Independent, times(a, b), w, v, group, selectors))
        if a.sort != VECTOR:
            state, zero = balanced(state, ((ONE, apart), (-right, left)), method=factored)
        else:
            state = with_projection(state, left, right)
            state, zero = balanced(state, ((ONE, apart), (-ONE, projected(left, right))), method=factored)
            zero -= dot(left, right) - projected(left, right)
        return vanishing(state, gap, together - apart, zero)

    outer, gap = state, together - times(left, right)
    return only(state, gap, derived), together


def _by_cauchy_schwarz(state: BinderProof) -> Proof:
    """A goal that is norm(u)*norm(v) - abs(dot(u, v))."""
    (product,) = [
        part.args[0] for part in subterms(state.goal.term) if part.op == "abs" and part.args[0].op == "dot"
    ]

    def signed(side: int, inner: BinderProof) -> Proof:
        u, v = product.args
        inner = applied(CAUCHY_SCHWARZ, u, v if side > 0 else -v, inner)
        return with_radicands(inner, inner.goal.term).adding_up(inner.facts[-1].term)

    return state.split(product, partial(signed, 1), partial(signed, -1))


def for_each_length(
    state: BinderProof, total: Term, claim: Callable[[Term], Term], base: Step, step: Step
) -> BinderProof:
    """Add that claim(last) >= 0, by induction on the last index of a sum or product, from the empty one.

    The base and the step may take it that the matching part of `total` is defined.
    """
    _, first, last = total.args
    name, empty = state.fresh("k", total, claim(ZERO)), state.form(first - 1).term
    k, state = var(name), state.defining(total).have(Fact(last - empty))
    every = Term("all_integers", (call(">=", claim(k), ZERO), empty, last), name)

    def start(inner: BinderProof) -> Proof:
        return base(inner.apply(partial(Cut, total, empty)), empty)

    def further(inner: BinderProof) -> Proof:
        return step(inner.have(Fact(last - (k + 1))).apply(partial(Cut, total, k + 1)), k)

    def inductively(inner: BinderProof) -> Proof:
        return inner.finish(partial(Induction, name, empty, 1), start, further)

    state = state.apply(lambda proof, then: General(every, name, (proof,), then), inductively)
    return state.instance(every, last)


def _defined_everywhere(state: BinderProof, span: Term, outcome: str) -> BinderProof:
    return state.general(_everywhere(span, outcome))


def _everywhere(span: Term, outcome: str) -> Term:
    return Term("all", (call(">=", size(span), ZERO), INFINITY, INFINITY), outcome)


def _with_part(
    outside: BinderProof, span: Term, outcome: str, last: Term, then: Method = identically
) -> Method:
    """A method for a fresh outcome, which first shows that the sum up to `last` is defined there."""

    def method(state: BinderProof) -> Proof:
        point = newest(state, outside)
        state = state.instance(_everywhere(span, outcome), point)
        return then(state.apply(partial(Cut, substitute(span, {outcome: point}), last)))

    return method


def up_to(span: Term, last: Term) -> Term:
    return with_ends(span, span.args[1], last)


def member(span: Term, index: Term) -> Term:
    return enter(span, index)[0]


def earlier_members(state: BinderProof, span: Term, outcome: str, last: Term) -> tuple[Term, Functions]:
    """The group of a sum's random variables, and selectors that are >= 0 for its terms up to `last`."""
    selectors = {}
    for entry in random_entries(span.args[0], outcome):
        indexes = entry.args[1:]
        place = next((p for p, index in enumerate(indexes) if span.data in index.variables), None)
        if place is None:
            raise Stuck
        names = tuple(
            [fresh_name(f"i_{p}", indexes[place].variables | last.variables) for p in range(len(indexes))]
        )
        selectors[entry.data] = Lambda(
            names, substitute(indexes[place], {span.data: last}) - var(names[place])
        )
    for group in groups(state):
        if selectors and selectors.keys() <= {family.data for family in group.args}:
            return group, tuple(sorted(selectors.items()))
    raise Stuck


def exp_of_sum(state: BinderProof, x: Term, y: Term, z: Term, slack: Term) -> tuple[BinderProof, Term]:
    """Add that exp(x) >= exp(y)*exp(z), where x is y + z + slack."""
    state = state.have_as(Fact(x - y - z), slack)
    return _EXP_OF_SUM.use(state, x=x, y=y, z=z), _EXP_OF_SUM.at(x=x, y=y, z=z)


def mgf_of_sum(state: BinderProof, span: Term, outcome: str, theta: Term, each: Term) -> BinderProof:
    """Add that E[exp(theta*span)] <= exp(the sum of psi).

    `each` is the fact that E[exp(theta*term)] <= exp(psi) for each term of the sum `span`.
    """
    psis = Term("sum", (each.args[0].args[1].args[0], *span.args[1:]), each.data)

    def moment(last: Term) -> Term:
        return mean(exp(theta * up_to(span, last)), outcome)

    def claim(last: Term) -> Term:
        return exp(up_to(psis, last)) - moment(last)

    def base(inner: BinderProof, empty: Term) -> Proof:
        inner = dominated(inner, moment(empty), (), ONE, _with_part(inner, span, outcome, empty)).termwise(
            ((-ONE, moment(empty)),), ONE, method=identically
        )
        return inner.adding_up(inner.context.facts[-1].term)

    def step(inner: BinderProof, k: Term) -> Proof:
        inner, (one, bound) = inner.instance(each, k + 1), member(each, k + 1).args
        inner, together = product_rule(inner, moment(k), one, *earlier_members(inner, span, outcome, k))
        inner = dominated(
            inner, moment(k + 1), ((ONE, together),), ZERO, _with_part(inner, span, outcome, k + 1)
        )
        inner = inner.termwise(((ONE, together), (-ONE, moment(k + 1))), method=identically)
        rest = inner.context.facts[-1].term, -(together - moment(k) * one)
        inner, split = exp_of_sum(inner, up_to(psis, k + 1), up_to(psis, k), bound.args[0], ZERO)
        return inner.adding_up(split, bound * claim(k), moment(k) * (bound - one), *rest)

    return for_each_length(_defined_everywhere(state, span, outcome), psis, claim, base, step)


def _with_signs(state: BinderProof, gap: Term) -> BinderProof:
    """From -|gap| >= 0 to both signs of the gap."""
    for side in (gap, -gap):
        state = state.have(Fact(side), Split(side, BOUND, BOUND))
    return state


def _equation_for_each_length(
    state: BinderProof,
    span: Term,
    gap: Callable[[Term], Term],
    base: Callable[[BinderProof, Term], BinderProof],
    step: Callable[[BinderProof, Term], BinderProof],
) -> BinderProof:
    """As `for_each_length`, for gap = 0. The base and the step each add both signs of their gap."""
    state = for_each_length(
        state,
        span,
        lambda last: -call("abs", gap(last)),
        lambda inner, empty: base(inner, empty).close(),
        lambda inner, k: step(_with_signs(inner, gap(k)), k).close(),
    )
    return _with_signs(state, gap(span.args[2]))


def mean_of_product(state: BinderProof, span: Term, outcome: str) -> BinderProof:
    """Add that the mean of the product `span` is the product of the means."""
    means = with_body(span, mean(span.args[0], outcome))

    def whole(last: Term) -> Term:
        return mean(up_to(span, last), outcome)

    def gap(last: Term) -> Term:
        return whole(last) - up_to(means, last)

    def base(inner: BinderProof, empty: Term) -> BinderProof:
        inner, zero = balanced(
            dominated(inner, whole(empty), (), ONE, _with_part(inner, span, outcome, empty)),
            ((ONE, whole(empty)),),
            -ONE,
        )
        return vanishing(inner, gap(empty), zero)

    def step(inner: BinderProof, k: Term) -> BinderProof:
        inner, one = inner.instance(means, k + 1), member(means, k + 1)
        inner, together = product_rule(inner, whole(k), one, *earlier_members(inner, span, outcome, k))
        inner = dominated(
            inner, whole(k + 1), ((ONE, together),), ZERO, _with_part(inner, span, outcome, k + 1)
        )
        inner, zero = balanced(inner, ((ONE, whole(k + 1)), (-ONE, together)))
        return vanishing(inner, gap(k + 1), zero, together - whole(k) * one, one * gap(k))

    def derived(inner: BinderProof) -> BinderProof:
        return _equation_for_each_length(_defined_everywhere(inner, span, outcome), means, gap, base, step)

    return only(state.defining(means), gap(span.args[2]), derived)


def second_moment_of_sum(state: BinderProof, span: Term, outcome: str, centred: Term) -> BinderProof:
    """Add that the mean square of the sum `span` is the sum of its terms' mean squares.

    `centred` is the fact that each term has mean 0.
    """
    squares = with_body(span, mean(square(span.args[0]), outcome))

    def moment(last: Term) -> Term:
        return mean(square(up_to(span, last)), outcome)

    def gap(last: Term) -> Term:
        return moment(last) - up_to(squares, last)

    def base(inner: BinderProof, empty: Term) -> BinderProof:
        inner = dominated(inner, moment(empty), (), ZERO, _with_part(inner, span, outcome, empty))
        inner, zero = balanced(inner, ((ONE, moment(empty)),))
        return vanishing(inner, gap(empty), zero)

    def step(inner: BinderProof, k: Term) -> BinderProof:
        inner = inner.instance(squares, k + 1).instance(centred, k + 1)
        one, total = member(centred, k + 1).args[0], mean(up_to(span, k), outcome)
        inner = dominated(inner, total, ((ONE, moment(k)),), ONE, below_a_square)
        inner, together = product_rule(inner, total, one, *earlier_members(inner, span, outcome, k))
        parts = (ONE, moment(k)), (ONE + ONE, together), (ONE, member(squares, k + 1))
        method = _with_part(inner, span, outcome, k + 1, _by_the_triangle)
        inner, zero = balanced(
            dominated(inner, moment(k + 1), parts, ZERO, method), (*parts, (-ONE, moment(k + 1)))
        )
        cross = times(total, one)
        if one.sort == VECTOR:
            inner = inner.apply(partial(Congruence, dot(total, _V), _V.data, one, ORIGIN))
            cross -= dot(total, ORIGIN)
        return vanishing(inner, gap(k + 1), -zero, gap(k), 2 * (together - times(total, one)), 2 * cross)

    return _equation_for_each_length(
        _defined_everywhere(state.defining(squares), span, outcome), squares, gap, base, step
    )


def square(term: Term) -> Term:
    return dot(term, term) if term.sort == VECTOR else term**2


def below_a_square(state: BinderProof) -> Proof:
    """A goal that is x^2 + 1 - x, for a size x."""
    x = state.goal.term.args[1].args[0]
    return state.adding_up((x - 1) ** 2, x)


def _by_the_triangle(state: BinderProof) -> Proof:
    """A goal that is |a| + 2*|c| + |b| - |a + 2*c + b|, in which a, b and the last are squares."""
    c = state.goal.term.args[0].args[1].args[1].args[0]
    return state.split(c, BinderProof.adding_up, lambda below: below.adding_up(4 * -c))
