"""The rules about unknown functions and random variables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from symbounds.kernel.binder_rules import is_tame, kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.lambdas import Lambda, specialized
from symbounds.kernel.rules import Obligation, Proof, Values, equation, require, size
from symbounds.kernel.sorts import OUTCOME, sort_of_name
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import INFINITY, Term, substitute, subterms, var

Functions = tuple[tuple[str, Lambda], ...]


@dataclass(frozen=True, eq=False)
class Congruence(Proof):
    """Equal numbers or vectors, put for `name` in the pattern, give it equal values."""

    pattern: Term
    name: str
    left: Term
    right: Term
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        require(all(map(context.shows, equation(self.left, self.right))), "the two sides are not shown equal")
        before, after = [substitute(self.pattern, {self.name: side}) for side in (self.left, self.right)]
        require(context.defines(before), "a term is rewritten before it is shown to be defined")
        yield Obligation(context.assume(*equation(before, after)), goal, self.then)


@dataclass(frozen=True, eq=False)
class Specialize(Proof):
    """As `Use`, but the lemma's unknown functions are replaced as well.

    The lemma is applied to the replacements, continued by 0 where they are undefined. Each premise and the
    goal are shown to be defined, so they never meet such a place.
    """

    lemma: Sequent
    proof: Proof | None
    values: Values
    functions: Functions
    then: Proof

    def instance(self, fact: Fact) -> Fact:
        return Fact(specialized(fact.term, dict(self.values), dict(self.functions)), fact.strict)

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        lemma, values, functions = self.lemma, dict(self.values), dict(self.functions)
        require(all(map(context.defines, values.values())), "a lemma is used at an undefined value")
        require(
            all(is_tame(body, names) for names, body in functions.values()),
            "a function may not be measurable",
        )
        parts = list(subterms(*[fact.term for fact in (*lemma.premises, lemma.goal)]))
        guards = [guard for part in parts if part.op in BINDERS for guard in part.args[3:]]
        # A guard is not shown to be defined: where it is not, it simply fails.
        require(
            not any(p.op == "exists" or p.op == "entry" and p.data in functions for p in subterms(*guards)),
            "a replaced function stands in a guard",
        )
        for name in lemma.integers:
            require(context.is_integer(values.get(name, var(name))), f"a lemma needs {name} to be an integer")
        require(
            all(context.shows(self.instance(p)) for p in lemma.premises),
            "a hypothesis of a lemma is not shown",
        )
        conclusion = self.instance(lemma.goal)
        require(context.defines(conclusion.term), "the conclusion of a lemma is not shown to be defined")
        yield Obligation(context.assume(conclusion), goal, self.then)


def mean(body: Term, outcome: str) -> Term:
    return Term("mean", (body, INFINITY, INFINITY), outcome)


@dataclass(frozen=True, eq=False)
class Independent(Proof):
    """The mean of F(w, w) is that of F(w, v) over two separate outcomes.

    The variables read at w and those read at v are disjoint parts of one independent group. Each family's
    selector, a term in its indexes, shows that: it is >= 0 wherever the family is read at w, and < 0 at v.
    """

    body: Term
    first: str
    second: str
    group: Term
    selectors: Functions
    then: Proof

    def premises(self, context: Context, goal: Fact) -> Iterator[Obligation]:
        body, w, v, selectors = self.body, self.first, self.second, dict(self.selectors)
        require(w != v and sort_of_name(w) == sort_of_name(v) == OUTCOME, "two outcomes are needed")
        fixed = frozenset().union(*[selector.variables for selector in selectors.values()])
        require((context.variables | fixed).isdisjoint((w, v)), "the name of an outcome is in use")
        require(self.group.op == "independent" and context.defines(self.group), "independence is not assumed")
        require(
            selectors.keys() <= {member.data for member in self.group.args}, "a family is not in the group"
        )
        require(is_tame(body, (w, v)), "a body may not be measurable")
        require(context.defines(mean(mean(size(body), v), w)), "absolute convergence is not shown")
        self._separate(context, body, selectors, fixed | body.variables | {w, v})
        together, apart = mean(substitute(body, {v: var(w)}), w), mean(mean(body, v), w)
        yield Obligation(context.assume(*equation(together, apart)), goal, self.then)

    def _separate(
        self, context: Context, term: Term, selectors: Mapping[str, Lambda], taken: frozenset[str]
    ) -> None:
        outcomes = (self.first, self.second)
        for part in subterms(term, bodies=False):
            if part.variables.isdisjoint(outcomes):
                continue
            if part.op in BINDERS:
                require(kind_of(part) not in ("quantifier", "existence"), "a body has a quantifier")
                self._separate(*context.inside(part, taken), selectors, taken)
            elif part.op == "entry" and part.args[0].op == "var" and part.args[0].data in outcomes:
                outcome, *indexes = part.args
                require(part.data in selectors, "a random variable has no selector")
                plain = all(context.is_integer(i) and i.variables.isdisjoint(outcomes) for i in indexes)
                require(plain, "an index is random, or not an integer")
                side = Fact(selectors[part.data].at(indexes))
                wanted = side if outcome.data == self.first else side.opposite()
                require(context.shows(wanted), "a random variable may be read at both outcomes")
