"""Compare two sides through their logarithms, their squares or their exponentials."""

from collections.abc import Callable, Iterator
from functools import partial
from math import lcm

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import ONE, Term, add, call, mul, num, subterms
from symbounds.search.forms import is_linear, is_root, is_transcendental, negated, summands
from symbounds.search.prove import lemmas
from symbounds.search.prove.algebraic.system import is_algebraic
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof

# Taking a logarithm does not simplify these. The hyperbolic functions are at least sums of exponentials.
_NOT_EXPONENTIAL = frozenset({"erf", "erfc", "atan", "sin", "cos", "tan"})
_SPLIT_BY_A_ROOT = frozenset({"exp", "sinh", "cosh", "tanh", "sin", "cos"})
_STAYS_IN_LOGARITHM = _NOT_EXPONENTIAL | {"sinh", "cosh", "tanh"}


# The largest exponents that clearing logarithms may give: on a base with variables, and on a constant.
_MAX_POWER, _MAX_CONSTANT_POWER = 12, 199


def _compared(lemma: Callable[[bool], tuple[Sequent, Proof]], a: Term, b: Term, state: PartialProof) -> Proof:
    """Close by a lemma that gives a >= b."""
    sequent, proof = lemma(state.goal.strict)
    values = {"a": a, "b": b}
    return state.use(sequent, proof, values).ring(sequent.goal.at(values).term).close()


def _positive_sides(goal: Goal) -> tuple[Term, Term] | None:
    """The goal as one positive quantity less another, at least one of them a single term."""
    options = [list(goal.term.args) if goal.term.op == "add" else [], summands(goal.term)]
    if goal.is_normal:
        options.insert(
            0,
            [
                c * product
                for product, c in goal.form.grouped(lambda atom: atom.op == "exp" and bool(atom.variables))
            ],
        )
    for parts in options:
        signs = [goal.samples.sign(part) for part in parts]
        above = [part for part, sign in zip(parts, signs) if sign > 0]
        below = [negated(part) for part, sign in zip(parts, signs) if sign < 0]
        if (
            all(signs)
            and min(len(above), len(below)) == 1
            and not any(map(goal.samples.touches, (add(*above), add(*below))))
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
        _is_power(part) or (part.variables and part.op in _STAYS_IN_LOGARITHM)
        for part in subterms(term)
        if part is not term or term.op in _STAYS_IN_LOGARITHM
    )


def logarithms_of_products(goal: Goal) -> Iterator[Move]:
    """Take logarithms where that opens both sides fully, or removes a factor like exp(x^2)."""
    if any(_is_power(part) for part in goal.parts):
        sides = _positive_sides(goal)
        if sides and all(map(_is_product, sides)) and any(_is_power(side) for side in sides):
            yield Move(0, partial(_compared, lemmas.from_logarithms, *sides))
        elif (
            sides
            and any(_is_gaussian(goal, side) for side in sides)
            and all(p.op not in _NOT_EXPONENTIAL | {"ln"} for p in _outside_exponents(goal.term))
        ):
            yield Move(1, partial(_compared, lemmas.from_logarithms, *sides))


def _outside_exponents(term: Term) -> list[Term]:
    powers = {part for part in subterms(term) if part.op == "exp"}
    return [part for part in subterms(term, known=powers) if part.variables]


def _is_gaussian(goal: Goal, side: Term) -> bool:
    """A product with a factor like exp(x^2), which no number of derivatives removes."""
    exponents = [part.args[0] for part in subterms(side) if part.op == "exp"]
    return _is_product(side) and any(not is_linear(goal.state.form(exponent)) for exponent in exponents)


def logarithms(goal: Goal) -> Iterator[Move]:
    """Take logarithms even though some power stays inside a sum."""
    sides = _positive_sides(goal)
    if sides and any(_is_power(side) for side in sides) and not all(map(_is_product, sides)):
        yield Move(1, partial(_compared, lemmas.from_logarithms, *sides))


def logarithms_of_hypotheses(goal: Goal) -> Iterator[Move]:
    for fact in goal.linked if goal.is_normal else ():
        if any(map(_is_power, subterms(fact.term, bodies=False))):
            sides = _positive_sides(Goal(goal.state.towards(fact), goal.region))
            if sides and all(map(_is_product, sides)):
                yield Move(0, partial(_in_logarithms, fact, *sides))
                return


def _in_logarithms(fact: Fact, a: Term, b: Term, state: PartialProof) -> Proof:
    lemma, proof = lemmas.to_logarithms(fact.strict)
    values = {"a": a, "b": b}
    state = state.have_as(lemma.premises[-1].at(values), fact.term).use(lemma, proof, values)
    return state.keeping([lemma.goal.at(values) if other == fact else other for other in state.facts]).prove()


def exponentials_of_hypotheses(goal: Goal) -> Iterator[Move]:
    """An algebraic goal can use a sum of logarithms only as a product."""
    products = {}
    for fact in goal.linked if is_algebraic(goal.term) else ():
        if fact in goal.region.forms and not is_algebraic(fact.term):
            groups = goal.region.forms[fact].grouped(lambda atom: atom.op == "ln")
            if all(log.op == "ln" and weight.op == "num" for log, weight in groups):
                products[fact] = call("exp", fact.term * lcm(*[int(w.data.q) for _, w in groups])) - 1

    def run(state: PartialProof) -> Proof:
        facts = {old: Fact(state.form(term).term, old.strict) for old, term in products.items()}
        for old, new in facts.items():
            state = state.have_as(new, products[old])
        return state.keeping([facts.get(fact, fact) for fact in state.facts]).prove()

    if products:
        yield Move(0, run)


def squares_of_numbers(goal: Goal) -> Iterator[Move]:
    """An equation between nested roots has no other proof."""
    if not goal.names:
        yield from [move._replace(cost=0) for move in squares(goal)]


def squares_of_a_function(goal: Goal) -> Iterator[Move]:
    """Square away the one root of a transcendental term, which the normal form would split into many."""
    roots = [part for part in goal.parts if part.op == "sqrt"]
    if len(roots) != 1 or not any(part.op in _SPLIT_BY_A_ROOT for part in subterms(roots[0])):
        return
    parts = summands(goal.term)
    rooted = [part for part in parts if roots[0] in subterms(part)]
    rest = add(*[part for part in parts if part not in rooted])
    if len(rooted) == 1 and rest.variables and roots[0] in _factors(rooted[0]):
        a, b = (rooted[0], negated(rest)) if goal.samples.sign(rooted[0]) > 0 else (rest, negated(rooted[0]))
        if goal.samples.allow(a) and goal.samples.allow(b):
            yield Move(0, partial(_compared, lemmas.from_squares, a, b))


def _factors(term: Term) -> list[Term]:
    return (
        [part for arg in term.args for part in _factors(arg)] if term.op in ("mul", "neg", "inv") else [term]
    )


def squares(goal: Goal) -> Iterator[Move]:
    """Isolate a square root or a sine, and square; unless that would square a logarithm."""
    atoms = goal.form.slots if goal.is_normal else {}
    for atom in atoms:
        parts = goal.form.coefficients(atom)
        is_square_root = is_root(atom) and atom.args[1].data.q == 2
        others = {other.op for other in atoms if other is not atom and is_transcendental(other)}
        if atom.op == "sin":
            suits = others <= {"cos"} and all(other.op != "var" for other in atoms)
        else:
            suits = is_square_root and others <= {"exp", "erfc"}
        if suits and (atom.variables or not goal.names) and len(parts) == 2:
            rest, rooted = parts[0], parts[1] * atom
            for a, b in ((rooted, negated(rest)), (rest, negated(rooted))):
                if goal.samples.allow(a) and goal.samples.allow(a**2 - b**2):
                    yield Move(
                        3 if is_square_root and others else 1, partial(_compared, lemmas.from_squares, a, b)
                    )
                    return


def one_logarithm(goal: Goal) -> Iterator[Move]:
    """ln(u) against anything else is u against an exponential."""
    logs = [atom for atom in goal.form.slots if atom.op == "ln" and atom.variables] if goal.is_normal else []
    line = goal.form.linear(logs[0]) if len(logs) == 1 else None
    if line and not line[0].variables and any(part.op == "exp" for part in subterms(logs[0])):
        side = goal.samples.sign(line[0])
        inside, bound = logs[0].args[0], call("exp", negated(line[1]) / line[0])
        a, b = (bound, inside) if side < 0 else (inside, bound)
        yield Move(2, partial(_through_exponentials, a, b, side * line[0]))


def _through_exponentials(a: Term, b: Term, weight: Term, state: PartialProof) -> Proof:
    sequent, proof = lemmas.to_logarithms(state.goal.strict)
    values = {"a": a, "b": b}
    return state.use(sequent, proof, values).ring(weight * sequent.goal.at(values).term).close()


def exponentials(goal: Goal) -> Iterator[Move]:
    """A sum of logarithms with small rational weights is the logarithm of a rational function."""
    if not goal.is_normal:
        return
    groups = goal.form.grouped(lambda atom: atom.op == "ln")
    if len(groups) < 2 or not all(log.op in ("ln", "num") and weight.op == "num" for log, weight in groups):
        return
    scale = lcm(*[int(weight.data.q) for _, weight in groups])
    powers = [(call("e") if log is ONE else log.args[0], weight.data * scale) for log, weight in groups]
    small = all(abs(n) <= (_MAX_POWER if base.variables else _MAX_CONSTANT_POWER) for base, n in powers)
    if small and not any(_is_power(part) for part in goal.parts):
        a, b = [mul(*[base ** num(abs(n)) for base, n in powers if n * side > 0]) for side in (1, -1)]
        yield Move(0, partial(_through_exponentials, a, b, num(1, scale)))
