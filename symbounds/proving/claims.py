"""Claims as users state them, and the functions that prove and verify them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from symbounds.display import Displayed
from symbounds.errors import InputError, check_timeout, option_name, several
from symbounds.files import PathLike
from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import Term
from symbounds.proving.certificates import Certificate, DamagedCertificate
from symbounds.proving.decide import decide, replay
from symbounds.proving.orders import Order
from symbounds.proving.settling import decide_order, replay_order
from symbounds.proving.verdicts import Verdict
from symbounds.syntax import Formula, as_relations, declared_by, show, show_quantified, vocabulary
from symbounds.syntax.declarations import (
    Names,
    check_conclusions,
    completed,
    independence,
    read_declarations,
    require_used,
)
from symbounds.syntax.parser import parse_order
from symbounds.syntax.sympy_domains import as_sympy_means

MAX_HYPOTHESES = 200


class Hypotheses:
    """The options that stand beside a claim or a formula, as `Claim` describes them.

    The claim or the formula is read with `words`, and `statement` then puts it under the hypotheses.
    """

    def __init__(
        self,
        given: Formula | Iterable[Formula] = (),
        integers: Names = (),
        let: Mapping[str, Formula] | None = None,
        log_base: Formula | None = None,
        functions: Names = (),
        vectors: Names = (),
        random: Names = (),
        independent: Iterable[Names] = (),
    ) -> None:
        self._kinds = read_declarations(functions, vectors, random, integers, independent)
        self.words, self._given = vocabulary(let or {}, log_base, declared=self._kinds), several(given)
        if len(self._given) > MAX_HYPOTHESES:
            raise InputError(f"There may be at most {MAX_HYPOTHESES} hypotheses.")

    def statement(self, stated: Statement, values: Collection[Term] = ()) -> Statement:
        """`stated` with these hypotheses after its own. Declarations may also be about names in `values`."""
        kinds, words = self._kinds, self.words
        given = (*stated.given, *[link for text in self._given for link in as_relations(text, words)])
        in_values = frozenset().union(*[value.variables for value in values])
        assumed, more_integers = declared_by(words, replace(stated, given=given).variables | in_values)
        terms = (*sides(stated.conclusions + given + assumed), *values)
        require_used(
            kinds, terms, [name for named in words.definitions.values() for name in named.parameters]
        )
        read = replace(stated, given=given + assumed + independence(kinds, terms))
        integers = stated.integers | kinds.integers | more_integers
        read = replace(read, integers=integers & (read.variables | in_values))
        return as_sympy_means(read) if words.spellings and words.spellings.has_sympy else read


class Claim(Displayed):
    """An inequality with its hypotheses, read once for `prove`, `verify` and `sharpen`.

    It says: wherever each hypothesis is defined and true, the conclusion is defined and true.

    Args:
        statement: The conclusion, a relation or a chain such as "0 <= x < 1", as text or SymPy.
            Or "A <~ B", which says that abs(A) is at most a constant times B.
        given: A hypothesis, or several.
        integers: The variables that are integers. The others are real.
        let: Definitions, such as {"c": 2, "f(x)": "x^2"}.
        log_base: The base of a bare `log`. `ln` and `log2` need none.
        functions: The names of unknown real functions and sequences, as in `f(x)` or `a(i)`.
        vectors: The names of vectors in a real inner product space, or of functions with such values.
        random: The names of random variables, or of families such as `X(i)`.
        independent: Groups of mutually independent random variables or families, such as `[["X", "Y"]]`.
        fixed: The variables on which the constant of "A <~ B" may depend.

    >>> sb.Claim("f(n) >= n", given="n >= 0", integers="n", let={"f(x)": "x^2"})
    <Claim n^2 >= n, given n >= 0 and integer n>
    """

    def __init__(
        self,
        statement: Formula,
        *,
        given: Formula | Iterable[Formula] = (),
        integers: str | Iterable[str] = (),
        let: Mapping[str, Formula] | None = None,
        log_base: Formula | None = None,
        functions: Names = (),
        vectors: Names = (),
        random: Names = (),
        independent: Iterable[Names] = (),
        fixed: Names = (),
    ) -> None:
        hypotheses = Hypotheses(given, integers, let, log_base, functions, vectors, random, independent)
        words = hypotheses.words
        order = parse_order(statement, words) if isinstance(statement, str) else None
        conclusions = (Relation(order[0], "<=", order[1]),) if order else as_relations(statement, words)
        check_conclusions(conclusions)
        read = hypotheses.statement(Statement(conclusions))
        self._claimed: Statement | Order = (
            Order.read(read, several(fixed), str(statement)) if order else completed(read)
        )
        if several(fixed) and not order:
            raise InputError(f"{option_name('fixed')} belongs to a claim of the form A <~ B.")

    @property
    def _statement(self) -> Statement:
        if isinstance(self._claimed, Order):
            raise InputError("A claim with <~ or O(...) has no constant yet, so it can only be checked.")
        return self._claimed

    def __str__(self) -> str:
        return str(self._claimed) if isinstance(self._claimed, Order) else show(self._claimed)

    def __repr__(self) -> str:
        return f"<Claim {self}>"


def statement_of(
    claim: Claim | Formula,
    given: Formula | Iterable[Formula],
    integers: str | Iterable[str],
    let: Mapping[str, Formula] | None,
    log_base: Formula | None,
    **unknowns: Any,
) -> Statement:
    return _claim_of(claim, given, integers, let, log_base, **unknowns)._statement


def _claim_of(
    claim: Claim | Formula,
    given: Formula | Iterable[Formula],
    integers: str | Iterable[str],
    let: Mapping[str, Formula] | None,
    log_base: Formula | None,
    **unknowns: Any,
) -> Claim:
    if not isinstance(claim, Claim):
        return Claim(claim, given=given, integers=integers, let=let, log_base=log_base, **unknowns)
    if (
        several(given)
        or several(integers)
        or let
        or log_base is not None
        or any(map(several, unknowns.values()))
    ):
        raise InputError("A Claim already holds its hypotheses and definitions: pass them to Claim(...).")
    return claim


def prove(
    claim: Claim | Formula,
    *,
    given: Formula | Iterable[Formula] = (),
    integers: str | Iterable[str] = (),
    let: Mapping[str, Formula] | None = None,
    log_base: Formula | None = None,
    functions: Names = (),
    vectors: Names = (),
    random: Names = (),
    independent: Iterable[Names] = (),
    fixed: Names = (),
    timeout: float = 10,
) -> Verdict:
    """Prove a claim, or refute it at an exact point.

    Args:
        claim: A relation or a chain, as text or SymPy, or "A <~ B". Or a `Claim`, which holds the next nine.
        given: A hypothesis, or several.
        integers: The variables that are integers. The others are real.
        let: Definitions, such as {"c": 2, "f(x)": "x^2"}.
        log_base: The base of a bare `log`. `ln` and `log2` need none.
        functions: The names of unknown real functions and sequences, as in `f(x)` or `a(i)`.
        vectors: The names of vectors in a real inner product space, or of functions with such values.
        random: The names of random variables, or of families such as `X(i)`.
        independent: Groups of mutually independent random variables or families, such as `[["X", "Y"]]`.
        fixed: The variables on which the constant of "A <~ B" may depend.
        timeout: The seconds after which the answer is "unknown".

    Returns:
        A `Verdict`. It is "proved" or "refuted" only if the kernel has accepted its certificate.

    Raises:
        InputError: If the claim cannot be read.

    >>> sb.prove("ln(1 + x) <= x", given="x > -1").status
    'proved'
    >>> sb.prove("n^2 <= 2^n", given="n >= 0", integers="n").witness
    {'n': '3'}
    """
    unknowns = {"functions": functions, "vectors": vectors, "random": random, "independent": independent}
    claimed = _claim_of(claim, given, integers, let, log_base, fixed=fixed, **unknowns)._claimed
    if isinstance(claimed, Order):
        return decide_order(claimed, timeout=check_timeout(timeout))
    return decide(claimed, timeout=check_timeout(timeout))


def verify(
    certificate: Certificate | PathLike,
    *,
    claim: Claim | Formula | None = None,
    given: Formula | Iterable[Formula] = (),
    integers: str | Iterable[str] = (),
    let: Mapping[str, Formula] | None = None,
    log_base: Formula | None = None,
    functions: Names = (),
    vectors: Names = (),
    random: Names = (),
    independent: Iterable[Names] = (),
    fixed: Names = (),
) -> Verdict:
    """Replay a certificate, with no search.

    Args:
        certificate: A `Certificate`, or the path of a saved one.
        claim: What it must be about. Without this, read the verdict's `statement` and `assumes`.
        given: The hypotheses of `claim`.
        integers: Its variables that are integers.
        let: Its definitions.
        log_base: The base of a bare `log` in it.
        functions: Its unknown functions.
        vectors: Its vectors.
        random: Its random variables.
        independent: Its groups of independent variables.
        fixed: The variables on which its constant may depend.

    Returns:
        A `Verdict`: "proved", "refuted", or "rejected" if the certificate is damaged, does not hold or is
        about another claim.

    >>> certificate = sb.prove("exp(x) >= 1 + x").certificate
    >>> sb.verify(certificate, claim="exp(x) >= 1 + x").status
    'proved'
    >>> sb.verify(certificate, claim="exp(x) >= 2 + x").status
    'rejected'
    """
    unknowns = {"functions": functions, "vectors": vectors, "random": random, "independent": independent}
    claimed = (
        None
        if claim is None
        else _claim_of(claim, given, integers, let, log_base, fixed=fixed, **unknowns)._claimed
    )
    if not isinstance(certificate, Certificate):
        if not isinstance(certificate, str) and not hasattr(certificate, "__fspath__"):
            raise InputError(f"Expected a Certificate or the path of one, not {type(certificate).__name__}.")
        try:
            certificate = Certificate.load(certificate)
        except DamagedCertificate as error:
            return Verdict(status="rejected", statement="", reason=str(error))
    if isinstance(claimed, Order):
        verdict = replay_order(certificate, claimed, {})
    else:
        verdict = (
            replay_order(certificate)
            if certificate._settled and not claimed
            else replay(certificate, claimed)
        )
    # The names are the file's own words, so what they stand for is shown too.
    assumed = [
        f"{name} is assumed without proof: {show_quantified(text)}" for name, text in verdict._assumed.items()
    ]
    return replace(verdict, notes=(*assumed, *verdict.notes))
