"""Closing a goal as a matter of numbers: each sum, inner product or unknown value becomes a variable."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeVar
from weakref import WeakKeyDictionary

from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.functions.row import exp
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.rules import Proof
from symbounds.kernel.signatures import ASSERTIONS
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ZERO, Term, fresh_name, num, subterms, var
from symbounds.search.binders.combinations import Combinations
from symbounds.search.binders.elimination import Elimination, Falsified
from symbounds.search.binders.kinks import has_kink, on_both_sides, opened
from symbounds.search.binders.lengths import tidied
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.rewriting import NO_OFFERS, Offers, Supply, rewritten, supplied, with_radicands
from symbounds.search.forms import difference, replace
from symbounds.search.prove.partial_proof import BOUND, PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Paused, Prover
from symbounds.search.prove.subgoals import bearing_on

T = TypeVar("T")

OPAQUE = frozenset(("entry", "dot", "norm", "step", *BINDERS))
# The scalar prover's budget, and the subgoals that it may try for each unit of ours.
_SCALAR_BUDGET, _SUBGOALS = 4, 15
AT_A_GLANCE = -2  # the budget at which only a linear combination of the facts is tried
_MAX_VARIABLES = 9  # of a lemma that goes to the scalar prover whole

# For each search, the largest budget with which a goal or a lemma has failed.
_failures: WeakKeyDictionary[Prover, dict[object, float]] = WeakKeyDictionary()


def atoms(*terms: Term) -> list[Term]:
    """The outermost parts that the scalar prover cannot look into."""
    found: dict[Term, None] = {}
    seen, pending = set[Term](), list(reversed(terms))
    while pending:
        term = pending.pop()
        if term.op in OPAQUE:
            found[term] = None
        elif term not in seen:
            seen.add(term)
            pending += reversed(term.args)
    return list(found)


def informative(state: BinderProof) -> list[Fact]:
    """The facts that say more than that a term is defined, and are not quantified."""
    facts = [fact for fact in dict.fromkeys(state.facts) if fact.term.op not in ASSERTIONS]
    return [fact for fact in facts if fact.strict or fact.term.op not in ("abs", "norm")]


def at_hand(state: BinderProof) -> Offers:
    return dict.fromkeys(informative(state), lambda same: same)


def by_numbers(state: BinderProof, offers: Offers = NO_OFFERS) -> Proof:
    """Prove the goal from the facts and the offers, with no quantifier and no law of any binder."""
    with suppress(*DEAD_ENDS):
        return state.close()

    def attempt() -> Proof:
        ready, known = state.defining(state.goal.term).within(-1), {**at_hand(state), **offers}
        known |= _exponentiated(state, known)
        with suppress(*DEAD_ENDS):
            if state.budget > AT_A_GLANCE and has_kink([f.term for f in (state.goal, *known)], ready.context):
                sides = opened(known, ready.context)
                return on_both_sides(ready, lambda inner: from_offers(inner.within(AT_A_GLANCE), sides))
        with suppress(*DEAD_ENDS):
            ready, known = rewritten(ready, known)  # type: ignore[assignment]
        return from_offers(ready.within(state.budget), known)

    return once(
        state, (state.context.facts, state.facts, state.context.integers, state.goal, *offers), attempt
    )


def _exponentiated(state: BinderProof, offers: Offers) -> dict[Fact, Supply]:
    """A fact about the logarithm of an unknown, as one about the unknown, if the goal has it bare."""
    own, found = set(subterms(state.goal.term, bodies=False)), dict[Fact, Supply]()
    for fact, supply in offers.items():
        parts = subterms(fact.term, bodies=False)
        if any(part.op == "ln" and part not in own and own.intersection(atoms(part)) for part in parts):
            found[Fact(exp(fact.term) - 1, fact.strict)] = supply
    return found


def once(state: BinderProof, key: object, attempt: Callable[[], T]) -> T:
    """Make the attempt, unless it has failed with this budget, or failed with budget to spare."""
    failures, before = _failures.setdefault(state.solver.scalar, {}), state.solver.cutoffs
    if failures.get(key, -math.inf) >= state.budget:
        state.solver.cutoffs += AT_A_GLANCE < failures[key] < math.inf
        raise Stuck
    try:
        return attempt()
    except DEAD_ENDS:
        is_final = state.solver.cutoffs == before and state.budget > AT_A_GLANCE
        failures[key] = math.inf if is_final else state.budget
        raise Stuck from None


def from_offers(state: BinderProof, offers: Offers) -> Proof:
    """As `by_numbers`, from the offers alone and without rewriting."""
    context = state.context
    goal, *others = tidied([state.goal.term, *[fact.term for fact in offers]], context)
    # Each fact in normal form, with a term of plain sign that it equals and the offer that gives that sign.
    normal = {Fact(term, f.strict): f for term, f in zip(others, offers) if term is not ZERO or f.strict}
    lemma, premises, swaps = _abstracted(context, Fact(goal, state.goal.strict), normal)
    order = [name.data for atom, name in sorted(swaps.items(), key=lambda pair: _rank(context, pair[0]))]
    lemma, proof = once(state, lemma, partial(_proved, state, lemma, order))
    names = lemma.goal.term.variables.union(*[fact.term.variables for fact in lemma.premises])
    values = {name.data: atom for atom, name in swaps.items() if name.data in names}
    state, used = state.within(-1), [premises[fact] for fact in lemma.premises]
    sources = [normal[fact] for fact in used if fact in normal]
    state = supplied(state, offers, *sources)
    state = with_radicands(state, state.goal.term, *[fact.term for fact in sources], *values.values())
    for fact in used:
        state = state.have_as(fact, normal[fact].term if fact in normal else ZERO)
    if state.context.contradictory:
        return state.close()
    lemma = lemma._replace(integers=lemma.integers & (names | context.integers))
    return state.ring(goal).use(lemma, proof, values).close()


def _rank(context: Context, atom: Term) -> tuple[bool, bool, bool]:
    """Of two atoms that multiply each other, the later is taken for the coefficient."""
    return atom.op != "dot", atom.op not in BINDERS, bool(context.enclose(atom).sign(strict=False))


def _abstracted(
    context: Context, goal: Fact, known: Iterable[Fact]
) -> tuple[Sequent, dict[Fact, Fact], dict[Term, Term]]:
    """A lemma with a variable for each atom; the fact that each premise stands for; and those variables."""
    facts, swaps = list(known), dict[Term, Term]()
    taken, integers = context.variables | goal.term.variables, set(context.integers)
    found = atoms(goal.term, *[fact.term for fact in facts])
    for atom in found:
        swaps[atom] = var(name := fresh_name(f"s_{len(swaps) + 1}", taken))
        integers |= {name} if context.is_integer(atom) else set()
        values = context.enclose(atom)
        if is_finite(values.lo) and values.lo.height_bits() < 64:
            facts.append(Fact(difference(atom, num(values.lo)), values.lo_open))
        if is_finite(values.hi) and values.hi.height_bits() < 64:
            facts.append(Fact(difference(num(values.hi), atom), values.hi_open))
    for length in [atom for atom in found if atom.op == "norm"]:
        (square,) = tidied([length**2], context)
        if set(atoms(square)) <= set(found):
            facts += [Fact(length**2 - square), Fact(square - length**2)]
    premises = {Fact(replace(fact.term, swaps), fact.strict): fact for fact in reversed(facts)}
    abstract = Fact(replace(goal.term, swaps), goal.strict)
    return Sequent(tuple(reversed(premises)), frozenset(integers), abstract), premises, swaps


def _proved(state: BinderProof, lemma: Sequent, unknowns: list[str]) -> tuple[Sequent, Proof]:
    """The lemma with the premises that it needs, and a proof, by the cheapest means that finds one."""
    if lemma.goal.term is ZERO and not lemma.goal.strict:
        return lemma._replace(premises=()), BOUND
    is_false = False
    with suppress(*DEAD_ENDS):
        combinations = Combinations(lemma)
        if found := combinations.linear() or state.budget > AT_A_GLANCE and combinations.with_products():
            return found
        is_false = combinations.is_decisive
    if is_false or state.budget <= AT_A_GLANCE:
        raise Stuck
    lemma = bearing_on_goal(lemma)
    reals = [name for name in unknowns if name not in lemma.integers]
    try:
        with suppress(*DEAD_ENDS):
            elimination = Elimination(lemma, reals, state.solver.scalar, partial(scalar_proof, state))
            if elimination.unknowns:
                return elimination.proof()
    except Falsified:
        raise Stuck from None
    if len(lemma.goal.term.variables.union(*[f.term.variables for f in lemma.premises])) > _MAX_VARIABLES:
        raise Stuck
    return lemma, scalar_proof(state, lemma)


def bearing_on_goal(lemma: Sequent) -> Sequent:
    return lemma._replace(premises=tuple(bearing_on(lemma.goal, lemma.premises)))


def scalar_proof(state: BinderProof, lemma: Sequent) -> Proof:
    """A proof of a lemma about numbers alone, with effort in proportion to the budget."""
    prover = state.solver.scalar
    prover.pause_at, before = prover.goals_tried + _SUBGOALS * max(state.budget + 2, 1), prover.cutoffs
    start = PartialProof(
        prover, Context(lemma.integers, lemma.premises), lemma.premises, lemma.goal, _SCALAR_BUDGET
    )
    try:
        return start.prove()
    except Paused:
        state.solver.cutoffs += 1
        raise Stuck from None
    finally:
        state.solver.cutoffs += prover.cutoffs > before
