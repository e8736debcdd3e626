"""What a derived formula must be proved to satisfy, and the one certificate that holds all of it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import reduce

from symbounds.deriving.problem import Problem
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.hypotheses import existence, obligations
from symbounds.kernel.limits import check_time, seconds_left
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact, Relation, Statement, as_condition, asserted
from symbounds.kernel.terms import Term, call
from symbounds.proving.certificates import Certificate
from symbounds.proving.decide import Hints, Lemma, decide, replay
from symbounds.proving.verdicts import Verdict
from symbounds.search.binders.schedule import is_beyond_numbers
from symbounds.search.schedule import hypotheses_status
from symbounds.syntax import as_term, show

_NEGATIONS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}


def as_printed(term: Term) -> Term:
    """What the printed term reads back as. A result is proved in this form, so that its text is exact."""
    return term if is_beyond_numbers(Statement((Relation(term, "=", term),))) else as_term(show(term))


def proved(
    statement: Statement,
    seconds: float = math.inf,
    *,
    lemmas: Sequence[Verdict] = (),
    hints: Hints | None = None,
) -> Verdict | None:
    """The verdict, if the statement is proved in `seconds` and its hypotheses are seen to be satisfiable.

    `lemmas` are proved verdicts, which hints call "0", "1" and so on. Raises OutOfTime once the enclosing
    `time_limit` has passed.
    """
    check_time()
    known = [Lemma(str(n), statement_of(lemma), lemma.certificate) for n, lemma in enumerate(lemmas)]
    verdict = decide(statement, timeout=min(seconds, seconds_left()), lemmas=known, hints=hints)
    if verdict.status == "proved" and is_satisfiable(verdict):
        return verdict
    check_time()
    return None


def accepted(statement: Statement, proofs: Mapping[Fact, Proof]) -> Verdict | None:
    """As `proved`, from a proof of each goal that was laid out by hand."""
    if len(obligations(statement)) > len(statement.goals()) or existence(statement):
        return proved(statement, lemmas=[])
    verdict = replay(
        Certificate(Evidence(statement, tuple(proofs[goal] for goal in statement.goals()))), statement
    )
    if verdict.status == "proved" and is_satisfiable(verdict):
        return verdict
    check_time()
    return None


def is_satisfiable(verdict: Verdict) -> bool:
    """A verdict has a note if its hypotheses are in doubt, but it may have others."""
    statement = statement_of(verdict)
    return not verdict.notes or (
        not any("contradict" in note for note in verdict.notes)
        and hypotheses_status(statement) == "satisfiable"
    )


def statement_of(verdict: Verdict) -> Statement:
    assert verdict.certificate is not None
    return verdict.certificate._evidence.statement


def conjunction(problem: Problem, verdicts: Sequence[Verdict]) -> Verdict | None:
    """One verdict for all of these, under the problem's hypotheses, so that one certificate holds them.

    A verdict with a further hypothesis H and the conclusion C contributes `not H or C`.
    """
    parts = [_under(problem, verdict) for verdict in verdicts]
    evidence = [part.certificate._evidence for part in parts if part is not None and part.certificate]
    if len(evidence) < len(parts) or len(parts) == 1:
        return parts[0] if len(parts) == 1 else None
    whole = problem.claim(*[link for part in evidence for link in part.statement.conclusions])
    goals = [len(part.statement.goals()) for part in evidence]
    proofs = [proof for part, count in zip(evidence, goals) for proof in part.proofs[:count]]
    about_hypotheses = evidence[0].proofs[goals[0] :]
    verdict = replay(
        Certificate(Evidence(whole, (*proofs, *about_hypotheses), model=evidence[0].model)), whole
    )
    if verdict.status != "proved":  # some proof leans on a hypothesis that the others leave unsaid
        return proved(whole, lemmas=verdicts)
    return verdict if is_satisfiable(verdict) else None


def _under(problem: Problem, verdict: Verdict) -> Verdict | None:
    statement = statement_of(verdict)
    if statement.given == problem.given:
        return verdict
    further = [link for link in statement.given if link not in problem.given]
    failures = [call(_NEGATIONS[op], left, right) for left, op, right in further]
    either = [
        reduce(lambda a, b: call("or", a, b), [*failures, as_condition(link)])
        for link in statement.conclusions
    ]
    whole = problem.claim(*[link for condition in either for link in asserted(condition)])
    return proved(whole, lemmas=[verdict], hints=Hints(cases=further))
