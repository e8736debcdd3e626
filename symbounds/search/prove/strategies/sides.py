"""Compare two sides through their logarithms, their squares or their exponentials."""

from collections.abc import Callable, Iterator
from functools import partial
from math import lcm

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, Term, add, call, mul, num, subterms
from symbounds.search.forms import is_linear, is_root, is_transcendental, negated, summands
from symbounds.search.prove import lemmas
from symbounds.search.prove.goal import Move, Task
from symbounds.search.prove.partial_proof import Path

_UNHELPFUL = ("erf", "erfc", "atan", "sin", "cos", "tan", "sinh", "cosh", "tanh")  # inside a logarithm


def _compared(lemma: Callable[[bool], tuple[Sequent, Proof]], a: Term, b: Term, path: Path) -> Proof:
    sequent, proof = lemma(path.goal.strict)
    values = {"a": a, "b": b}
    return path.use(sequent, proof, values).ring(sequent.goal.at(values).term).close()


def _positive_sides(task: Task) -> tuple[Term, Term] | None:
    """The goal as one positive quantity less another, at least one of them a single term."""
    options = [list(task.term.args) if task.term.op == "add" else [], summands(task.term)]
    if task.is_normal:
        options.insert(
            0,
            [
                c * product
                for product, c in task.form.grouped(lambda atom: atom.op == "exp" and bool(atom.variables))
            ],
        )
    for parts in options:
        signs = [task.samples.sign(part) for part in parts]
        above = [part for part, sign in zip(parts, signs) if sign > 0]
        below = [negated(part) for part, sign in zip(parts, signs) if sign < 0]
        if (
            all(signs)
            and min(len(above), len(below)) == 1
            and not any(map(task.samples.touches, (add(*above), add(*below))))
        ):
            return add(*above), add(*below)
    return None


def _is_power(term: Term) -> bool:
    """Whether the term is a product with a factor that a logarithm would open."""
    if term.op in ("mul", "inv", "neg", "sqrt") or (term.op == "pow" and not term.args[1].variables):
        return any(_is_power(arg) for arg in term.args)
    return bool(term.variables) and term.op in ("pow", "factorial", "binomial", "exp")


def _is_product(term: Term) -> bool:
    """Whether a logarithm opens the term fully, with no power left inside a sum."""
    if term.op in ("mul", "inv", "neg", "sqrt") or (term.op == "pow" and not term.args[1].variables):
        return all(map(_is_product, term.args))
    return term.op in ("exp", "pow") or not any(
        _is_power(part) or (part.variables and part.op in _UNHELPFUL)
        for part in subterms(term)
        if part is not term or term.op in _UNHELPFUL
    )


def logarithms_of_products(task: Task) -> Iterator[Move]:
    if any(_is_power(part) for part in task.parts):
        sides = _positive_sides(task)
        if sides and all(map(_is_product, sides)) and any(_is_power(side) for side in sides):
            yield Move(0, partial(_compared, lemmas.from_logarithms, *sides))
        elif (
            sides
            and any(_is_gaussian(task, side) for side in sides)
            and all(p.op not in (*_UNHELPFUL[:6], "ln") for p in task.parts)
        ):
            yield Move(1, partial(_compared, lemmas.from_logarithms, *sides))


def _is_gaussian(task: Task, side: Term) -> bool:
    """A product with a factor like exp(x^2), which no number of derivatives removes."""
    exponents = [part.args[0] for part in subterms(side) if part.op == "exp"]
    return _is_product(side) and any(not is_linear(task.path.form(exponent)) for exponent in exponents)


def logarithms(task: Task) -> Iterator[Move]:
    sides = _positive_sides(task)
    if sides and any(_is_power(side) for side in sides) and not all(map(_is_product, sides)):
        yield Move(1, partial(_compared, lemmas.from_logarithms, *sides))


def logarithms_of_hypotheses(task: Task) -> Iterator[Move]:
    for fact in task.linked if task.is_normal else ():
        if any(map(_is_power, subterms(fact.term, bodies=False))):
            sides = _positive_sides(Task(task.path.towards(fact), task.region))
            if sides and all(map(_is_product, sides)):
                yield Move(0, partial(_in_logarithms, fact, *sides))
                return


def _in_logarithms(fact: Fact, a: Term, b: Term, path: Path) -> Proof:
    lemma, proof = lemmas.to_logarithms(fact.strict)
    values = {"a": a, "b": b}
    path = path.have_as(lemma.premises[-1].at(values), fact.term).use(lemma, proof, values)
    return path.keeping([lemma.goal.at(values) if other == fact else other for other in path.facts]).prove()


def squares(task: Task) -> Iterator[Move]:
    """Isolate a square root or a sine, and square; unless that would square a logarithm."""
    atoms = task.form.slots if task.is_normal else {}
    for atom in atoms:
        parts = task.form.coefficients(atom)
        is_square_root = is_root(atom) and atom.args[1].data.q == 2
        others = {other.op for other in atoms if other is not atom and is_transcendental(other)}
        if atom.op == "sin":
            suits = others <= {"cos"} and all(other.op != "var" for other in atoms)
        else:
            suits = is_square_root and others <= {"exp", "erfc"}
        if suits and atom.variables and len(parts) == 2:
            rest, rooted = parts[0], parts[1] * atom
            for a, b in ((rooted, negated(rest)), (rest, negated(rooted))):
                if task.samples.allow(a) and task.samples.allow(a**2 - b**2):
                    yield Move(
                        3 if is_square_root and others else 1, partial(_compared, lemmas.from_squares, a, b)
                    )
                    return


def one_logarithm(task: Task) -> Iterator[Move]:
    """ln(u) against anything else is u against an exponential."""
    logs = [atom for atom in task.form.slots if atom.op == "ln" and atom.variables] if task.is_normal else []
    line = task.form.linear(logs[0]) if len(logs) == 1 else None
    if line and not line[0].variables and any(part.op == "exp" for part in subterms(logs[0])):
        side = task.samples.sign(line[0])
        a, b = (logs[0].args[0], call("exp", negated(line[1]) / line[0]))[:: side or 1]
        yield Move(2, partial(_through_exponentials, a, b, side * line[0]))


def _through_exponentials(a: Term, b: Term, weight: Term, path: Path) -> Proof:
    sequent, proof = lemmas.to_logarithms(path.goal.strict)
    values = {"a": a, "b": b}
    return path.use(sequent, proof, values).ring(weight * sequent.goal.at(values).term).close()


def exponentials(task: Task) -> Iterator[Move]:
    """A sum of logarithms with small rational weights is the logarithm of a rational function."""
    if not task.is_normal:
        return
    groups = task.form.grouped(lambda atom: atom.op == "ln")
    if len(groups) < 2 or not all(log.op in ("ln", "num") and weight.op == "num" for log, weight in groups):
        return
    scale = lcm(*[int(weight.data.q) for _, weight in groups])
    powers = [(call("e") if log is ONE else log.args[0], weight.data * scale) for log, weight in groups]
    if all(abs(n) <= 12 or not base.variables and abs(n) < 200 for base, n in powers) and not any(
        _is_power(part) for part in task.parts
    ):
        a, b = [mul(*[base ** num(abs(n)) for base, n in powers if n * side > 0]) for side in (1, -1)]
        yield Move(0, partial(_through_exponentials, a, b, num(1, scale)))
