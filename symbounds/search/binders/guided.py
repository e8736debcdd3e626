"""The reasoner with laws, earlier lemmas and hints."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

from symbounds.kernel.binder_rules import General, Instance, kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.checker import steps_of
from symbounds.kernel.context import Context
from symbounds.kernel.function_rules import Specialize
from symbounds.kernel.ranges import is_finite
from symbounds.kernel.rules import Have, Induction, Proof, Use, distance
from symbounds.kernel.statements import Fact, Relation, Sequent, Statement, as_condition
from symbounds.kernel.terms import INFINITY, ONE, ZERO, Term, substitute, subterms, var
from symbounds.search.binders.closing import informative
from symbounds.search.binders.instances import applications, at_points, matches, quantifiers
from symbounds.search.binders.proof import BinderProof
from symbounds.search.binders.reasoner import Reasoner
from symbounds.search.binders.specializing import Functions, fittings
from symbounds.search.binders.tactics.moves import Move
from symbounds.search.prove.hints import Available, Hints
from symbounds.search.prove.partial_proof import BOUND, Stuck
from symbounds.search.prove.prover import DEAD_ENDS, Prover


def leaned_on(proofs: Sequence[Proof]) -> set[Sequent]:
    """The laws and assumptions that the proofs use."""
    return {s.lemma for s in steps_of(proofs) if isinstance(s, Use | Specialize) and s.proof is None}


def cited_in(proofs: Sequence[Proof], cited: Mapping[str, Statement]) -> tuple[tuple[str, Statement], ...]:
    used = leaned_on(proofs) if cited else set()
    return tuple([(name, claim) for name, claim in cited.items() if used.intersection(claim.sequents())])


class GuidedReasoner(Reasoner):
    """A law or a lemma becomes a quantified hypothesis. One that holds for all functions is also a tactic."""

    def __init__(self, lemmas: Sequence[Available], cited: Mapping[str, Statement], hints: Hints) -> None:
        super().__init__(Prover())
        self.hints = hints
        self._at_premises = False  # of a lemma, which are proved without lemmas and so at no cost
        general = {sequent for claim in cited.values() if not claim.laws for sequent in claim.sequents()}
        self.general = [
            lemma
            for lemma in lemmas
            if _mentions(lemma.sequent, "entry", *BINDERS)
            and (leaned_on([lemma.proof]) if lemma.proof else {lemma.sequent}) <= general
        ]
        self.closures = [(lemma.name, *_closure(lemma)) for lemma in lemmas if _is_plain(lemma.sequent)]

    def solve(self, sequent: Sequent, budget: int) -> Proof:
        facts = (*sequent.premises, *[fact for _, fact, _ in self.closures])
        state = BinderProof(self, Context(sequent.integers, facts), facts, sequent.goal, budget)
        proof = None
        if self.hints != Hints(self.hints.witness):
            with suppress(*DEAD_ENDS):
                name = self.hints.induction
                proof = self._by_induction(state, name) if name else self._by_cases(state, 0, {})
        proof = proof or state.prove()
        entered = (
            {step.binder for step in steps_of([proof]) if isinstance(step, Instance)}
            if self.closures
            else set()
        )
        for _, fact, evidence in self.closures:
            if fact.term in entered or fact.term.op not in ("all", "all_integers"):
                proof = Have(fact, evidence, proof)
        return proof

    def _moves(self, state: BinderProof) -> Iterator[Move]:
        is_allowed = state.budget >= 1 and not self._at_premises
        self.cutoffs += bool(self.general) and not is_allowed
        for lemma in self.general if is_allowed else ():
            for values, functions in fittings(lemma.sequent, state.goal.term, state.facts, state.context, {}):
                yield Move(1, partial(self._from_lemma, lemma, values, functions))
        yield from super()._moves(state)

    def _from_lemma(
        self, lemma: Available, values: Mapping[str, Term], functions: Functions, state: BinderProof
    ) -> Proof:
        return self._specialized(state, lemma, values, functions).prove()

    def _specialized(
        self, state: BinderProof, lemma: Available, values: Mapping[str, Term], functions: Functions
    ) -> BinderProof:
        """Add the lemma's goal for these values and functions, after proving its premises."""
        rule = partial(
            Specialize, lemma.sequent, lemma.proof, tuple(values.items()), tuple(functions.items())
        )
        goal, *premises = map(rule(BOUND).instance, (lemma.sequent.goal, *lemma.sequent.premises))
        if goal in state.facts:
            raise Stuck
        self._at_premises = True
        try:
            ready = state.spending(-1).defining(*values.values()).having(premises).defining(goal.term)
        finally:
            self._at_premises = False
        return _identified(ready.apply(rule).within(-1), goal.term).within(state.budget)

    def _by_induction(self, state: BinderProof, name: str) -> Proof:
        plain = [fact for fact in informative(state) if fact.term.variables <= state.context.integers]
        for edge in sorted(state.keeping(plain).region().edges(name), key=lambda edge: -edge.side):
            with suppress(*DEAD_ENDS):
                return state.having([Fact(distance(name, edge.value, edge.side))]).finish(
                    partial(Induction, name, edge.value, edge.side),
                    partial(self._by_cases, done=0, at={name: edge.value}),
                    partial(self._by_cases, done=0, at={}),
                )
        raise Stuck

    def _by_cases(self, state: BinderProof, done: int, at: Mapping[str, Term]) -> Proof:
        if done < len(self.hints.cases):
            fact, branch = (
                self.hints.cases[done].facts()[0].at(at),
                partial(self._by_cases, done=done + 1, at=at),
            )
            return state.split(-fact.term if fact.strict else fact.term, branch, branch)
        for name, values in self.hints.instances:
            state = self._with_instance(
                state, name, {**at, **{k: substitute(v, at) for k, v in values.items()}}
            )
        for fact in [fact.at(at) for step in self.hints.steps for fact in step.facts()]:
            with suppress(*DEAD_ENDS):
                state = state.have(fact)
        return state.prove()

    def _with_instance(self, state: BinderProof, name: str, values: Mapping[str, Term]) -> BinderProof:
        """Add what can be shown here, and skip the rest."""
        for closure in [fact.term for source, fact, _ in self.closures if source == name]:
            with suppress(*DEAD_ENDS):
                state = at_points(state, closure, [values.get(x, var(x)) for x in quantifiers(closure)[0]])
        for lemma in [lemma for lemma in self.general if lemma.name == name]:
            fixed = {x: value for x, value in values.items() if x in _variables(lemma.sequent)}
            for found in fittings(lemma.sequent, state.goal.term, state.facts, state.context, fixed):
                with suppress(*DEAD_ENDS):
                    state = self._specialized(state, lemma, *found)
        return state


def _identified(state: BinderProof, instance: Term) -> BinderProof:
    """Add that a binder of the instance equals the goal's, if only arithmetic or a name sets them apart."""
    for theirs, ours in product(applications(instance), applications(state.goal.term)):
        if (
            theirs is not ours
            and kind_of(theirs) == "linear"
            and matches(theirs, ours, (), {}, state.context)
        ):
            with suppress(*DEAD_ENDS):
                state = state.termwise(((ONE, theirs), (-ONE, ours))).termwise(((ONE, ours), (-ONE, theirs)))
    return state


def _terms(lemma: Sequent) -> list[Term]:
    return [fact.term for fact in (*lemma.premises, lemma.goal)]


def _variables(lemma: Sequent) -> frozenset[str]:
    return frozenset().union(*[term.variables for term in _terms(lemma)])


def _mentions(lemma: Sequent, *ops: str) -> bool:
    return any(part.op in ops for part in subterms(*_terms(lemma)))


def _is_plain(lemma: Sequent) -> bool:
    """Whether the lemma can be a hypothesis. A citation must not be what shows that a mean exists."""
    infinite = [part for part in subterms(*_terms(lemma)) if part.op in BINDERS and not is_finite(part)]
    is_finite_or_known = not any(part.op == "entry" for part in subterms(*infinite))
    return is_finite_or_known and bool(_variables(lemma) or not lemma.premises)


def _closure(lemma: Available) -> tuple[Fact, Proof]:
    """The lemma for all values of its variables, and the proof of that."""
    premises, integers, goal = lemma.sequent
    conditions = [as_condition(Relation(f.term, ">" if f.strict else ">=", ZERO)) for f in (goal, *premises)]
    names, proof = sorted(_variables(lemma.sequent)), Use(lemma.sequent, lemma.proof, (), BOUND)
    return _quantified(names, integers, conditions, proof) if names else (goal, proof)


def _quantified(
    names: list[str], integers: frozenset[str], conditions: list[Term], use: Use
) -> tuple[Fact, Proof]:
    """Each variable is shown at a fresh point, which keeps clear of the statement's own names."""
    body, *guards = conditions
    fresh = {name: var(f"{name}_any") for name in names}
    binders: list[Term] = []
    for name in reversed(names):
        body = Term("all_integers" if name in integers else "all", (body, INFINITY, INFINITY, *guards), name)
        binders, guards = [body, *binders], []
    proof: Proof = replace(use, values=tuple(fresh.items()))
    entered = binders[:1]
    for name in names[:-1]:
        entered.append(substitute(entered[-1].args[0], {entered[-1].data: fresh[name]}))
    for name, binder in reversed(list(zip(names, entered))):
        proof = General(binder, fresh[name].data, (proof,), BOUND)
    return Fact(body, True), proof
