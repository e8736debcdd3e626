"""Follow the goal as it is written: a sum of positive parts, a product of signed ones, a logarithm."""

from collections.abc import Iterator
from functools import partial

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, add
from symbounds.search.forms import signed, summands
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof


def by_parts(goal: Goal) -> Iterator[Move]:
    """Prove the sign of each summand or factor, or compare the argument of a logarithm with 1."""
    term, samples = goal.term, goal.samples
    side = -1 if term.op == "neg" else 1
    inner = signed(term, side)
    needs: list[Fact] = []
    if inner.op in ("ln", "log2", "log10"):
        needs = [Fact(signed(inner.args[0] - 1, side), goal.strict)]
    elif inner.op == "mul" and all(signs := [samples.sign(part) for part in inner.args]):
        needs = [Fact(signed(part, sign), goal.strict) for part, sign in zip(inner.args, signs)]
    elif term.op == "add" and all(samples.sign(part) > 0 for part in summands(term)):
        needs = _each_positive(goal, summands(term))
    if needs:
        yield Move(0, partial(_from, needs))


def by_groups(goal: Goal) -> Iterator[Move]:
    """Gather the normal form, by logarithms, by sines or by variables, into parts that are >= 0."""
    if not goal.is_normal:
        return
    options = [[c * product for product, c in goal.form.grouped(lambda atom: atom.op != "ln")]]
    if len(goal.names) > 1:
        options.append([c * product for product, c in goal.form.grouped(lambda atom: atom.op == "sin")])
        by_names: dict[frozenset[str], list[Term]] = {}
        for monomial in goal.form.monomials:
            by_names.setdefault(monomial.variables, []).append(monomial)
        options.append([add(*monomials) for monomials in by_names.values()])
    for parts in options:
        if len(parts) > 1 and all(map(goal.samples.allow, parts)):
            yield Move(0, partial(_summed, parts, _each_positive(goal, parts)))
            return


def _each_positive(goal: Goal, parts: list[Term]) -> list[Fact]:
    """Each part is >= 0. For a strict goal, one that stays clear of zero is > 0."""
    firm = next((part for part in parts if goal.strict and not goal.samples.touches(part)), None)
    return [Fact(part, part is firm) for part in parts]


def _summed(parts: list[Term], needs: list[Fact], state: PartialProof) -> Proof:
    return _from(needs, state.ring(add(*parts)))


def _from(needs: list[Fact], state: PartialProof) -> Proof:
    for need in needs:
        state = state.have(need)
    return state.close()
