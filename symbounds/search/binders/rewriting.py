"""Rewriting the goal and the facts with equations between vectors or numbers, under any function."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace as changed
from functools import partial

from symbounds.kernel.algebra import Algebra
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.function_rules import Congruence
from symbounds.kernel.rules import Have, equation
from symbounds.kernel.sorts import VECTOR, marked
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ORIGIN, ZERO, Term, substitute, subterms, var
from symbounds.search.binders.lengths import radicands, tidied, with_norms
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import replace, signed, summands
from symbounds.search.prove.partial_proof import Stuck

Supply = Callable[[BinderProof], BinderProof]
# Facts that can be had, each with the steps that add it. Only those that a proof uses are ever added.
Offers = Mapping[Fact, Supply]
NO_OFFERS: Offers = {}

_MAX_EQUATIONS = 8


def supplied(state: BinderProof, offers: Offers, *facts: Fact) -> BinderProof:
    for fact in facts:
        state = state if state.context.shows(fact) else offers[fact](state)
    return state


def with_radicands(state: BinderProof, *terms: Term) -> BinderProof:
    """Ready the kernel to see that the terms equal their tidied forms."""
    for length in [part for part in subterms(*terms, bodies=False) if part.op == "norm"]:
        if state.context.shows(Fact(length, True)):  # its square may stand in a denominator
            state = state.have_as(Fact(tidied([length**2], state.context)[0], True), length**2)
    for fact, square in radicands(terms, state.context).items():
        state = state.have_as(fact, square)
    return state


def vector_gap(fact: Fact) -> Term | None:
    """The vector that the fact says is zero."""
    square = fact.term.args[0] if fact.term.op == "neg" else fact.term
    is_equation = square is not fact.term and square.op == "dot" and square.args[0] is square.args[1]
    return square.args[0] if is_equation and not fact.strict else None


def _vanishing(gap: Term) -> tuple[Fact, ...]:
    return equation(gap, ORIGIN) if gap.sort == VECTOR else (Fact(gap), Fact(-gap))


def rewritten(state: BinderProof, offers: Offers) -> tuple[BinderProof, Offers]:
    """Solve each equation for one of its atoms, and put the solution in the place of that atom."""
    gaps = _equations(state, offers)
    if not gaps:
        return state, offers
    facts = [fact for fact in offers if not vector_gap(fact)]
    heads = [_heads(gap) for gap in gaps]
    terms = [state.goal.term, *[fact.term for fact in facts], *gaps, *[a for atoms in heads for a in atoms]]
    tidy = dict(zip(terms, tidied(terms, state.context)))
    pairs = [(Fact(tidy[fact.term], fact.strict), fact) for fact in facts]
    pairs += [pair for gap in gaps for pair in zip(_vanishing(tidy[gap]), _vanishing(gap))]
    offers = {new: partial(_restated, offers, old, new) for new, old in pairs}
    state = with_radicands(state, state.goal.term).ring(tidy[state.goal.term]).defining(tidy[state.goal.term])
    waiting = [(tidy[gap], [tidy[atom] for atom in atoms]) for gap, atoms in zip(gaps, heads)]
    while waiting:
        gap, atoms = waiting.pop(0)
        rule = next(filter(None, [_Rule.solving(gap, atom, offers, state.context) for atom in atoms]), None)
        if rule:
            state = rule.in_goal(state)
            offers = {Fact(rule.of(f.term), f.strict): partial(rule.supply, f) for f in offers}
            waiting = [(rule.of(g), [*map(rule.of, atoms), *_heads(rule.of(g))]) for g, atoms in waiting]
    return state, offers


def _restated(offers: Offers, old: Fact, new: Fact, state: BinderProof) -> BinderProof:
    return with_radicands(supplied(state, offers, old), old.term).have_as(new, old.term)


def _equations(state: BinderProof, offers: Offers) -> list[Term]:
    """Terms that are zero. An equation between numbers counts if adding multiples of it may not be enough."""
    vectors = [gap for fact in offers if (gap := vector_gap(fact))]
    zeros = [f.term for f in offers if not vector_gap(f) and state.context.enclose(f.term).hi == 0]
    parts = subterms(state.goal.term, *[fact.term for fact in offers]) if zeros else ()
    inner = {arg for part in parts if not _is_linear(part) for arg in part.args}
    inner |= {part for arg in inner for part in subterms(arg)}
    numbers: dict[frozenset[Term], Term] = {}
    for term in zeros:
        if inner.intersection(_heads(term)) and state.context.enclose(term).lo == 0:
            numbers.setdefault(frozenset(_heads(term)), term)
    return [*vectors, *numbers.values()][:_MAX_EQUATIONS]


def _is_linear(part: Term) -> bool:
    return part.op in ("add", "neg") or part.op == "mul" and len([a for a in part.args if a.op != "num"]) < 2


def _heads(gap: Term) -> list[Term]:
    """The atoms that an equation may be solved for, from left to right."""
    if gap.sort != VECTOR:
        sides = [part.args[0] if part.op == "neg" else part for part in summands(gap)]
        return [side for side in sides if side.op in ("var", "entry")]
    if gap.op in ("var", "entry", *BINDERS):
        return [gap]
    return [atom for arg in gap.args if arg.sort == VECTOR for atom in _heads(arg)]


def line_in(term: Term, unknown: Term, context: Context) -> tuple[Term, Term] | None:
    """(a, b) with term = a * unknown + b."""
    zero = ORIGIN if unknown.sort == VECTOR else ZERO

    def parts(algebra: Algebra) -> tuple[Term, Term] | None:
        field, (top, bottom), (generator, _) = algebra.field, algebra.of(term), algebra.of(unknown)
        slope, rest = [field.term(field.ratio(part, bottom)) for part in divmod(top, generator)]
        is_linear = unknown.data not in slope.variables | rest.variables
        return (slope, zero if rest is ZERO else rest) if is_linear else None

    return with_norms(context, parts)


class _Rule:
    """atom = value, because gap = weight * (atom - value) is zero."""

    def __init__(self, atom: Term, value: Term, gap: Term, weight: Term, offers: Offers) -> None:
        self.atom, self.value, self.gap, self.weight, self.offers = atom, value, gap, weight, offers

    @classmethod
    def solving(cls, gap: Term, atom: Term, offers: Offers, context: Context) -> _Rule | None:
        if atom.op not in ("var", "entry", *BINDERS):
            return None
        unknown = var(marked("?", atom.sort))
        line = line_in(cls(atom, unknown, gap, gap, {}).of(gap), unknown, context)
        if not line or not context.enclose(line[0]).sign(strict=True):
            return None
        value, weight = tidied([-line[1] / line[0], line[0]], context)
        if context.is_integer(atom) and not context.is_integer(value):
            return None
        return cls(atom, value, gap, weight, offers)

    def of(self, term: Term, value: Term | None = None) -> Term:
        if self.atom.op == "var":
            return substitute(term, {self.atom.data: value or self.value})
        return replace(term, {self.atom: value or self.value})

    def _equated(self, state: BinderProof, term: Term) -> BinderProof:
        """Add that the term equals its rewritten form."""
        state = supplied(state, self.offers, *_vanishing(self.gap))
        for fact, side in zip(equation(self.atom, self.value), (1, -1)):
            if self.gap.sort == VECTOR:
                state = state.have_as(fact, _vanishing(self.gap)[0].term / self.weight**2)
            else:
                state = state.have_as(fact, signed(self.gap, side) / self.weight)
        name = marked(state.fresh("z", term, self.value), self.atom.sort)
        while name in {part.data for part in subterms(term) if part.op in ("var", *BINDERS)}:
            name += "_"
        return state.apply(partial(Congruence, self.of(term, var(name)), name, self.atom, self.value))

    def supply(self, fact: Fact, state: BinderProof) -> BinderProof:
        state, after = supplied(state, self.offers, fact), self.of(fact.term)
        if after is fact.term:
            return state
        return self._equated(state, fact.term).have_as(
            Fact(after, fact.strict), fact.term + (after - fact.term)
        )

    def in_goal(self, state: BinderProof) -> BinderProof:
        before, after = state.goal.term, Fact(self.of(state.goal.term), state.goal.strict)
        if after.term is before:
            return state
        state = self._equated(state, before)
        if not state.context.defines(after.term):
            raise Stuck
        rest = changed(state, context=state.context.assume(after), steps=())
        back = rest.ring(after.term + (before - after.term)).close()
        return changed(state, goal=after, steps=(*state.steps, lambda proof: Have(after, proof, back)))
