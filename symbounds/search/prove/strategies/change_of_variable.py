"""Changes of variable that untie hypotheses, remove roots or bring infinity to zero."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import combinations

from symbounds.kernel.rules import Proof, distance
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, fresh_name, num, substitute, subterms, var
from symbounds.search.forms import Form, difference, is_root, is_transcendental, quotient, replace
from symbounds.search.prove.algebraic.system import is_algebraic
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.regions import Edge

NEW = var("?")  # stands for the new variable; no formula has this name
_MAX_ROOT_DEGREE = 6  # of a root that a new variable replaces
_FEW_BOUNDS = 3  # lower bounds; with more, the choice of a shift is a guess, and costs a move


def changing(
    name: str,
    old: Term,
    new: Term,
    positive: bool | None,
    state: PartialProof,
    swaps: Mapping[Term, Term] = {},
) -> Proof:
    """Replace the variable by `old`, in NEW = `new`. NEW is > 0 if `positive`, and >= 0 if it is False.

    `swaps` has parts of the goal, each as it is best written in NEW.
    """
    t = var(fresh_name("t", (state.context.variables | state.goal.term.variables) - {name}))
    forward, back = {name: substitute(old, {NEW.data: t}), NEW.data: t}, {t.data: new}
    sign = () if positive is None else (Fact(t, positive),)
    state = state.defining(new)
    for fact in sign:
        state = state.have(fact.at(back))
    for fact in state.facts:
        state = state.have_as(fact.at(forward).at(back), fact.term)
    premises = (*sign, *[fact.at(forward) for fact in state.facts])
    goal = Fact(replace(state.goal.term, swaps), state.goal.strict).at(forward)
    lemma = Sequent(premises, state.context.integers - {name}, goal)
    proof = state.prove_apart(lemma)
    return state.use(lemma, proof, back).ring(lemma.goal.at(back).term).close()


def ordering(goal: Goal) -> Iterator[Move]:
    """A polynomial tight where its variables agree: order them, and write each as the next plus a gap."""
    if len(goal.names) < 3 or not goal.is_normal or any(atom.op != "var" for atom in goal.form.slots):
        return
    variables = [var(name) for name in goal.names]
    ranges = [goal.context.enclose(x) for x in variables]
    edges = [
        (name, edge) for name in goal.names for edge in goal.region.edges(name) if edge.fact in goal.linked
    ]
    if any(known.lo != 0 or known.bounded for known in ranges) or any(
        edge.value.op != "var" for _, edge in edges
    ):
        if edges and all(known.lo == 0 and not known.bounded for known in ranges):
            yield from _shifts(edges)
        return
    if goal.samples.vanishes(substitute(goal.term, dict.fromkeys(goal.names, variables[0]))):
        for a, b in combinations(variables, 2):
            if not goal.samples.sign(a - b):
                yield Move(0, partial(PartialProof.cases, term=a - b))
                return
    yield from _shifts(edges)


def _shifts(edges: list[tuple[str, Edge]]) -> Iterator[Move]:
    lower = [(name, edge) for name, edge in edges if edge.side > 0]
    for name, edge in sorted(lower, key=lambda pair: sum(other == pair[0] for other, _ in lower))[:1]:
        yield Move(1 if len(lower) > _FEW_BOUNDS else 0, _shift(name, edge))


def _shift(name: str, edge: Edge) -> Callable[[PartialProof], Proof]:
    """Take the distance from the edge as the new variable."""
    gap = distance(name, edge.value, edge.side)
    return partial(changing, name, edge.value + edge.side * NEW, gap, edge.fact.strict)


def straightening(goal: Goal) -> Iterator[Move]:
    """A variable that is held near a term in the others gives way to the error, which has a fixed range."""
    for name in sorted(goal.term.variables - goal.region.integers) if goal.linked else ():
        edges = goal.region.edges(name)
        holding = [fact for fact in goal.state.facts if name in fact.term.variables]
        if len(edges) == len(holding) == 2 and edges[0].side != edges[1].side and edges[0].value.variables:
            width = goal.state.form(edges[0].value - edges[1].value).term
            if not width.variables:
                centre = goal.state.form((edges[0].value + edges[1].value) / 2).term
                yield Move(0, partial(changing, name, centre + NEW, var(name) - centre, None))
                return


def reciprocal(goal: Goal) -> Iterator[Move]:
    """Put 1/t for a positive variable, which brings infinity to 0."""
    for name in goal.names if goal.is_normal and not goal.is_discrete else ():
        known = goal.context.enclose(var(name))
        if known.above_zero(strict=True) and not known.bounded and _is_regular_at_infinity(goal, name):
            yield Move(1, partial(changing, name, 1 / NEW, 1 / var(name), True))


def _roots(goal: Goal) -> Iterator[Move]:
    """Put t^n for a variable whose n-th root occurs."""
    for atom in goal.form.slots:
        if is_root(atom) and atom.args[0].op == "var" and atom.args[1].data.q <= _MAX_ROOT_DEGREE:
            x, degree = atom.args[0], atom.args[1].data.q
            yield Move(1, partial(changing, x.data, NEW ** num(degree), x ** num(1, degree), False))


def rationalising(goal: Goal) -> Iterator[Move]:
    """The goal's one square root takes the place of a variable that its radicand is linear in.

    The normal form would split the root of a product, and a derivative would multiply the pieces.
    """
    roots = [part for part in goal.parts if part.op == "sqrt" or is_root(part) and part.args[1].data.q > 1]
    if [root.op for root in roots] != ["sqrt"] or all(is_algebraic(fact.term) for fact in goal.linked):
        return
    form = goal.state.form(roots[0].args[0])
    for name in sorted(roots[0].variables - goal.region.integers) if len(roots[0].variables) > 1 else ():
        line = form.linear(var(name))
        inside = any(
            name in part.variables for f in goal.linked for part in subterms(f.term) if part.op == "ln"
        )
        if line and not inside and goal.context.enclose(line[0]).sign(strict=True):
            old = quotient(difference(NEW**2, line[1]), line[0])
            yield Move(0, partial(changing, name, old, roots[0], False, swaps={roots[0]: NEW}))
            return


def clearing_roots(goal: Goal) -> Iterator[Move]:
    """With nothing but variables and their roots, the goal becomes a polynomial."""
    atoms = (
        [atom for atom in goal.form.slots if atom.variables] if goal.is_normal and len(goal.names) > 1 else []
    )
    if atoms and all(atom.op == "var" or (is_root(atom) and atom.args[0].op == "var") for atom in atoms):
        yield from [move._replace(cost=0) for move in _roots(goal)][:1]


def substitutions(goal: Goal) -> Iterator[Move]:
    """The changes that are only guesses: a root, a ratio of two variables, or the gap to an edge."""
    if goal.is_discrete or not goal.is_normal:
        return
    positive = [n for n in goal.names if goal.context.enclose(var(n)).above_zero(strict=True)]
    yield from _roots(goal)
    for name in positive:
        for other in positive:
            if name < other and _is_homogeneous(goal, name, other):
                yield Move(1, partial(changing, name, NEW * var(other), var(name) / var(other), True))
    for name in goal.names:
        for edge in goal.region.edges(name):
            if edge.value.variables:
                yield Move(2, _shift(name, edge))


def _occurrences(form: Form, name: str) -> int:
    """The atoms that hold the variable inside them, and one more if it occurs at all."""
    inside = [atom for atom in form.slots if name in atom.variables and atom.op != "var"]
    return len(inside) + 1 if name in form.term.variables else len(inside)


def _is_homogeneous(goal: Goal, name: str, other: str) -> bool:
    """Whether, in terms of their ratio, the second variable leaves some logarithm or root."""
    moved = goal.state.form(substitute(goal.term, {name: var(name) * var(other)}))
    hard = [goal.state.form(f) for f, _ in moved.factors[1] if name in f.variables]
    return sum(_occurrences(form, other) for form in hard) < _occurrences(goal.form, other)


def _is_regular_at_infinity(goal: Goal, name: str) -> bool:
    """Whether each function of the variable still has a limit where its reciprocal is 0."""
    x = var(name)
    moving = [atom for atom in goal.form.slots if name in atom.variables and is_transcendental(atom)]
    bounded = [atom for atom in moving if atom.op != "ln" and goal.context.enclose(atom.args[0]).bounded]
    logs = [atom for atom in moving if atom.op == "ln"]
    if not moving or len(bounded) + len(logs) < len(moving):
        return False
    return all(
        atom.op != "ln" or atom.args[0] is not x
        for atom in goal.state.form(substitute(goal.term, {name: 1 / x})).slots
    )
