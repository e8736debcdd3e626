"""Comparing sums, series, integrals and means term by term, and expanding them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from symbounds.kernel.binder_rules import Combination, combined, kind_of
from symbounds.kernel.fractions import Polynomial
from symbounds.kernel.ranges import enter, nonempty
from symbounds.kernel.rules import Proof
from symbounds.kernel.sorts import LABEL, OUTCOME, VECTOR, sort_of_name
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, add, subterms
from symbounds.search.binders.closing import AT_A_GLANCE, by_numbers, informative
from symbounds.search.binders.expansion import (
    at_any_point,
    expanded,
    expansion,
    linear_binders,
    mass,
    separated,
    simplified,
)
from symbounds.search.binders.instances import instantiated
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reindexing import related
from symbounds.search.binders.signs import with_signs
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.forms import replace
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_COMBINATIONS = 8  # of the goal with hypotheses, for one range


class Linear(NamedTuple):
    """A term as multiples of the binders of one range, and the rest."""

    parts: Combination
    rest: Term

    @property
    def is_plain(self) -> bool:
        """Whether none of the binders occurs again, in a coefficient or in the rest, nor a mean vector."""
        others = set(subterms(self.rest, *[weight for weight, _ in self.parts], bodies=False))
        has_vectors = any(part.op == "mean" and part.sort == VECTOR for part in others)
        return not has_vectors and others.isdisjoint([binder for _, binder in self.parts])


def range_of(state: BinderProof, binder: Term) -> tuple[object, ...]:
    return binder.op, *[end if end.sort == LABEL else state.form(end).term for end in binder.args[1:]]


def linear_in(state: BinderProof, term: Term, span: tuple[object, ...], order: int = 1) -> Linear:
    """Of a product of two binders, the later in the given order counts as a coefficient."""
    form, parts = state.form(term), []
    field, (rest, bottom) = form.field, form.ratio

    def share(top: Polynomial) -> Term:
        term = field.term(field.ratio(top, bottom))
        return term if len(bottom) == 1 else simplified(state.context, term)

    for atom, slot in list(form.slots.items())[::order]:
        if atom in linear_binders(atom) and range_of(state, atom) == span:
            weight, rest = divmod(rest, field.ring.gen(slot))
            if not weight.is_zero():
                parts.append((share(weight), atom))
    return Linear(tuple(parts), share(rest))


def _ranges(state: BinderProof) -> list[tuple[object, ...]]:
    if not linear_binders(state.goal.term):
        return []
    atoms = linear_binders(*state.form(state.goal.term).slots)
    return list(dict.fromkeys([range_of(state, atom) for atom in atoms]))


def term_by_term(state: BinderProof) -> Iterator[Move]:
    """The goal follows from the same inequality between the bodies, with the coefficients as written."""
    for span in _ranges(state):
        both = [linear_in(state, state.goal.term, span, order) for order in (-1, 1)]
        for linear in both[1:] if both[1].is_plain else both[::-1]:
            # A bound on a mean that holds at an outcome seldom holds between two of them.
            is_at_an_outcome = span[0] == "mean" and OUTCOME in map(sort_of_name, linear.rest.variables)
            if linear.parts and not _is_nested(linear):
                yield Move(1 if linear.is_plain and not is_at_an_outcome else 2, partial(compared, linear))


def descending(state: BinderProof) -> Iterator[Move]:
    """Both sides have one binder outermost, so they differ further in. Going there takes no guess."""
    for span in _ranges(state):
        if _is_nested(linear := linear_in(state, state.goal.term, span)):
            yield Move(0, partial(compared, linear))


def _is_nested(linear: Linear) -> bool:
    inner = [(b, p) for _, b in linear.parts for p in subterms(b.args[0], bodies=False) if kind_of(p)]
    is_whole = linear.is_plain and len(linear.parts) > 1 and not linear_binders(linear.rest)
    return is_whole and any(binder.data in part.variables for binder, part in inner)


def compared(linear: Linear, state: BinderProof) -> Proof:
    """Prove a goal that equals `linear`: with the rest on its own, or else spread over the range."""
    parts, rest = linear
    binder, strict = parts[0][1], state.goal.strict
    state = state.defining(rest, *[term for part in parts for term in part])
    size = mass(state.context, binder)
    if rest is not ZERO and not state.context.has_sign(Fact(-combined(parts))):
        with suppress(*DEAD_ENDS):
            inner = state.spending(1).have(Fact(rest, strict)).spending(-1)
            inner = inner.within(state.budget if size is None else min(state.budget, 0)).termwise(parts)
            return inner.adding_up(inner.facts[-1].term, rest)
    if rest is ZERO or size is None:
        state = state.evidently(*nonempty(binder)) if strict else state
        state = state.have(Fact(rest)).termwise(parts, ZERO, strict)
        return state.adding_up(state.facts[-1].term, rest)

    def spread(state: BinderProof) -> Proof:
        state = state.evidently(Fact(size, True))
        state = state.termwise(parts, simplified(state.context, rest / size), strict)
        return state.adding_up(state.facts[-1].term)

    return spread(state) if state.context.shows(Fact(size, True)) else state.split(-size, by_numbers, spread)


def with_hypotheses(state: BinderProof) -> Iterator[Move]:
    """Term by term, after taking away multiples of hypotheses such as sum(p) = 1."""
    facts = [fact.term for fact in informative(state) if linear_binders(fact.term)]
    for span in _ranges(state) if facts else ():
        goal = linear_in(state, state.goal.term, span)
        if goal.parts and goal.is_plain:
            known = _linear_facts(state, facts, span)
            for taken in islice(dict.fromkeys(_combinations(state, goal, known)), _MAX_COMBINATIONS):
                yield Move(1, partial(_less, taken, span))


def _linear_facts(state: BinderProof, facts: list[Term], span: tuple[object, ...]) -> dict[Term, Linear]:
    """One half of each equation is enough, as a multiple may be negative. Mere signs are left out."""
    found: dict[Term, Linear] = {}
    seen = set[Term]()
    for term in reversed(facts):
        if term not in linear_binders(term) and state.form(term).term not in seen:
            seen |= {state.form(term).term, state.form(-term).term}
            linear = linear_in(state, term, span)
            if linear.parts and linear.is_plain:
                found[term] = linear
    return found


def _combinations(state: BinderProof, goal: Linear, known: dict[Term, Linear]) -> Iterator[Combination]:
    """Multiples of the facts that cancel the goal's rest, or one of the products in its bodies."""
    if not known:
        return
    inside, point = at_any_point(state.context, goal.parts[0][1])

    def weights(linear: Linear) -> dict[Term | None, Term]:
        body = add(*[weight * enter(binder, point)[0] for weight, binder in linear.parts])
        found: dict[Term | None, Term] = {} if linear.rest is ZERO else {None: linear.rest}
        return found | {p: w for p, w in separated(inside, body, point.data).items() if p is not ONE}

    wanted, offered = weights(goal), {term: weights(linear) for term, linear in known.items()}
    together, others = list[tuple[Term, Term]](), list[Combination]()
    for term, own in offered.items():
        ratios = {key: state.form(wanted[key] / own[key]).term for key in own if key in wanted}
        shared = [((ratio, term),) for key, ratio in ratios.items() if key is not None]
        together += shared[0] if shared else []
        yield from shared
        if None in ratios:  # a bound such as delta is cancelled, whatever else the rest has
            line = state.form(goal.rest).linear(own[None]) if own[None].op == "var" else None
            others += [((ratio, term),) for ratio in [*(line or ())[:1], ratios[None]]]
    yield from others
    if len(together) > 1:
        yield tuple(together)


def _less(taken: Combination, span: tuple[object, ...], state: BinderProof) -> Proof:
    products = [weight * term for weight, term in taken]
    state = state.evidently(*map(Fact, products))
    left = state.goal.term - combined(taken)
    state = state.suffices(Fact(left, state.goal.strict), lambda last: last.adding_up(left, *products))
    linear = linear_in(state, left, span)
    return compared(linear, state) if linear.parts else by_numbers(state)


def by_linearity(state: BinderProof) -> Iterator[Move]:
    """The goal's means expand into those that cancel, or whose values are known."""
    means = [binder for binder in linear_binders(state.goal.term) if binder.op == "mean"]
    values = {binder: expansion(state.context, binder) for binder in means if binder.args[0].op == "add"}
    left = linear_binders(state.form(replace(state.goal.term, values)).term) if values else means
    if values and all(binder.args[0].op == "entry" for binder in left):
        yield Move(0, lambda start: by_numbers(instantiated(expanded(start)).within(AT_A_GLANCE)))


def by_expanding(state: BinderProof) -> Iterator[Move]:
    """Expand the binders of the goal and of the facts, if some then have a part in common."""
    own = linear_binders(state.goal.term)
    if not own:
        return
    binders = list(dict.fromkeys(own + linear_binders(*[fact.term for fact in informative(state)])))
    parts = [linear_binders(expansion(state.context, binder)) for binder in binders]
    shapes = [_shape(part) for found in parts for part in found]
    is_shared = (
        len(set(shapes)) < len(shapes) and len({state.form(b).term for b in binders}) + len(shapes) > 2
    )
    if is_shared or not all(parts):
        yield Move(1, partial(_expanding, binders))


def _shape(binder: Term) -> object:
    """What a shift or a cut leaves as it is."""
    if binder.op != "sum":
        return binder
    return frozenset([part.data for part in subterms(binder) if part.op == "entry"]) or binder.args[0]


def _expanding(binders: list[Term], state: BinderProof) -> Proof:
    return by_numbers(with_signs(related(state, binders)))
