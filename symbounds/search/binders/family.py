"""The sums, series, integrals or means over one range, and the bodies that are combinations of theirs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from symbounds.kernel.algebra import Algebra, with_algebra
from symbounds.kernel.binder_rules import Combination, Termwise, combined, fresh_point, kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.fractions import Ratio
from symbounds.kernel.limits import cached_property
from symbounds.kernel.ranges import enter, nonempty
from symbounds.kernel.rules import Obligation, Proof, definedness
from symbounds.kernel.signatures import CONDITIONS
from symbounds.kernel.sorts import OUTCOME
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, add, fresh_name, num, subterms, var
from symbounds.search.binders.closing import informative
from symbounds.search.binders.expansion import linear_binders, mass
from symbounds.search.binders.instances import applications, at_points, instantiated, matches, quantifiers
from symbounds.search.binders.proof import BinderProof, Method
from symbounds.search.prove.partial_proof import BOUND, Stuck
from symbounds.search.prove.prover import DEAD_ENDS

_MAX_MEMBERS, _MAX_STATED = 10, 6
_Row = dict[object, Ratio]  # by the powers of a product that varies, or by the place of a member


class Span(NamedTuple):
    """A body as multiples of the members' bodies, and a constant."""

    parts: Combination
    constant: Term


class Family:
    """The defined binders that share a range with one of them. Bodies are written at one fresh point."""

    def __init__(self, state: BinderProof, binder: Term, *others: Term) -> None:
        self.binder, self.mass = binder, mass(state.context, binder)
        stated = [state.goal.term, *others, *[fact.term for fact in informative(state)]]
        for inner in [inner for inner in nested(binder, *stated) if inner is not binder]:
            with suppress(*DEAD_ENDS):
                state = state.defining(inner)
        found = linear_binders(*stated, *nested(binder, *stated), *[fact.term for fact in state.facts])
        members = [b for b in found if (b.op, b.args[1:]) == (binder.op, binder.args[1:])]
        self.state = state
        self.name = fresh_name(binder.data + "_", state.context.variables.union(_names(binder, *stated)))
        self.bodies = {
            b: self.body(b) for b in [b for b in members if state.context.defines(b)][:_MAX_MEMBERS]
        }
        self._spans: dict[tuple[Term, Term | None], Span | None] = {}

    def body(self, binder: Term) -> Term:
        return enter(binder, var(self.name))[0]

    def varies(self, term: Term) -> bool:
        return self.name in term.variables

    @cached_property
    def inside(self) -> BinderProof:
        """A proof at the point, which has the members' bodies defined and the hypotheses about them."""
        context, own = fresh_point(self.state.context, self.binder, self.name)
        context = context.assume(*map(definedness, self.bodies.values()))
        fixed = [part for part in applications(self.state.goal.term) if part.op == "entry"]
        goal = Fact(add(*[definedness(term).term for term in (own, *self.bodies.values(), *fixed)]))
        return instantiated(self.state.at(Obligation(context, goal, BOUND)))

    @cached_property
    def stated(self) -> list[Term]:
        """What the hypotheses say at the point of several varying values, such as f(X) and X."""
        found = []
        for fact in informative(self.inside):
            values = [part for part in applications(fact.term) if self.varies(part)]
            if len(values) > 1 and not any(part.op in CONDITIONS for part in subterms(fact.term)):
                found.append(fact.term)
        return found[:_MAX_STATED]

    def learn_plain_facts(self) -> None:
        """Give each member the sign that its body plainly has, and its value if the others determine it."""
        inside = self.inside.context
        for binder, body in self.bodies.items():
            strict = inside.shows(Fact(body, True)) and all(map(self.state.context.shows, nonempty(binder)))
            with suppress(*DEAD_ENDS):
                if inside.shows(Fact(body)) and not self.state.context.shows(Fact(binder, strict)):
                    self.state = self.state.termwise(((ONE, binder),), ZERO, strict, _plainly)
        for binder, body in self.bodies.items():
            span = self.span(body, binder) if len(self.bodies) > 1 else None
            if span and all(_rank(other) < _rank(binder) for _, other in span.parts):
                others = (*[(-c, self.bodies[other]) for c, other in span.parts], (-span.constant, ONE))
                terms = ((ONE, body), *others[: None if self.mass else -1])
                with suppress(*DEAD_ENDS):
                    for signed in (terms, tuple([(-c, h) for c, h in terms])):
                        self.state = self.averaged(self.state, signed, lambda at: at.ring(ZERO).close())
        for term in self.stated if self.binder.op == "mean" else ():
            with suppress(*DEAD_ENDS):
                self.state = self.averaged(self.state, ((ONE, term),), _plainly)

    def normal(self, term: Term) -> Term:
        return self.inside.form(term).term

    def span(self, body: Term, without: Term | None = None) -> Span | None:
        if (body, without) not in self._spans:
            members = [binder for binder in self.bodies if binder is not without]
            same = [Span(((ONE, binder),), ZERO) for binder in members if self.bodies[binder] is body]
            solving = partial(self._solved, body, members)
            self._spans[body, without] = same[0] if same else with_algebra(self.inside.context, solving)
        return self._spans[body, without]

    def value(self, body: Term) -> Term:
        """The sum, integral or mean of a body, in terms of the members. Raises Stuck if there is none."""
        span = self.span(body)
        if span is None:
            raise Stuck
        return self.of(span)

    def of(self, span: Span) -> Term:
        parts = [(c, self._settled(binder)) for c, binder in span.parts]
        return combined([(c, b) for c, b in (*parts, (span.constant, self.mass or ZERO)) if b is not ZERO])

    def _settled(self, binder: Term) -> Term:
        """A member that the hypotheses fix is replaced by its value."""
        known = self.state.context.enclose(binder)
        return num(known.lo) if known.lo == known.hi else binder

    def total(self, terms: Combination) -> Term:
        return combined([(weight, self.value(body)) for weight, body in terms])

    def averaged(self, state: BinderProof, terms: Combination, method: Method) -> BinderProof:
        """Add that the `total` of weights and bodies is >= 0. The method proves the same at the point."""
        total, parts, constants = self.total(terms), list[tuple[Term, Term]](), list[tuple[Term, Term]]()
        for weight, body in terms:
            span = self.span(body)
            assert span is not None
            parts += [(combined([(weight, c)]), binder) for c, binder in span.parts]
            constants += [] if span.constant is ZERO else [(weight, span.constant)]
        constant, pointwise = combined(constants), combined(terms)
        state = state.defining(total, constant, *[weight for weight, _ in parts])

        def at_the_point(inner: BinderProof) -> Proof:
            wide = Fact(add(inner.goal.term, pointwise))
            return method(retargeted(instantiated(retargeted(inner, wide)), inner.goal).ring(pointwise))

        rule = partial(Termwise, tuple(parts), constant, False, self.name)
        state = state.apply(rule, at_the_point)
        zeros = [c * (self._settled(b) - b) for c, b in parts if self._settled(b) is not b]
        return state.have_as(Fact(total), add(state.facts[-1].term, *zeros))

    def _solved(self, body: Term, members: list[Term], algebra: Algebra) -> Span | None:
        """Gaussian elimination. The coefficients are rational in the atoms that do not vary."""
        field, sources = algebra.field, [*([] if self.mass is None else [ONE]), *members]
        ratios = [algebra.of(term) for term in (*[self.bodies.get(s, s) for s in sources], body)]
        moving = {slot for slot, atom in field.atoms.items() if self.varies(atom)}
        common = field.constant(1).top
        for _, bottom in ratios:
            common *= bottom / common.gcd(bottom)
        rows: list[_Row] = []
        for place, (top, bottom) in enumerate(ratios):
            row: _Row = {place: field.constant(1)}
            for powers, c in field.whole(top * (common / bottom)).top.terms():
                key = tuple([n if slot in moving else 0 for slot, n in enumerate(powers)])
                part = field.whole(field.ring.term(c, [n - k for n, k in zip(powers, key)]))
                row[key] = field.plus(row.get(key, field.constant(0)), part)
            for earlier in rows:
                pivot = _pivot(earlier)
                if pivot in row:
                    factor = field.scaled(field.times(row[pivot], field.power(earlier[pivot], -1)), -1)
                    for at, entry in earlier.items():
                        row[at] = field.plus(row.get(at, field.constant(0)), field.times(factor, entry))
                    row = {at: entry for at, entry in row.items() if not entry.top.is_zero()}
            rows.append(row)
        if _pivot(rows[-1]) is not None:
            return None
        weights = {
            s: field.term(field.scaled(rows[-1][i], -1)) for i, s in enumerate(sources) if i in rows[-1]
        }
        return Span(tuple([(c, s) for s, c in weights.items() if s is not ONE]), weights.get(ONE, ZERO))


class Estimate(NamedTuple):
    """An inequality between a family's members, offered before it is proved: the term may be >= 0."""

    term: Term
    method: Method


# Offers estimates of one member: from below if the side is 1, and from above if it is -1.
Source = Callable[[Family, Term, int], Iterable[Estimate]]


def termwise(family: Family, terms: Combination, method: Method = BinderProof.prove) -> Estimate:
    return Estimate(family.total(terms), lambda state: family.averaged(state, terms, method).close())


def _rank(binder: Term) -> tuple[int, int]:
    return binder.size, binder.digest


def _plainly(state: BinderProof) -> Proof:
    return instantiated(state).close()


def _pivot(row: _Row) -> object:
    return max([key for key in row if isinstance(key, tuple)], key=lambda key: (sum(key), key), default=None)


def _names(*terms: Term) -> set[str]:
    return {part.data for part in subterms(*terms) if part.op == "var" or part.op in BINDERS}


def retargeted(state: BinderProof, goal: Fact) -> BinderProof:
    """The same steps towards another goal. They must only have added facts."""
    return BinderProof(state.solver, state.context, state.facts, goal, state.budget, state.steps)


def nested(*terms: Term) -> list[Term]:
    """The linear binders within the bodies of others that do not depend on those, as E[X] in Var(X)."""
    found: list[Term] = []
    for outer in linear_binders(*terms):
        inner = [*linear_binders(outer.args[0]), *nested(outer.args[0])]
        found += [binder for binder in inner if outer.data not in binder.variables]
    return list(dict.fromkeys(found))


def random_variables(term: Term) -> list[Term]:
    return [part for part in subterms(term) if part.op == "entry" and part.args[0].sort == OUTCOME]


def indexes(hypothesis: Term, goal: Term) -> Iterator[dict[str, Term]]:
    """Values of a hypothesis's names at which it speaks of one of the goal's random variables."""
    names, claim = quantifiers(hypothesis)
    for pattern in random_variables(claim):
        for term in random_variables(goal):
            if (
                term.args[0].data not in goal.variables
                and term.variables - {term.args[0].data} <= goal.variables
            ):
                moved = Term("entry", (pattern.args[0], *term.args[1:]), term.data)
                yield from matches(pattern, moved, names, {})


def with_moments(state: BinderProof) -> BinderProof:
    """Take the hypotheses on the means of a family's members at those that the goal has."""
    for hypothesis in [fact.term for fact in state.facts if kind_of(fact.term) == "quantifier"]:
        names, claim = quantifiers(hypothesis)
        if claim.op != "exists" and any(kind_of(p) == "linear" for p in subterms(claim, bodies=False)):
            found: list[Sequence[Term]] = [
                tuple([values[name] for name in names])
                for values in indexes(hypothesis, state.goal.term)
                if len(values) == len(names)
            ]
            for points in dict.fromkeys(found):
                with suppress(*DEAD_ENDS):
                    state = at_points(state, hypothesis, points)
    return state
