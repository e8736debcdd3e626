"""Remove an atom from the goal by subtracting a multiple of a fact that bounds it."""

from collections.abc import Iterator, Sequence
from functools import partial

from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import PI, Term, add, mul, num, substitute, subterms, var
from symbounds.search.forms import Form, is_linear, is_transcendental, negated, quotient
from symbounds.search.prove.goal import Goal, Move
from symbounds.search.prove.partial_proof import PartialProof, Stuck

Multiples = Sequence[tuple[Term, Fact]]  # each fact with its weight

_MAX_MOVES = 4  # multiples of hypotheses offered for one goal


def subtracting(multiples: Multiples, state: PartialProof) -> Proof:
    """goal = sum of weight * fact + rest: prove that the weights and the rest are not negative."""
    products = [weight * fact.term for weight, fact in multiples]
    for weight, _ in multiples:
        state = state.defining(weight).have(Fact(weight))
    rest = state.form(add(state.goal.term, *[-product for product in products])).term
    strict = state.goal.strict and not state.context.shows(Fact(add(*products), True))
    return state.have(Fact(rest, strict)).ring(add(*products, rest)).close()


def cancelling_weight(goal: Goal, atom: Term, bound: Form) -> Term | None:
    """The multiple of `bound` that cancels the atom in the goal, if it seems not to be negative."""
    ours, theirs = goal.form.coefficients(atom), bound.coefficients(atom)
    if len(ours) != len(theirs) or len(ours) < 2 or goal.samples.touches(theirs[-1]):
        return None
    weight = goal.state.form(quotient(ours[-1], theirs[-1])).term
    return weight if goal.samples.allow(weight) else None


def leaves_room(goal: Goal, multiples: Multiples) -> bool:
    """Whether the goal still seems true once these are subtracted."""
    return goal.samples.allow(add(goal.term, *[-(weight * fact.term) for weight, fact in multiples]))


def linear(goal: Goal) -> Iterator[Move]:
    """Subtract a multiple of one hypothesis that cancels an atom or a monomial."""
    if not goal.is_normal or (len(goal.region.names) < 2 and not goal.linked):
        return
    found: dict[Term, Move] = {}  # by what is left of the goal
    for fact, form in goal.region.forms.items():
        shared = [atom for atom in goal.form.slots if atom.variables and atom in form.slots]
        plain = is_linear(form)
        weights = [
            cancelling_weight(goal, atom, form) for atom in shared if not plain or goal.form.linear(atom)
        ]
        if not plain and form.ratio.bottom.is_one():
            theirs = dict(form.grouped(lambda atom: bool(atom.variables)))
            ours = goal.form.grouped(lambda atom: bool(atom.variables))
            weights += [
                quotient(c, theirs[product]) for product, c in ours if product in theirs and product.variables
            ]
        if not plain:
            weights += [weight / 2 for weight in weights if weight and not weight.variables]
        for weight in weights:
            if weight and goal.samples.allow(weight) and leaves_room(goal, [(weight, fact)]):
                rest = goal.state.form(goal.term - weight * fact.term).term
                loses_a_variable = rest.variables < goal.term.variables
                if loses_a_variable or fact in goal.linked:
                    move = Move(0 if loses_a_variable else 1, partial(subtracting, [(weight, fact)]))
                    found.setdefault(rest, move)
    for rest in sorted(found, key=lambda term: (found[term].cost, term.size))[:_MAX_MOVES]:
        yield found[rest]


def _log_factorials(goal: Goal) -> list[Term]:
    atoms = goal.form.slots if goal.is_discrete and goal.is_normal else ()
    return [atom for atom in atoms if atom.op == "ln" and atom.args[0].op == "factorial"]


def stirling_for_pi(goal: Goal) -> Iterator[Move]:
    """A bound on factorials that mentions pi comes from Stirling's series, and not from induction."""
    if _log_factorials(goal) and PI in subterms(goal.term):
        yield from [move._replace(cost=0) for move in stirling(goal)]


def stirling(goal: Goal) -> Iterator[Move]:
    """Bound each ln(n!) by Stirling's series, once n = 0 is set apart."""
    logs = _log_factorials(goal)
    for n in [log.args[0].args[0] for log in logs]:
        if goal.samples.touches(n):
            yield Move(1, partial(PartialProof.cases, term=n - 1))
            return
    for crude in (True, False) if logs else ():
        yield Move(1, partial(_with_defining_facts, goal, {log: log.args[0] for log in logs}, crude))


def _first_terms(state: PartialProof, n: Term, facts: Sequence[Fact]) -> tuple[PartialProof, list[Fact]]:
    """Stirling's bounds with the remainder between 0 and 1/(12n), which keeps later steps short."""
    gaps = [(30 * n**2 - 1) / (360 * n**3), (7 * n**2 - 2) / (2520 * n**5)]
    crude = [Fact(fact.term + gap, True) for fact, gap in zip(facts, gaps)]
    for fact, gap in zip(crude, gaps):
        state = state.have(Fact(gap)).have(fact)
    return state, crude


def known_tails(goal: Goal) -> Iterator[Move]:
    """Far out, atan and erfc are known by how they near their limits."""
    for atom in goal.form.slots if goal.is_normal else ():
        if atom.op in ("atan", "erfc") and is_transcendental(atom):
            known = goal.context.enclose(atom.args[0])
            if known.above_zero(strict=True) and not known.bounded:
                yield Move(1, partial(_with_defining_facts, goal, {atom: atom}, False))


def _with_defining_facts(goal: Goal, sources: dict[Term, Term], crude: bool, state: PartialProof) -> Proof:
    """Cancel each atom by a defining fact of its source: of n! for ln(n!), and otherwise of itself."""
    multiples = []
    for atom, source in sources.items():
        informed = state.have(Fact(source.args[0], True)).known(source)
        facts = list(informed.facts[len(state.facts) :])
        state = informed.keeping(state.facts)
        if crude:
            state, facts = _first_terms(state, source.args[0], facts)
        options = [(cancelling_weight(goal, atom, state.form(fact.term)), fact) for fact in facts]
        multiples += [(weight, fact) for weight, fact in options if weight][:1]
    if len(multiples) < len(sources) or not leaves_room(goal, multiples):
        raise Stuck
    return subtracting(multiples, state)


def separating(goal: Goal) -> Iterator[Move]:
    """A goal that is f(x) + f(y), once multiplied by the denominators that hold both variables."""
    if len(goal.names) != 2 or goal.linked:
        return
    x, y = goal.names
    mixed = [factor ** num(-n) for factor, n in goal.form.factors[1] if n < 0 and len(factor.variables) > 1]
    scale = mul(*mixed)
    scale = scale if goal.samples.sign(scale) > 0 else negated(scale)
    whole = goal.term * scale
    halves = [substitute(whole, {other: var(name)}) for name, other in ((x, y), (y, x))]
    if goal.samples.vanishes(2 * whole - add(*halves)):

        def run(state: PartialProof) -> Proof:
            for fact in (Fact(scale, True), *[Fact(half, goal.strict) for half in halves]):
                state = state.have(fact)
            return state.ring(add(*halves) / (2 * scale)).close()

        yield Move(0, run)
