"""Inequalities in a few letters, each proved on first use, and the steps that are instances of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from symbounds.deriving.inversion.arguments import Argument, Lemma, at_most, proved, searched
from symbounds.deriving.inversion.scope import Scope
from symbounds.kernel.limits import cached_property
from symbounds.kernel.statements import Fact, Sequent
from symbounds.kernel.terms import Term, mul, substitute, subterms, var
from symbounds.search.forms import signed
from symbounds.search.regions import Region
from symbounds.syntax import as_relations, as_term

Way = Callable[[Argument], Argument]

_INVERSES = frozenset(("lambertw", "lambertw_lower", "kl_inv", "Phi_inv"))


@dataclass(frozen=True, eq=False)
class Step:
    """A goal follows from simpler ones. With `backward`, they follow from it too."""

    goals: tuple[Fact, ...]
    forward: Way
    backward: Way | None = None
    needs: tuple[Fact, ...] = ()  # one that holds the variable may itself be solved for it
    backward_needs: tuple[Fact, ...] = ()  # which may follow from the goal
    reaches: tuple[int, Term] | None = None  # the side and the threshold, if the one goal is of that form

    def then(self, later: Step) -> Step:
        """This step, whose one goal is that of the later step."""
        first, second = self.backward, later.backward
        return Step(
            later.goals,
            lambda argument: self.forward(later.forward(argument)),
            (lambda argument: second(first(argument))) if first and second else None,
            self.needs + later.needs,
            self.backward_needs + later.backward_needs,
        )


def rearranged(goal: Fact, new: Fact, *factors: Term) -> Step:
    """The goal is the new one times positive factors."""
    factor = mul(*factors)
    return Step(
        (new,),
        lambda argument: argument.scaling(goal, new, factor),
        lambda argument: argument.scaling(new, goal, factor, inverse=True),
        tuple([Fact(part, True) for part in factors]),
    )


def facts(text: str) -> tuple[Fact, ...]:
    return tuple([fact for link in (as_relations(text) if text else ()) for fact in link.facts()])


def is_elementary(term: Term) -> bool:
    return not any(part.op in _INVERSES for part in subterms(term))


@dataclass(frozen=True, eq=False)
class Rule:
    """Given `given`, the premises imply the conclusion. Given `converse` too, it implies them."""

    given: str
    premises: str
    conclusion: str
    converse: str | None = None
    via: str = ""  # facts to prove first
    factor: str = ""  # the conclusion is the premise times this

    @cached_property
    def goal(self) -> Fact:
        return facts(self.conclusion)[0]

    @cached_property
    def _parts(self) -> tuple[tuple[Fact, ...], ...]:
        return facts(self.given), facts(self.premises), facts(self.converse or "")

    @cached_property
    def lemma(self) -> Lemma:
        given, premises, _ = self._parts
        return self._proved(given, premises, self.goal, backward=False)

    @cached_property
    def converses(self) -> list[Lemma]:
        given, premises, further = self._parts
        return [self._proved(given + further, (self.goal,), premise, backward=True) for premise in premises]

    def _proved(self, given: tuple[Fact, ...], known: tuple[Fact, ...], goal: Fact, backward: bool) -> Lemma:
        if not (self.via or self.factor):
            return searched(Sequent(given + known, frozenset(), goal))
        scope = lemma_scope(given, goal)
        if self.factor:
            return proved(
                scope, known, goal, lambda a: a.scaling(goal, known[0], as_term(self.factor), backward)
            )
        via = facts(self.via)
        return proved(scope, known, goal, lambda a: a.having(*via).assuming(*via, *known).having(goal))

    def step(self, values: Mapping[str, Term]) -> Step:
        """From the conclusion at these values to the premises."""
        given, premises, further = [tuple([fact.at(values) for fact in part]) for part in self._parts]

        def backward(argument: Argument) -> Argument:
            for lemma in self.converses:
                argument = argument.using(lemma, values)
            return argument

        return Step(
            premises,
            lambda argument: argument.using(self.lemma, values),
            None if self.converse is None else backward,
            given,
            further,
        )

    def applied(self, goal: Fact, values: Mapping[str, Term], *factors: Term) -> Step:
        """To a goal that is the conclusion times positive factors."""
        return rearranged(goal, self.goal.at(values), *factors).then(self.step(values))


def lemma_scope(given: tuple[Fact, ...], goal: Fact) -> Scope:
    return Scope.of(Region(given, frozenset(), goal.term.variables), "")


@dataclass(frozen=True, eq=False)
class InverseRule(Rule):
    """A comparison of f(a) with b is one of a with the root of f(a) = b, where f is strictly monotone."""

    function: str = ""
    root: str = ""
    slope: int = 1
    side: int = 1  # 1 if the conclusion is f(a) >= b
    residual: str = ""  # f(root) - b, in a form that the root's defining equation shows to be 0
    domain: str = ""  # of a, where f is monotone

    def with_converse_given(self, domain: str, otherwise: str) -> InverseRule:
        """For a premise that itself keeps a in the domain: only the converse needs that."""
        fixed = [part for part in self.given.split(" and ") if "a" not in part]
        return replace(self, given=" and ".join([otherwise, *fixed]), converse=domain, domain=domain)

    def _proved(self, given: tuple[Fact, ...], known: tuple[Fact, ...], goal: Fact, backward: bool) -> Lemma:
        a, root, function = var("a"), as_term(self.root), as_term(self.function)
        at_root, scope = substitute(function, {"a": root}), lemma_scope(given, goal)
        # f(small) <= f(large) is the conclusion, once f(root) is replaced by b.
        small, large = (root, a)[:: self.side]
        side = -self.side if backward else self.side
        to_root = at_most(*(var("b"), at_root)[::side])
        in_domain = [fact for fact in (*given, *facts(self.domain)) if "a" in fact.term.variables]
        fixed = [fact for fact in given if fact.term.variables.isdisjoint("ab")]

        def rising(argument: Argument, low: Term, high: Term, strict: bool) -> tuple[Argument, Fact]:
            ends = [{"a": var(name)} for name in "uv"]
            order = Fact(at_most(*(var("u"), var("v"))[:: self.slope]).term, strict)
            gap = Fact(substitute(function, ends[1]) - substitute(function, ends[0]), strict)
            premises = (*fixed, *[fact.at(end) for end in ends for fact in in_domain], order)
            values = {"u": low, "v": high}
            return argument.using(searched(Sequent(premises, frozenset(), gap)), values), gap.at(values)

        def with_root(argument: Argument) -> Argument:
            for part in subterms(root):
                argument = argument.knowing(part) if part.op in _INVERSES else argument
            if self.residual:
                return argument.rewriting(to_root, signed(as_term(self.residual), side))
            return argument.having(to_root)

        def forward(argument: Argument) -> Argument:
            argument, gap = rising(with_root(argument).assuming(*known), small, large, strict=False)
            return argument.adding(goal, gap, to_root)

        def absurd(argument: Argument) -> Argument:
            argument, gap = rising(argument, large, small, strict=True)
            return argument.adding(Fact(-known[0].term, True), gap, to_root)

        def by_contradiction(argument: Argument) -> Argument:
            return with_root(argument).by_cases(goal, goal.term, lambda same: same, absurd)

        return proved(scope, known, goal, by_contradiction if backward else forward)


def inverse_rules(
    given: str, function: str, root: str, slope: int = 1, residual: str = ""
) -> dict[int, InverseRule]:
    """The rule for f(a) >= b under 1, and for f(a) <= b under -1."""
    rule = partial(
        InverseRule, given, converse="", function=function, root=root, slope=slope, residual=residual
    )
    sign = {1: ">=", -1: "<="}
    return {
        side: rule(f"a {sign[side * slope]} {root}", f"{function} {sign[side]} b", side=side) for side in sign
    }
