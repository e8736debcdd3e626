"""Where verdicts are made: `replay` from a certificate, and `decide` by a search followed by a replay."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbounds.kernel.context import Context
from symbounds.kernel.evidence import Evidence, Failure, accept, applies
from symbounds.kernel.expansion import Model
from symbounds.kernel.hypotheses import existence
from symbounds.kernel.limits import OutOfTime, Undecided, time_limit
from symbounds.kernel.points import Undefined
from symbounds.kernel.rules import Rejected
from symbounds.kernel.sorts import REAL, sort_of_name
from symbounds.kernel.statements import Fact, Relation, Statement, as_condition
from symbounds.kernel.terms import Term, substitute, subterms
from symbounds.numeric import enclose_term
from symbounds.proving.certificates import Certificate
from symbounds.proving.counterexamples import described, exact_text
from symbounds.proving.verdicts import Verdict
from symbounds.search import schedule
from symbounds.search.binders import schedule as binder_schedule
from symbounds.search.binders.finite import SumSearch, has_sums
from symbounds.search.binders.guided import leaned_on
from symbounds.search.binders.schedule import BinderSearch, is_beyond_numbers
from symbounds.search.prove.hints import Available, Hints
from symbounds.search.schedule import Search
from symbounds.search.sequences import SequenceSearch, is_guided
from symbounds.syntax import misreading, show, tidy

__all__ = ["Hints", "Lemma", "decide", "replay"]

REPLAY_SECONDS = 120
INTERNAL_FAULT = "The search stopped on a fault of its own"
_NOTES = {
    "contradictory": "The hypotheses contradict each other, so they would prove anything.",
    "unseen": "No point that satisfies the hypotheses was found: they may contradict each other.",
}


class Lemma(NamedTuple):
    """An earlier result. With no certificate it is a cited assumption."""

    name: str
    statement: Statement
    certificate: Certificate | None


def replay(
    certificate: Certificate, statement: Statement | None = None, cited: Mapping[str, Statement] = {}
) -> Verdict:
    """What the kernel makes of the certificate.

    With `statement`, it is rejected unless it is about that statement and assumes no more than `cited`.
    """
    started, evidence = time.perf_counter(), certificate._evidence
    verdict = Verdict(
        status="rejected", statement=show(evidence.statement), reason="", _statement=evidence.statement
    )
    try:
        if statement is not None:
            evidence = _held_to(evidence, statement, cited)
            certificate = Certificate(evidence)
        printed = [evidence.statement, *dict(evidence.assumptions).values()]
        if cause := misreading(printed, sequences_declared=statement is not None):
            raise Rejected(cause)
        with time_limit(REPLAY_SECONDS):
            failure = accept(evidence)
    except (Rejected, Undecided) as error:
        verdict = replace(verdict, reason=f"The certificate is rejected: {error}.")
    except OutOfTime:
        verdict = replace(verdict, reason="The certificate could not be replayed in time.")
    else:
        verdict = replace(verdict, certificate=certificate)
        if failure is None:
            verdict = _proved(verdict, evidence)
        elif evidence.model is None:
            verdict = _refuted(verdict, dict(evidence.witness or ()), failure)
        else:
            verdict = _refuted_in_model(verdict, evidence.statement, evidence.model, failure)
    return replace(verdict, seconds=time.perf_counter() - started)


def _held_to(evidence: Evidence, statement: Statement, cited: Mapping[str, Statement]) -> Evidence:
    """The evidence with each assumption as the caller states it, whatever the certificate says of it."""
    leaned_on = () if evidence.refutes else evidence.statement.given
    unsaid = [link for link in existence(statement) if link in leaned_on and link not in statement.given]
    if unsaid and evidence.model is None:
        raise Rejected(f"it assumes that {show(unsaid[0])}, with no example that meets all the hypotheses")
    if _meaning(replace(statement, given=(*statement.given, *unsaid))) != _meaning(evidence.statement):
        raise Rejected(f"it is about this statement, and not about {show(statement)}")
    names = [name for name, _ in evidence.assumptions]
    if strange := [name for name in names if name not in cited]:
        raise Rejected(f"it assumes {', '.join(strange)}, which the claim does not")
    return replace(evidence, assumptions=tuple([(name, cited[name]) for name in names]))


def _meaning(statement: Statement) -> object:
    """What is left when the order of hypotheses and the way round of each relation are ignored."""
    integers = statement.integers & statement.variables
    return frozenset(statement.goals()), frozenset(statement.premises()), integers, frozenset(statement.laws)


def _proved(verdict: Verdict, evidence: Evidence) -> Verdict:
    assumes = tuple([name for name, _ in evidence.assumptions])
    reason = "The kernel accepted a proof" + (" from the cited assumptions." if assumes else ".")
    return replace(
        verdict, status="proved", reason=reason, assumes=assumes, notes=tuple(_proof_notes(evidence))
    )


def _proof_notes(evidence: Evidence) -> Iterator[str]:
    statement = evidence.statement
    if assumed := [show(link) for link in existence(statement) if link in statement.given]:
        checked = " An example that meets all the hypotheses was checked." if evidence.model else ""
        yield f"The proof assumes that {' and that '.join(assumed)}.{checked}"
    if (
        not evidence.assumptions
        and not is_beyond_numbers(statement)
        and any(map(_is_absurd, statement.goals()))
    ):
        yield _NOTES["contradictory"]  # they have just been shown to imply a falsehood
    elif evidence.model is None:
        has_models = is_beyond_numbers(statement) and not statement.laws
        status = (binder_schedule if has_models else schedule).hypotheses_status(statement)
        yield from [_NOTES[status]] if status in _NOTES else []


def _is_absurd(goal: Fact) -> bool:
    """Whether it compares two numbers wrongly, as `1 < 0` does."""
    is_plain = all(part.op in ("num", "add", "neg") for part in subterms(goal.term))
    return is_plain and Context().shows(goal.opposite())


def _refuted(verdict: Verdict, point: dict[str, Term], failure: Failure) -> Verdict:
    left, op, right = failure.relation
    instance = Relation(substitute(left, point), op, substitute(right, point))
    return replace(
        _failing(verdict, failure, instance, " at this point" if point else ""),
        witness={name: exact_text(point[name]) for name in sorted(point)},
        notes=_joined_letters(point),
        _point=point,
    )


def _refuted_in_model(verdict: Verdict, statement: Statement, model: Model, failure: Failure) -> Verdict:
    description = described(statement, model)
    witness = description.fixed | description.random
    verdict = _failing(verdict, failure, failure.instance or failure.relation, " here" if witness else "")
    unlisted = " Values that are not listed are 0." if description.has_unlisted else ""
    point = {name: value[0] for name, value in model.values if sort_of_name(name) == REAL}
    return replace(
        verdict, reason=verdict.reason + unlisted, witness=witness, _point=point, _model=description
    )


def _failing(verdict: Verdict, failure: Failure, instance: Relation, where: str) -> Verdict:
    relation = failure.relation
    if failure.undefined:
        culprit = show(tidy(failure.undefined.term))
        reason = f"The conclusion is undefined{where}, because of {culprit}: {failure.undefined}."
    elif verdict._statement and len(verdict._statement.conclusions) > 1:
        reason = f"The conclusion is false{where}: the link {show(relation)} fails."
    else:
        reason = f"The conclusion is false{where}."
    has_sides = not any(part.op == "or" for part in _asserted_parts(relation))
    sides = _sides(instance.left, instance.right) if has_sides else None
    return replace(verdict, status="refuted", reason=reason, sides=sides, _failed=relation)


def _asserted_parts(relation: Relation) -> Iterator[Term]:
    """The condition and, within its quantifiers and conjunctions, each that it asserts."""
    pending = [as_condition(relation)]
    while pending:
        yield (part := pending.pop())
        pending += (
            part.args[:1] if part.op in ("all", "all_integers") else part.args if part.op == "and" else ()
        )


def _joined_letters(names: Collection[str]) -> tuple[str, ...]:
    """Beside x and y, the variable xy was most likely meant as a product."""
    return tuple(
        f"{name} is one variable. For a product, write {'*'.join(name)}."
        for name in sorted(names)
        if len(name) > 1 and all(letter in names for letter in name)
    )


def _sides(left: Term, right: Term) -> tuple[str, str]:
    """Both values, with enough digits to tell them apart if a few dozen do."""
    first = None
    for digits in (10, 20, 50):
        texts = _digits(left, digits), _digits(right, digits)
        if texts[0] != texts[1]:
            return texts
        first = first or texts
    return first or texts


def _digits(term: Term, digits: int) -> str:
    try:
        with time_limit(1):
            return str(enclose_term(term, digits))
    except (ValueError, Undefined, Undecided, OutOfTime) as error:
        return "undefined" if getattr(error, "status", "") == "undefined" else "not evaluated"


def decide(
    statement: Statement, *, timeout: float = 10, lemmas: Sequence[Lemma] = (), hints: Hints | None = None
) -> Verdict:
    started = time.perf_counter()
    lemmas = [lemma for lemma in lemmas if _is_usable(lemma, statement)]
    cited = dict(pair for lemma in lemmas for pair in assumptions_of(lemma))
    available, hints = _available(statement, lemmas), hints or Hints()
    kind = BinderSearch if is_beyond_numbers(statement) else SumSearch if has_sums(statement) else Search
    chosen = SequenceSearch if is_guided(statement, available, hints) else kind
    search, verdict = chosen(statement, available, cited, hints), None
    try:
        with time_limit(timeout):
            for evidence in search.candidates():
                verdict = replay(Certificate(evidence), statement, cited)
                if verdict.status != "rejected":
                    break
        limit = "The search has nothing left to try"
    except OutOfTime:
        limit = f"The time limit of {timeout:g} s was reached"
    except Exception as error:  # the search is untrusted, so a fault in it costs a verdict and no more
        limit = f"{INTERNAL_FAULT} ({type(error).__name__})"
    if verdict is None or verdict.status == "rejected":
        reason = f"Neither proved nor refuted. {limit}. {search.account()}"
        verdict = Verdict(status="unknown", statement=show(statement), reason=reason, _statement=statement)
    return replace(verdict, seconds=time.perf_counter() - started)


def assumptions_of(lemma: Lemma) -> Sequence[tuple[str, Statement]]:
    if lemma.certificate is None:
        return [(lemma.name, lemma.statement)]
    return lemma.certificate._evidence.assumptions


def _is_usable(lemma: Lemma, statement: Statement) -> bool:
    """Spares the search a lemma that the kernel would reject for leaning on other laws."""
    if not all(applies(assumed, statement) for _, assumed in assumptions_of(lemma)):
        return False
    if lemma.certificate is None or applies(lemma.statement, statement):
        return True
    missing = {s for law in set(lemma.statement.laws) - set(statement.laws) for s in law.sequents()}
    return missing.isdisjoint(leaned_on(lemma.certificate._evidence.proofs))


def _available(statement: Statement, lemmas: Sequence[Lemma]) -> list[Available]:
    found = [
        Available(f"law {n}", s, None) for n, law in enumerate(statement.laws, 1) for s in law.sequents()
    ]
    for name, claimed, certificate in lemmas:
        if certificate is None:
            found += [Available(name, s, None) for s in claimed.sequents()]
        else:
            evidence = certificate._evidence
            found += [
                Available(name, s, proof) for s, proof in zip(evidence.statement.sequents(), evidence.proofs)
            ]
    return found
