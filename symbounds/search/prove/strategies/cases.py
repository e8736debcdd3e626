"""Case splits that remove abs, min and max, or set apart a boundary where the laws of algebra fail."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import Term, subterms
from symbounds.search.forms import difference, is_transcendental, negated, replace
from symbounds.search.prove.goal import Move, Task
from symbounds.search.prove.partial_proof import Path, Stuck

_CORNERS = ("abs", "min", "max")


def _branches(corner: Term) -> tuple[Term, Term, Term]:
    """A term, and what the corner is where that is >= 0 and where it is <= 0."""
    if corner.op == "abs":
        return corner.args[0], corner.args[0], negated(corner.args[0])
    a, b = corner.args
    return (difference(a, b), a, b) if corner.op == "max" else (difference(a, b), b, a)


def corners(task: Task) -> Iterator[Move]:
    for fact in task.linked:
        for part in subterms(fact.term, bodies=False):
            if part.op in _CORNERS and part.variables:
                yield Move(0, partial(_open_hypothesis, fact, part))
                return
    found = [part for part in task.parts if part.op in _CORNERS]
    # Innermost first if it is small; a large one is more likely to be bounded on both sides, with no cases.
    for part in sorted(found, key=lambda t: t.size)[:1]:
        yield Move(0, partial(_open_goal, task, part))


def _open_hypothesis(fact: Fact, corner: Term, path: Path) -> Proof:
    pivot, above, below = _branches(corner)

    def branch(value: Term, inner: Path) -> Proof:
        opened = Fact(replace(fact.term, {corner: value}), fact.strict)
        facts = [opened if other == fact else other for other in inner.facts]
        return inner.have_as(opened, fact.term).keeping(facts).prove()

    return path.split(pivot, partial(branch, above), partial(branch, below))


def _open_goal(task: Task, corner: Term, path: Path) -> Proof:
    pivot, above, below = _branches(corner)

    def branch(value: Term, inner: Path) -> Proof:
        inner = inner.ring(replace(task.term, {corner: value}))
        if (
            inner.facts != path.facts
            and task.samples.allow(inner.goal.term)
            and task.samples.defined(inner.goal.term)
        ):
            with suppress(Stuck):
                return inner.keeping(path.facts).prove()
        return inner.prove()

    side = task.samples.sign(pivot)
    if side:
        with suppress(Stuck):
            return branch(
                above if side > 0 else below, path.have(Fact(pivot if side > 0 else negated(pivot)))
            )
    return path.split(pivot, partial(branch, above), partial(branch, below))


def boundaries(task: Task) -> Iterator[Move]:
    """0^x, xlogx(0) and a binomial outside its range do not open into exp, ln and factorials."""
    for part in task.parts:
        if part.op == "binomial":
            n, k = part.args
            needs = [Fact(k), Fact(difference(n, k))]
        elif part.op == "xlogx" or (part.op == "pow" and _is_general_power(task, part)):
            is_zero = task.context.enclose(part.args[0]).hi == 0  # then 0^x is 0 unless x is
            needs = [Fact(part.args[-1 if is_zero else 0], True)]
        else:
            continue
        for need in needs:
            if not task.context.shows(need) and need not in task.path.facts:
                yield Move(0, partial(_settle, task, need))
                return


def _is_general_power(task: Task, power: Term) -> bool:
    exponent = task.context.enclose(power.args[1])
    return exponent.lo != exponent.hi


def _settle(task: Task, need: Fact, path: Path) -> Proof:
    if task.samples.allow(need.term) and not (need.strict and task.samples.touches(need.term)):
        with suppress(Stuck):
            known = path.have(need)
            return known.ring(known.form(task.term).term).prove()

    def branch(inner: Path) -> Proof:
        return inner.ring(inner.form(task.term).term).prove()

    return path.split(negated(need.term) if need.strict else need.term, branch, branch)


def on_a_sign(task: Task) -> Iterator[Move]:
    """Split where a variable, a logarithm or a difference of variables changes sign."""
    if not task.is_normal or len(task.names) < 2:
        return
    variables = [part for part in task.parts if part.op == "var"]
    pivots = variables + [a.args[0] - 1 for a in task.form.slots if a.op == "ln" and is_transcendental(a)]
    pivots += [a - b for a in variables for b in variables if a.data < b.data]
    for pivot in [p for p in pivots if {1, -1} <= set(task.samples.signs(p))][:3]:
        yield Move(2, partial(Path.cases, term=pivot))
