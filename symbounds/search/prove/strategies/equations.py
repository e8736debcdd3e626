"""Use an equation such as y^2 = x^2 + x: solve it for a variable, or divide the goal by it."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ZERO, Term, num, var
from symbounds.search.forms import is_transcendental, negated, quotient, signed
from symbounds.search.prove import lemmas
from symbounds.search.prove.algebraic.system import is_algebraic
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof


def dividing(goal: Goal) -> Iterator[Move]:
    """A multiple of an equation is zero, whatever the sign of the other factor."""
    for fact in goal.linked if not goal.strict else ():
        if goal.context.enclose(fact.term).hi == 0 and fact in goal.region.forms:
            zeros = {factor for factor, power in goal.region.forms[fact].factors[1] if power > 0}
            if zeros and zeros <= {factor for factor, power in goal.form.factors[1] if power > 0}:
                weight = goal.state.form(quotient(goal.term, fact.term)).term
                yield Move(0, partial(_as_a_multiple, weight, fact))
                return


def _as_a_multiple(weight: Term, equation: Fact, state: PartialProof) -> Proof:
    return state.defining(weight).ring(weight * equation.term).close()


def solving(goal: Goal) -> Iterator[Move]:
    """An equation a*y^n + c = 0 makes y a root, once the sign of y is known."""
    found = []
    for fact, form in goal.region.forms.items() if goal.linked else ():
        for name in sorted(fact.term.variables) if goal.context.enclose(fact.term).hi == 0 else ():
            parts = None if name in goal.region.integers else form.binomial(name)
            if parts and goal.context.enclose(parts[0]).sign(strict=True):
                side = goal.context.enclose(var(name)).sign(strict=False)
                inside = any(name in atom.variables for atom in goal.form.slots if is_transcendental(atom))
                found.append(((not side, inside, parts[0].size + parts[2].size), name, side, fact, parts))
    for _, name, side, fact, parts in sorted(found, key=lambda row: row[:2])[:1]:
        if side:
            yield Move(0, partial(_as_a_root, name, side, fact, parts))
        else:  # sums of squares do better on a polynomial, with no cases
            yield Move(2 if is_algebraic(goal.term) else 0, partial(PartialProof.cases, term=var(name)))


def _as_a_root(
    name: str, side: int, equation: Fact, parts: tuple[Term, int, Term], state: PartialProof
) -> Proof:
    (lead, degree, rest), size = parts, signed(var(name), side)
    weight = signed(lead, side**degree)
    radicand = state.form(quotient(negated(rest), weight)).term
    zero = quotient(equation.term, weight)  # which is size^degree - radicand
    known = state.context.enclose(size).above_zero(strict=True)
    state = state.defining(zero).have_as(Fact(radicand, known), size**degree - zero)
    # The normal form takes the root of each factor, so it needs their signs. They are useful bounds too.
    factors = [factor for factor, _ in state.form(radicand).factors[1] if factor.variables]
    bounds = [
        Fact(signed(f, s)) for f in factors if len(factors) > 1 and (s := state.region().samples.sign(f))
    ]
    others = [fact for fact in state.facts if name not in fact.term.variables]
    for bound in bounds:
        state = state.keeping([*others, Fact(radicand, known)]).have(bound).keeping(state.facts)
    root = radicand ** num(1, degree)
    lemma, proof = lemmas.from_powers(degree)
    for a, b, gap in ((size, root, zero), (root, size, -zero)):
        values = {"a": a, "b": b}
        state = state.have_as(lemma.premises[-1].at(values), gap).use(lemma, proof, values)
    solved = {name: signed(root, side)}
    moved = [fact.at(solved) for fact in state.facts]
    state = state.equal(name, solved[name])
    facts = [fact for fact in moved if state.form(fact.term).term is not ZERO]
    return state.keeping([*facts, Fact(radicand, known), *bounds]).prove()
