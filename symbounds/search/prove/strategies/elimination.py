"""Remove an atom from the goal by subtracting a multiple of a fact that bounds it."""

from collections.abc import Iterator, Sequence
from functools import partial

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import PI, Term, add, mul, num, substitute, subterms, var
from symbounds.search.forms import Form, is_linear, is_transcendental, negated, quotient
from symbounds.search.prove.goal import Move, Task
from symbounds.search.prove.partial_proof import Path, Stuck

Multiples = Sequence[tuple[Term, Fact]]


def subtracting(multiples: Multiples, path: Path) -> Proof:
    """goal = sum of weight * fact + rest: prove that the weights and the rest are not negative."""
    products = [weight * fact.term for weight, fact in multiples]
    for weight, _ in multiples:
        path = path.defining(weight).have(Fact(weight))
    rest = path.form(add(path.goal.term, *[-product for product in products])).term
    strict = path.goal.strict and not path.context.shows(Fact(add(*products), True))
    return path.have(Fact(rest, strict)).ring(add(*products, rest)).close()


def _weight(task: Task, atom: Term, bound: Form) -> Term | None:
    """The multiple of `bound` that cancels the atom in the goal, if it seems not to be negative."""
    ours, theirs = task.form.coefficients(atom), bound.coefficients(atom)
    if len(ours) != len(theirs) or len(ours) < 2 or task.samples.touches(theirs[-1]):
        return None
    weight = task.path.form(quotient(ours[-1], theirs[-1])).term
    return weight if task.samples.allow(weight) else None


def _leaves_room(task: Task, multiples: Multiples) -> bool:
    return task.samples.allow(add(task.term, *[-(weight * fact.term) for weight, fact in multiples]))


def linear(task: Task) -> Iterator[Move]:
    if not task.is_normal or (len(task.region.names) < 2 and not task.linked):
        return
    found: dict[Term, tuple[int, Term, Fact]] = {}
    for fact, form in task.region.forms.items():
        shared = [atom for atom in task.form.slots if atom.variables and atom in form.slots]
        plain = is_linear(form)
        weights = [_weight(task, atom, form) for atom in shared if not plain or task.form.linear(atom)]
        if not plain and form.ratio.bottom.is_one():
            theirs = dict(form.grouped(lambda atom: bool(atom.variables)))
            ours = task.form.grouped(lambda atom: bool(atom.variables))
            weights += [
                quotient(c, theirs[product]) for product, c in ours if product in theirs and product.variables
            ]
        if not plain:
            weights += [weight / 2 for weight in weights if weight and not weight.variables]
        for weight in weights:
            if weight and task.samples.allow(weight) and _leaves_room(task, [(weight, fact)]):
                rest = task.path.form(task.term - weight * fact.term).term
                if rest.variables < task.term.variables or fact in task.linked:
                    found.setdefault(rest, (int(not rest.variables < task.term.variables), weight, fact))
    for rest in sorted(found, key=lambda term: (found[term][0], term.size))[:4]:
        yield Move(found[rest][0], partial(subtracting, [found[rest][1:]]))


def _log_factorials(task: Task) -> list[Term]:
    atoms = task.form.slots if task.is_discrete and task.is_normal else ()
    return [atom for atom in atoms if atom.op == "ln" and atom.args[0].op == "factorial"]


def stirling_for_pi(task: Task) -> Iterator[Move]:
    """A bound on factorials that mentions pi comes from Stirling's series, and not from induction."""
    if _log_factorials(task) and PI in subterms(task.term):
        yield from [move._replace(cost=0) for move in stirling(task)]


def stirling(task: Task) -> Iterator[Move]:
    logs = _log_factorials(task)
    for n in [log.args[0].args[0] for log in logs]:
        if task.samples.touches(n):
            yield Move(1, partial(Path.cases, term=n - 1))
            return
    for crude in (True, False) if logs else ():
        yield Move(1, partial(_with_defining_facts, task, {log: log.args[0] for log in logs}, crude))


def _first_terms(path: Path, n: Term, facts: Sequence[Fact]) -> tuple[Path, list[Fact]]:
    """Stirling's bounds with the remainder between 0 and 1/(12n), which keeps later steps short."""
    gaps = [(30 * n**2 - 1) / (360 * n**3), (7 * n**2 - 2) / (2520 * n**5)]
    crude = [Fact(fact.term + gap, True) for fact, gap in zip(facts, gaps)]
    for fact, gap in zip(crude, gaps):
        path = path.have(Fact(gap)).have(fact)
    return path, crude


def known_tails(task: Task) -> Iterator[Move]:
    """Far out, atan and erfc are known by how they near their limits."""
    for atom in task.form.slots if task.is_normal else ():
        if atom.op in ("atan", "erfc") and is_transcendental(atom):
            known = task.context.enclose(atom.args[0])
            if known.above_zero(strict=True) and not known.bounded:
                yield Move(1, partial(_with_defining_facts, task, {atom: atom}, False))


def _with_defining_facts(task: Task, sources: dict[Term, Term], crude: bool, path: Path) -> Proof:
    multiples = []
    for atom, source in sources.items():
        informed = path.have(Fact(source.args[0], True)).known(source)
        facts = list(informed.facts[len(path.facts) :])
        path = informed.keeping(path.facts)
        if crude:
            path, facts = _first_terms(path, source.args[0], facts)
        options = [(_weight(task, atom, path.form(fact.term)), fact) for fact in facts]
        multiples += [(weight, fact) for weight, fact in options if weight][:1]
    if len(multiples) < len(sources) or not _leaves_room(task, multiples):
        raise Stuck
    return subtracting(multiples, path)


def separating(task: Task) -> Iterator[Move]:
    """A goal that is f(x) + f(y), once multiplied by the denominators that hold both variables."""
    if len(task.names) != 2 or task.linked:
        return
    x, y = task.names
    mixed = [factor ** num(-n) for factor, n in task.form.factors[1] if n < 0 and len(factor.variables) > 1]
    scale = mul(*mixed)
    scale = scale if task.samples.sign(scale) > 0 else negated(scale)
    whole = task.term * scale
    halves = [substitute(whole, {other: var(name)}) for name, other in ((x, y), (y, x))]
    if task.samples.vanishes(2 * whole - add(*halves)):

        def run(path: Path) -> Proof:
            for fact in (Fact(scale, True), *[Fact(half, task.strict) for half in halves]):
                path = path.have(fact)
            return path.ring(add(*halves) / (2 * scale)).close()

        yield Move(0, run)
