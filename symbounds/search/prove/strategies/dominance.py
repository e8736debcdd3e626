"""One positive term outweighs the negative ones, each by a fixed share: the usual picture far out."""

from collections.abc import Iterator
from functools import partial

from flint import arb, fmpq

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, add, num
from symbounds.search.forms import is_root, is_transcendental, negated
from symbounds.search.numbers import exact, simplest_between
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof

_MAX_TOTAL_SHARE = 0.8  # the shares may add up to this much, as samples underestimate them
_MAX_TERMS = 14  # of a sum in which a leader is looked for


def groupings(goal: Goal) -> list[list[Term]]:
    """The goal as sums: of one term for each transcendental part, and of monomials."""
    if not goal.is_normal or goal.is_discrete:
        return []
    by_kind = goal.form.grouped(
        lambda atom: is_transcendental(atom) or (is_root(atom) and bool(atom.variables))
    )
    by_monomial = goal.form.grouped(lambda atom: bool(atom.variables))
    sums = dict.fromkeys(tuple([c * product for product, c in groups]) for groups in (by_kind, by_monomial))
    return [list(parts) for parts in sums if 3 <= len(parts) <= _MAX_TERMS]


def shares(goal: Goal, parts: list[Term], leader: Term, rows: range) -> dict[Term, arb] | None:
    """For each other part that is ever negative on these samples, its largest share of the leader."""
    lead, found = goal.samples.values(leader), {}
    if any(lead[row] <= 0 for row in rows):
        return None
    for part in parts:
        column = goal.samples.values(part)
        ratios = [(-column[row] / lead[row]).mid() for row in rows if column[row] < 0 and lead[row] > 0]
        if ratios:
            found[part] = max(ratios)
    return found if sum(found.values()) < _MAX_TOTAL_SHARE else None


def by_one_term(goal: Goal) -> Iterator[Move]:
    for parts in groupings(goal):
        for leader in parts:
            found = shares(goal, parts, leader, range(len(goal.samples.points)))
            if found is not None and goal.samples.sign(leader) > 0:
                yield Move(1, partial(_outweigh, parts, leader, found))
                return


def _outweigh(parts: list[Term], leader: Term, found: dict[Term, arb], state: PartialProof) -> Proof:
    """Give each negative part its share of the leader, and an equal slice of what is spare."""
    spare = (1 - exact(sum(found.values(), arb(0)).upper() + 1e-9)) / (len(found) + 1)
    pieces, left = [], fmpq(1)
    for part in parts:
        if part in found:
            least = exact(found[part].max(arb(1e-9)).upper())
            share = simplest_between(least + spare * 3 / 4, least + spare)
            pieces.append(num(share) * leader - negated(part))
            left -= share
        elif part is not leader:
            pieces.append(part)
    state = state.have(Fact(leader, state.goal.strict))
    for piece in pieces:
        state = state.have(Fact(piece))
    return state.ring(add(num(left) * leader, *pieces)).close()
