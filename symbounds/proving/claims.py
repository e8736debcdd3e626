"""Claims as users state them, and the functions that prove and verify them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real

from symbounds.display import Displayed
from symbounds.errors import InputError, suggestion
from symbounds.files import PathLike
from symbounds.kernel.statements import Statement
from symbounds.proving.certificates import Certificate, DamagedCertificate
from symbounds.proving.decide import decide, replay
from symbounds.proving.verdicts import Verdict
from symbounds.syntax import Formula, as_name, as_relations, declared_by, show, show_quantified, vocabulary
from symbounds.syntax.names import refuse_infinite_sides
from symbounds.syntax.sympy_domains import as_sympy_means

MAX_HYPOTHESES = 200


def _several(value: Formula | Iterable[Formula] | None) -> list[Formula]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


class Claim(Displayed):
    """Wherever each hypothesis is defined and true, the conclusion is defined and true."""

    def __init__(
        self,
        statement: Formula,
        *,
        given: Formula | Iterable[Formula] = (),
        integers: str | Iterable[str] = (),
        let: Mapping[str, Formula] | None = None,
        log_base: Formula | None = None,
    ) -> None:
        words, given = vocabulary(let or {}, log_base), _several(given)
        if len(given) > MAX_HYPOTHESES:
            raise InputError(f"A claim may have at most {MAX_HYPOTHESES} hypotheses.")
        conclusions = as_relations(statement, words)
        refuse_infinite_sides(conclusions)
        if any(relation.op == "!=" for relation in conclusions):
            raise InputError("'!=' is for hypotheses. To claim a != b, write abs(a - b) > 0.")
        hypotheses = tuple([relation for text in given for relation in as_relations(text, words)])
        declared, declared_integers = declared_by(words, Statement(conclusions, hypotheses).variables)
        names = frozenset(map(as_name, _several(integers))) | declared_integers
        self._statement = Statement(conclusions, hypotheses + declared, names)
        for name in sorted(names - self._statement.variables):
            hint = suggestion(name, self._statement.variables)
            raise InputError(f"'{name}' is declared an integer, but the claim has no such variable.{hint}")
        if words.spellings and words.spellings.has_sympy:
            self._statement = as_sympy_means(self._statement)

    def __str__(self) -> str:
        return show(self._statement)

    def __repr__(self) -> str:
        return f"<Claim {self}>"


def statement_of(
    claim: Claim | Formula,
    given: Formula | Iterable[Formula],
    integers: str | Iterable[str],
    let: Mapping[str, Formula] | None,
    log_base: Formula | None,
) -> Statement:
    if not isinstance(claim, Claim):
        return Claim(claim, given=given, integers=integers, let=let, log_base=log_base)._statement
    if _several(given) or _several(integers) or let or log_base is not None:
        raise InputError("A Claim already holds its hypotheses and definitions: pass them to Claim(...).")
    return claim._statement


def checked_timeout(timeout: float) -> float:
    if not isinstance(timeout, Real) or not timeout > 0:
        raise InputError(f"The timeout must be a positive number of seconds, not {timeout!r}.")
    return float(timeout)


def prove(
    claim: Claim | Formula,
    *,
    given: Formula | Iterable[Formula] = (),
    integers: str | Iterable[str] = (),
    let: Mapping[str, Formula] | None = None,
    log_base: Formula | None = None,
    timeout: float = 10,
) -> Verdict:
    """Prove the claim, or refute it at an exact point, within `timeout` seconds."""
    return decide(statement_of(claim, given, integers, let, log_base), timeout=checked_timeout(timeout))


def verify(
    certificate: Certificate | PathLike,
    *,
    claim: Claim | Formula | None = None,
    given: Formula | Iterable[Formula] = (),
    integers: str | Iterable[str] = (),
    let: Mapping[str, Formula] | None = None,
    log_base: Formula | None = None,
) -> Verdict:
    """Replay a certificate or its file, with no search. With `claim`, only that statement is accepted."""
    statement = None if claim is None else statement_of(claim, given, integers, let, log_base)
    if not isinstance(certificate, Certificate):
        if not isinstance(certificate, str) and not hasattr(certificate, "__fspath__"):
            raise InputError(f"Expected a Certificate or the path of one, not {type(certificate).__name__}.")
        try:
            certificate = Certificate.load(certificate)
        except DamagedCertificate as error:
            return Verdict(status="rejected", statement="", reason=str(error))
    verdict = replay(certificate, statement)
    # The names are the file's own words, so what they stand for is shown too.
    assumed = [
        f"{name} is assumed without proof: {show_quantified(text)}" for name, text in verdict._assumed.items()
    ]
    return replace(verdict, notes=(*assumed, *verdict.notes))
