"""Replace a floor, a sum or another part by a variable, keeping what is known of it."""

from collections.abc import Iterator, Sequence
from functools import partial

from symbounds.kernel.algebra import with_algebra
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.intervals import is_finite
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ZERO, Term, add, call, fresh_name, num, substitute, subterms, var
from symbounds.search.forms import Form, difference, is_transcendental, replace, signed
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof

_MAX_END_BITS = 64  # an end of an enclosure that is longer is not worth keeping as a fact
_OPAQUE = ("entry", "factorial", "binomial", *BINDERS)


def _found(terms: Sequence[Term], ops: Sequence[str]) -> list[Term]:
    return [
        t
        for t in subterms(*terms, bodies=False)
        if t.op in ops and (t.variables or t.op in ("entry", *BINDERS))
    ]


def _terms(state: PartialProof) -> list[Term]:
    return [state.goal.term, *[fact.term for fact in state.facts]]


def roundings(goal: Goal) -> Iterator[Move]:
    """Replace a floor or a ceiling by an integer variable that has its defining facts."""
    for part in _found(_terms(goal.state), ("floor", "ceil"))[:1]:
        yield Move(0, partial(_with_definition, part))


def _with_definition(rounding: Term, state: PartialProof) -> Proof:
    return generalised(state.known(rounding), [rounding])


def sequences(goal: Goal) -> Iterator[Move]:
    """Worth doing when a hypothesis, perhaps that of an induction, speaks of the same things as the goal."""
    if _found([fact.term for fact in goal.linked], _OPAQUE) or _found([goal.term], ["entry"]):
        yield Move(0, partial(_in_common_terms, goal))


def lone_atoms(goal: Goal) -> Iterator[Move]:
    """A variable that occurs only in one function, or only squared, gives way to that term."""
    for name in goal.names if goal.is_normal and not goal.linked and not goal.region.integers else ():
        holders = [atom for atom in goal.form.slots if name in atom.variables]
        if len(holders) == 1:
            atom, odd = holders[0], goal.form.coefficients(holders[0])[1::2]
            is_free = not any(name in fact.term.variables for fact in goal.state.facts)
            is_alone = len(goal.names) > 1 and atom.variables == {name} and is_transcendental(atom)
            if is_free and atom.op in ("sin", "cos") or is_alone and _has_a_plain_range(goal, atom):
                yield Move(0, partial(generalised, atoms=[atom]))
            elif is_free and atom.op == "var" and len(goal.names) > 1 and all(c is ZERO for c in odd):
                even = goal.form.coefficients(atom)[::2]
                in_squares = add(*[c * (atom**2) ** n for n, c in enumerate(even)])
                yield Move(0, partial(_in_terms_of, in_squares, atom**2))


def on_a_circle(goal: Goal) -> Iterator[Move]:
    """The sine and cosine of an unbounded angle give way to any point on the unit circle."""
    for sine in _found([goal.term], ["sin"]) if goal.is_normal else ():
        cosine = call("cos", *sine.args)
        if cosine in goal.parts and not goal.context.enclose(sine.args[0]).bounded:
            yield Move(1, partial(_with_pythagoras, sine, cosine))
            return


def _with_pythagoras(sine: Term, cosine: Term, state: PartialProof) -> Proof:
    halves = [Fact(signed(sine**2 + cosine**2 - 1, side)) for side in (1, -1)]
    for half in halves:
        state = state.have_as(half, ZERO)
    return generalised(state.keeping([*state.facts, *halves]), [sine, cosine])


def _has_a_plain_range(goal: Goal, atom: Term) -> bool:
    known = goal.context.enclose(atom)
    return known.bounded and all(end.height_bits() < _MAX_END_BITS for end in (known.lo, known.hi))


def exponentials(goal: Goal) -> Iterator[Move]:
    """A variable that acts only through exp gives way to that, which brings an infinite end to 0."""
    for name in goal.names if goal.is_normal and not goal.linked and not goal.is_discrete else ():
        x, known = var(name), goal.context.enclose(var(name))
        if not any(atom.op == "ln" and name in atom.variables for atom in goal.form.slots) or known.bounded:
            continue
        side = -1 if is_finite(known.lo) else 1
        positive = Context(facts=[Fact(x, True)])
        moved = Form(substitute(goal.term, {name: signed(call("ln", x), side)}), positive).term
        if call("ln", x) not in subterms(moved):
            power = call("exp", signed(x, side))
            yield Move(1, partial(_in_terms_of, substitute(moved, {name: power}), power))


def _in_terms_of(rewritten: Term, part: Term, state: PartialProof) -> Proof:
    return generalised(state.ring(rewritten), [part])


def _in_common_terms(goal: Goal, state: PartialProof) -> Proof:
    """Normalise all at once, so that (n+1)! and n!, or two partial sums, share an atom."""
    terms = [goal.term, *[fact.term for fact in goal.linked]]
    normal, *others = with_algebra(state.context, lambda a: [a.field.term(a.of(term)) for term in terms])
    facts = [fact for fact in state.facts if fact not in goal.linked]
    for fact, term in zip(goal.linked, others):
        state = state.have_as(Fact(term, fact.strict), fact.term)
        facts.append(Fact(term, fact.strict))
    state = state.keeping(facts).ring(normal)
    return generalised(state, _found(_terms(state), _OPAQUE))


def generalised(state: PartialProof, atoms: list[Term]) -> Proof:
    """Prove the goal with a new variable in the place of each atom, within the range of that atom."""
    taken = set(state.context.variables | state.goal.term.variables)
    swaps: dict[Term, Term] = {}
    facts = list(state.facts)
    integers = set(state.context.integers)
    for atom in atoms:
        rounded = atom.op in ("floor", "ceil")
        name = fresh_name("j" if rounded else f"s_{len(swaps) + 1}", taken)
        taken.add(name)
        swaps[atom] = var(name)
        integers |= {name} if rounded else set()
        known = state.context.enclose(atom)
        if is_finite(known.lo) and known.lo.height_bits() < _MAX_END_BITS:
            facts.append(Fact(difference(atom, num(known.lo)), known.lo_open))
        if is_finite(known.hi) and known.hi.height_bits() < _MAX_END_BITS:
            facts.append(Fact(difference(num(known.hi), atom), known.hi_open))
    premises = tuple([Fact(replace(fact.term, swaps), fact.strict) for fact in facts])
    lemma = Sequent(premises, frozenset(integers), Fact(replace(state.goal.term, swaps), state.goal.strict))
    proof = state.prove_apart(lemma)
    return state.use(lemma, proof, {name.data: atom for atom, name in swaps.items()}).close()
