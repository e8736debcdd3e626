"""Closing a goal as a matter of numbers: each sum, inner product or unknown value becomes a variable."""

from contextlib import suppress

from symbounds.kernel.algebra import with_algebra
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.rules import Proof
from symbounds.kernel.signatures import ASSERTIONS
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, fresh_name, num, var
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import difference, replace
from symbounds.search.prove.partial_proof import PartialProof, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Paused

OPAQUE = frozenset(("entry", "dot", "step", *BINDERS))
# The scalar prover's budget, and the subgoals that it may try for each unit of ours.
_SCALAR_BUDGET, _SUBGOALS = 4, 15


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


def by_numbers(state: BinderProof) -> Proof:
    with suppress(*DEAD_ENDS):
        return state.close()
    facts = informative(state)
    terms = [state.goal.term, *[fact.term for fact in facts]]
    goal, *others = with_algebra(state.context, lambda algebra: [algebra.normal(term) for term in terms])
    state = state.within(-1).ring(goal).within(state.budget)
    with suppress(*DEAD_ENDS):
        return state.close()
    normal = dict(zip(facts, others))
    kept = []
    for fact in _bearing_on(goal, normal):
        kept.append(Fact(normal[fact], fact.strict))
        state = state.within(-1).have_as(kept[-1], fact.term).within(state.budget)
    return _as_variables(state, kept)


def _bearing_on(goal: Term, normal: dict[Fact, Term]) -> list[Fact]:
    """The facts that share an atom or a variable with the goal, directly or through one another."""

    def names(term: Term) -> frozenset[object]:
        found = atoms(term)
        return frozenset(found) | replace(term, dict.fromkeys(found, num(1))).variables

    mentioned, reached = {fact: names(term) for fact, term in normal.items()}, names(goal)
    while (wider := reached.union(*[found for found in mentioned.values() if found & reached])) != reached:
        reached = wider
    return [fact for fact, found in mentioned.items() if found & reached]


def _as_variables(state: BinderProof, facts: list[Fact]) -> Proof:
    context, swaps = state.context, dict[Term, Term]()
    taken, integers = context.variables | state.goal.term.variables, set(context.integers)
    for atom in atoms(state.goal.term, *[fact.term for fact in facts]):
        swaps[atom] = var(name := fresh_name(f"s_{len(swaps) + 1}", taken))
        integers |= {name} if context.is_integer(atom) else set()
        known = context.enclose(atom)
        if is_finite(known.lo) and known.lo.height_bits() < 64:
            facts.append(Fact(difference(atom, num(known.lo)), known.lo_open))
        if is_finite(known.hi) and known.hi.height_bits() < 64:
            facts.append(Fact(difference(num(known.hi), atom), known.hi_open))
    premises = tuple([Fact(replace(fact.term, swaps), fact.strict) for fact in facts])
    lemma = Sequent(premises, frozenset(integers), Fact(replace(state.goal.term, swaps), state.goal.strict))
    proof = scalar_proof(state, lemma)
    return state.within(-1).use(lemma, proof, {name.data: atom for atom, name in swaps.items()}).close()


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
