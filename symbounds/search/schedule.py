"""One search: turns at looking for a counterexample and for a proof, each with more effort."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import takewhile
from typing import TYPE_CHECKING

from symbounds.kernel.checker import check, steps_of
from symbounds.kernel.context import Context
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.limits import OutOfTime, time_limit
from symbounds.kernel.rules import Proof, Use
from symbounds.kernel.statements import Sequent, Statement
from symbounds.kernel.terms import var
from symbounds.search.feasibility import seems_feasible
from symbounds.search.forms import SEQUENCES, has
from symbounds.search.prove.hints import Available, Guide, Hints
from symbounds.search.prove.partial_proof import ABSURD, BOUND, PartialProof
from symbounds.search.prove.prover import DEAD_ENDS, Paused, Prover
from symbounds.search.prove.subgoals import is_plain
from symbounds.search.refute.hunt import Hunt
from symbounds.search.refute.witnesses import Witness
from symbounds.search.regions import region_of

if TYPE_CHECKING:
    from symbounds.search.models.hunt import ModelHunt

_MODEL_SECONDS = 0.08  # for the first hunt for a model; it grows as the square of the effort
_ACCOUNT_SECONDS = 0.3  # for explaining an unknown, after the time limit
# The effort of each hunt for a counterexample, and the subgoals or the budget after which it is due.
_HUNTS = ((0, 20, 2), (1, 60, 6), (2, 120, 8), (3, 400, 16), (4, 1000, 24))
_BUDGET_STEP = 2  # the prover's first budget, and what each turn adds to it
_FEASIBILITY_SECONDS, _CONTRADICTION_BUDGET = 2, 3  # for asking whether the hypotheses can hold


def _has_sequences(statement: Statement) -> bool:
    return bool(statement.laws) or any(
        has(f.term, SEQUENCES) for f in statement.premises() + statement.goals()
    )


def _by_algebra(sequent: Sequent) -> Proof | None:
    """A quick try with no subgoals, which costs less than sampling."""
    prover, context = Prover(), Context(sequent.integers, sequent.premises)
    prover.pause_at = 0
    with suppress(Paused):
        return prover.directly(PartialProof(prover, context, sequent.premises, sequent.goal, 0))
    return None


class Search:
    """The untrusted search for a proof or a counterexample of one statement."""

    def __init__(
        self,
        statement: Statement,
        lemmas: Sequence[Available],
        assumptions: Mapping[str, Statement],
        hints: Hints,
    ) -> None:
        self.statement, self.assumptions, self.hints = statement, assumptions, hints
        self.prover = Prover()
        self.guide = Guide(self.prover, lemmas, hints)
        self.hunt: Hunt | None = None
        self.proofs: dict[Sequent, Proof] = {}

    def candidates(self) -> Iterator[Evidence]:
        """Evidence for the kernel to judge. It ends when more effort would change nothing."""
        with suppress(*DEAD_ENDS):
            if not self.guide.lemmas and self._is_evident():
                yield Evidence(self.statement, (BOUND,) * len(self.statement.goals()))
        with suppress(*DEAD_ENDS):
            sequents = self.statement.sequents() if not self.guide.lemmas and self.hints == Hints() else ()
            proofs = tuple(filter(None, takewhile(bool, map(_by_algebra, sequents))))
            if proofs and len(proofs) == len(sequents):
                yield Evidence(self.statement, proofs)
        with suppress(*DEAD_ENDS):
            if not _has_sequences(self.statement):
                self.hunt = Hunt(self.statement)
                hinted = dict(self.hints.witness)
                yield from self._refutation(
                    hinted if hinted and self.hunt.witnesses.confirms(hinted) else self.hunt.quick()
                )
        budget, proving = _BUDGET_STEP, True
        models = self._model_hunt()
        hunts = list(_HUNTS) if self.hunt or models else []
        while proving or hunts:
            hunt_now = not proving
            if proving:
                cutoffs = self.prover.cutoffs
                self.prover.pause_at = hunts[0][1] if hunts else math.inf
                try:
                    if found := self._proof(budget):
                        yield found
                    hunt_now = bool(hunts) and budget >= hunts[0][2]
                    # A larger budget can help only if this one ran out somewhere.
                    proving = not found and self.prover.cutoffs > cutoffs
                    budget += _BUDGET_STEP
                except Paused:
                    hunt_now = True
            if hunts and hunt_now:
                effort, *_ = hunts.pop(0)
                with suppress(*DEAD_ENDS):
                    yield from self._refutation(self.hunt.deep(effort)) if self.hunt else ()
                yield from models().refutations(_MODEL_SECONDS * effort**2) if models else ()

    def _model_hunt(self) -> Callable[[], ModelHunt] | None:
        """For sequences. It is made on first use, since it needs NumPy."""

        @cache
        def made() -> ModelHunt:
            from symbounds.search.models.hunt import ModelHunt

            return ModelHunt(self.statement, refuting=True)

        return made if _has_sequences(self.statement) else None

    def _is_evident(self) -> bool:
        """Whether interval arithmetic alone proves it, which costs less than sampling many variables."""
        context = Context(self.statement.integers, self.statement.premises())
        return all(
            context.enclose(goal.term).above_zero(goal.strict) and context.defines(goal.term)
            for goal in self.statement.goals()
        )

    def _refutation(self, witness: Witness | None) -> Iterator[Evidence]:
        if witness is not None:
            yield Evidence(self.statement, witness=tuple(sorted(witness.items())))

    def _proof(self, budget: int) -> Evidence | None:
        try:
            for sequent in self.statement.sequents():
                if sequent not in self.proofs:
                    self.proofs[sequent] = self.guide.prove(sequent, budget)
        except DEAD_ENDS:
            return None
        proofs = tuple([self.proofs[sequent] for sequent in self.statement.sequents()])
        leaned_on = {step.lemma for step in steps_of(proofs) if isinstance(step, Use) and step.proof is None}
        used = [(name, s) for name, s in self.assumptions.items() if leaned_on.intersection(s.sequents())]
        return Evidence(self.statement, proofs, tuple(used))

    def account(self) -> str:
        """What was tried, where the claim is tightest, and what might help."""
        sentences = [f"{self.prover.goals_tried} subgoals were tried."]
        with suppress(OutOfTime, *DEAD_ENDS), time_limit(_ACCOUNT_SECONDS):
            sentences.extend(self._advice())
        return " ".join(sentences)

    def _advice(self) -> Iterator[str]:
        if self.hunt is None:
            if _has_sequences(self.statement):
                yield "Hints on instances of the laws, or on induction, may help."
            return
        if self.statement.given and not (self.hunt.witnesses.satisfiable or seems_feasible(self.hunt.region)):
            yield "No point that satisfies the hypotheses was found: check them."
            return
        if self.hunt.descent.tightest:
            margin, point = self.hunt.descent.tightest
            place = ", ".join(f"{name} = {point[name].mid().str(5, radius=False)}" for name in sorted(point))
            yield f"The claim is tightest near {place}, where the sides differ by {margin:.2g} of their size."
        context = self.hunt.region.context
        unbounded = [name for name in self.hunt.region.names if not context.enclose(var(name)).bounded]
        if not self.statement.variables or self._sides_agree(self.hunt):
            yield "The two sides may be equal by an identity that the kernel does not know."
        else:
            first = f"A bound on {' and '.join(unbounded)}" if unbounded else "A case split"
            yield f"{first}, or a step proved first as a lemma, may help."

    def _sides_agree(self, hunt: Hunt) -> bool:
        with suppress(OutOfTime, *DEAD_ENDS), time_limit(0.2):
            return all(hunt.region.samples.vanishes(goal.term) for goal in hunt.goals)
        return False


def hypotheses_status(statement: Statement) -> str:
    """Is "satisfiable" if a point is known, "contradictory" if that was proved, and otherwise "unseen"."""
    given = [link for link in statement.given if not has(link.facts()[0].term, SEQUENCES)]
    statement = replace(statement, given=tuple(given))
    premises = tuple(statement.premises())
    if not premises:
        return "satisfiable"
    with suppress(OutOfTime, *DEAD_ENDS), time_limit(_FEASIBILITY_SECONDS):
        if Context(statement.integers, premises).is_empty():
            return "contradictory"
        # Intervals are exact on a box, so one that they do not show empty has a point.
        if all(is_plain(fact) and Context().defines(fact.term) for fact in premises):
            return "satisfiable"
        region = region_of(statement)
        absurd = Sequent(premises, statement.integers, ABSURD)
        if region.has_central_point():
            return "satisfiable"
        proof = _by_algebra(absurd)
        if not proof and seems_feasible(region):
            return "satisfiable"
        check(absurd, proof or Guide(Prover(), (), Hints()).prove(absurd, _CONTRADICTION_BUDGET))
        return "contradictory"
    return "unseen"
