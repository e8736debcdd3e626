"""Changes of variable that untie hypotheses, remove roots or bring infinity to zero."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from symbounds.kernel.context import Context
from symbounds.kernel.rules import Proof, distance
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, fresh_name, num, substitute, var
from symbounds.search.forms import Form, is_root, is_transcendental
from symbounds.search.prove.goal import Move, Task
from symbounds.search.prove.partial_proof import Path
from symbounds.search.regions import Edge

NEW = var("?")  # stands for the new variable; no formula has this name


def changing(name: str, old: Term, new: Term, positive: bool | None, path: Path) -> Proof:
    """Replace the variable by `old`, in NEW = `new`. NEW is > 0 if `positive`, and >= 0 if it is False."""
    t = var(fresh_name("t", (path.context.variables | path.goal.term.variables) - {name}))
    forward, back = {name: substitute(old, {NEW.data: t})}, {t.data: new}
    sign = () if positive is None else (Fact(t, positive),)
    path = path.defining(new)
    for fact in sign:
        path = path.have(fact.at(back))
    for fact in path.facts:
        path = path.have_as(fact.at(forward).at(back), fact.term)
    premises = (*sign, *[fact.at(forward) for fact in path.facts])
    lemma = Sequent(premises, path.context.integers - {name}, path.goal.at(forward))
    proof = Path(path.solver, Context(lemma.integers, premises), premises, lemma.goal, path.budget).prove()
    return path.use(lemma, proof, back).ring(lemma.goal.at(back).term).close()


def ordering(task: Task) -> Iterator[Move]:
    """A polynomial tight where its variables agree: order them, and write each as the next plus a gap."""
    if len(task.names) < 3 or not task.is_normal or any(atom.op != "var" for atom in task.form.slots):
        return
    variables = [var(name) for name in task.names]
    ranges = [task.context.enclose(x) for x in variables]
    edges = [
        (name, edge) for name in task.names for edge in task.region.edges(name) if edge.fact in task.linked
    ]
    if any(known.lo != 0 or known.bounded for known in ranges) or any(
        edge.value.op != "var" for _, edge in edges
    ):
        if edges and all(known.lo == 0 and not known.bounded for known in ranges):
            yield from _shifts(edges)
        return
    if task.samples.vanishes(substitute(task.term, dict.fromkeys(task.names, variables[0]))):
        for a, b in combinations(variables, 2):
            if not task.samples.sign(a - b):
                yield Move(0, partial(Path.cases, term=a - b))
                return
    yield from _shifts(edges)


def _shifts(edges: list[tuple[str, Edge]]) -> Iterator[Move]:
    lower = [(name, edge) for name, edge in edges if edge.side > 0]
    for name, edge in sorted(lower, key=lambda pair: sum(other == pair[0] for other, _ in lower))[:1]:
        yield Move(len(lower) > 3, _shift(name, edge))


def _shift(name: str, edge: Edge) -> Callable[[Path], Proof]:
    gap = distance(name, edge.value, edge.side)
    return partial(changing, name, edge.value + edge.side * NEW, gap, edge.fact.strict)


def reciprocal(task: Task) -> Iterator[Move]:
    for name in task.names if task.is_normal and not task.is_discrete else ():
        known = task.context.enclose(var(name))
        if known.above_zero(strict=True) and not known.bounded and is_regular_at_infinity(task, name):
            yield Move(1, partial(changing, name, 1 / NEW, 1 / var(name), True))


def _roots(task: Task) -> Iterator[Move]:
    for atom in task.form.slots:
        if is_root(atom) and atom.args[0].op == "var" and atom.args[1].data.q <= 6:
            degree = num(atom.args[1].data.q)
            yield Move(
                1,
                partial(
                    changing, atom.args[0].data, NEW**degree, atom.args[0] ** num(1 / degree.data), False
                ),
            )


def clearing_roots(task: Task) -> Iterator[Move]:
    """With nothing but variables and their roots, the goal becomes a polynomial."""
    atoms = (
        [atom for atom in task.form.slots if atom.variables] if task.is_normal and len(task.names) > 1 else []
    )
    if atoms and all(atom.op == "var" or (is_root(atom) and atom.args[0].op == "var") for atom in atoms):
        yield from [move._replace(cost=0) for move in _roots(task)][:1]


def substitutions(task: Task) -> Iterator[Move]:
    if task.is_discrete or not task.is_normal:
        return
    positive = [n for n in task.names if task.context.enclose(var(n)).above_zero(strict=True)]
    yield from _roots(task)
    for name in positive:
        for other in positive:
            if name < other and _is_homogeneous(task, name, other):
                yield Move(1, partial(changing, name, NEW * var(other), var(name) / var(other), True))
    for name in task.names:
        for edge in task.region.edges(name):
            if edge.value.variables:
                yield Move(2, _shift(name, edge))


def _hard_atoms(form: Form, name: str) -> int:
    return sum(name in atom.variables and atom.op != "var" for atom in form.slots)


def _is_homogeneous(task: Task, name: str, other: str) -> bool:
    """Whether, in terms of their ratio, the second variable leaves some logarithm or root."""
    moved = task.path.form(substitute(task.term, {name: var(name) * var(other)}))
    hard = [task.path.form(f) for f, _ in moved.factors[1] if name in f.variables]
    before = _hard_atoms(task.form, other) + (other in task.term.variables)
    after = sum(_hard_atoms(form, other) + (other in form.term.variables) for form in hard)
    return after < before


def is_regular_at_infinity(task: Task, name: str) -> bool:
    x = var(name)
    moving = [atom for atom in task.form.slots if name in atom.variables and is_transcendental(atom)]
    bounded = [atom for atom in moving if atom.op != "ln" and task.context.enclose(atom.args[0]).bounded]
    logs = [atom for atom in moving if atom.op == "ln"]
    if not moving or len(bounded) + len(logs) < len(moving):
        return False
    return all(
        atom.op != "ln" or atom.args[0] is not x
        for atom in task.path.form(substitute(task.term, {name: 1 / x})).slots
    )
