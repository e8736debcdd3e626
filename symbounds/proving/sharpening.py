"""The best value of a constant, bracketed between a value that is proved and one that is refuted."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from flint import arb, fmpq

from symbounds.display import Displayed
from symbounds.errors import InputError, check_timeout, suggestion
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.hypotheses import existence
from symbounds.kernel.limits import OutOfTime, Undecided, precision, time_limit
from symbounds.kernel.parameters import is_allowed, limits_of, with_value
from symbounds.kernel.points import holds
from symbounds.kernel.statements import Relation, Statement
from symbounds.kernel.terms import ZERO, Term, fresh_name, num, var
from symbounds.proving.certificates import Certificate
from symbounds.proving.claims import Claim, statement_of
from symbounds.proving.decide import Hints, decide, replay
from symbounds.proving.verdicts import Verdict
from symbounds.search.binders.schedule import is_beyond_numbers
from symbounds.search.numbers import closed_forms
from symbounds.search.refute.thresholds import Threshold
from symbounds.syntax import Formula, as_name, show, tidy
from symbounds.syntax.declarations import Names
from symbounds.syntax.numerals import decimal_digits

MAX_DIGITS = 30
# Units of the last digit between the bracket's ends. The next is tried when a nearer end is not proved.
_GAPS = (1, 2, 10, 100, 10**3, 10**4, 10**5)
_DECISIONS = 6  # each value that is tried may take the timeout divided by this
_MAX_HEIGHT = 10**6  # |p|*q, of the rational in a closed form


@dataclass(frozen=True, kw_only=True)
class Sharpened(Displayed):
    """The best value of a constant, between one at which the claim is proved and one at which it is refuted.

    Attributes:
        status: "sharp" if the claim is also proved monotone in the constant, so that the best value lies in
            the bracket; "bracketed" if that is not proved; or "unknown" if an end is missing.
        constant, statement: What was asked, as it was read.
        proved_at, refuted_at: The ends of the bracket, as exact decimals.
        closed_form: A guess at the best value, within the bracket.
        closed_form_proved: Whether the claim is proved at that guess.
        reason: What is established, in a sentence.
        seconds: The time that it took.
        certificates: One for each statement that the result rests on.

    >>> best = sb.sharpen("c*(x^2 + 1) >= x", constant="c", digits=3)
    >>> best.status, best.closed_form, best.closed_form_proved
    ('sharp', '1/2', True)
    """

    status: str
    constant: str
    statement: str
    proved_at: str | None = None
    refuted_at: str | None = None
    closed_form: str | None = None
    closed_form_proved: bool = False
    reason: str
    seconds: float = field(default=0.0, compare=False)
    certificates: tuple[Certificate, ...] = field(default=(), repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """The object that `symbounds sharpen --json` prints."""
        return {key: value for key, value in vars(self).items() if key != "certificates"}


def sharpen(
    claim: Claim | Formula,
    *,
    constant: str,
    given: Formula | Iterable[Formula] = (),
    integers: str | Iterable[str] = (),
    let: Mapping[str, Formula] | None = None,
    log_base: Formula | None = None,
    functions: Names = (),
    vectors: Names = (),
    random: Names = (),
    independent: Iterable[Names] = (),
    digits: int = 6,
    timeout: float = 60,
) -> Sharpened:
    """Bracket the best value of a constant in a claim, and return a `Sharpened`.

    Args:
        claim: A relation or a chain, as for `prove`.
        constant: The name of the variable whose best value is wanted.
        given: Hypotheses. One on the constant alone limits its range.
        integers: The variables that are integers.
        let: Definitions, such as `{"f(x)": "x^2"}`.
        log_base: The base of a bare `log`.
        functions: The names of unknown real functions and sequences, as in `f(x)` or `a(i)`.
        vectors: The names of vectors in a real inner product space, or of functions with such values.
        random: The names of random variables, or of families such as `X(i)`.
        independent: Groups of mutually independent random variables or families, such as `[["X", "Y"]]`.
        digits: The bracket is to have a relative width of 10^-digits. From 1 to 30.
        timeout: Seconds for the whole search.

    >>> best = sb.sharpen("c*(x^2 + 1) >= x", constant="c", digits=3)
    >>> best.refuted_at, best.proved_at
    ('0.4999', '0.5')
    """
    unknowns = {"functions": functions, "vectors": vectors, "random": random, "independent": independent}
    statement = statement_of(claim, given, integers, let, log_base, **unknowns)
    return sharpen_statement(statement, as_name(constant), digits=digits, timeout=check_timeout(timeout))


def sharpen_statement(
    statement: Statement, constant: str, *, digits: int = 6, timeout: float = 60
) -> Sharpened:
    if constant not in statement.variables:
        raise InputError(
            f"The claim has no constant '{constant}'.{suggestion(constant, statement.variables)}"
        )
    if not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"A constant is sharpened to between 1 and {MAX_DIGITS} digits, not {digits!r}.")
    started, verdicts = time.perf_counter(), list[Verdict]()
    with suppress(OutOfTime, Undecided), time_limit(timeout):
        verdicts.extend(_attempts(statement, constant, digits, seconds_each=timeout / _DECISIONS))
    return replace(_conclusion(statement, constant, verdicts), seconds=time.perf_counter() - started)


def replay_sharpened(
    statement: Statement, constant: str, certificates: Sequence[Certificate]
) -> Sharpened | None:
    """What the certificates establish, with no search; None if one is rejected or about something else."""
    verdicts = [replay(certificate) for certificate in certificates]
    result = _conclusion(statement, constant, verdicts)
    return result if result.status != "unknown" and len(result.certificates) == len(certificates) else None


def _at(statement: Statement, constant: str, value: Term) -> Statement:
    return replace(statement, given=(*statement.given, Relation(var(constant), "=", value)))


def _monotonicity(statement: Statement, constant: str, direction: int) -> list[list[Statement]]:
    """A move of the constant this way keeps the claim true, if one statement of each list is proved."""
    # An unused name that is declared an integer is taken too: moves from whole values only would not do.
    other = var(fresh_name(f"{constant}_0", statement.variables | statement.integers))

    def before(relations: Iterable[Relation]) -> tuple[Relation, ...]:
        return tuple(
            [with_value(r, constant, other) for r in relations if r != with_value(r, constant, other)]
        )

    limits = limits_of(statement, constant)
    given = (
        *statement.given,
        *before(limits),
        Relation(var(constant), ">=" if direction > 0 else "<=", other),
    )
    frame = replace(
        statement,
        given=given,
        integers=statement.integers | ({other.data} if constant in statement.integers else set()),
    )
    weaker = before([relation for relation in statement.given if relation not in limits])
    needs = [[replace(frame, conclusions=weaker)]] if weaker else []
    moving = tuple([r for r in statement.conclusions if before([r])])
    if moving:
        goals = [fact for relation in moving for fact in relation.facts()]
        gains = tuple([Relation(goal.term - goal.at({constant: other}).term, ">=", ZERO) for goal in goals])
        implied = replace(frame, conclusions=moving, given=(*given, *weaker, *before(moving)))
        needs.append([replace(frame, conclusions=gains, given=(*given, *weaker)), implied])
    return needs


def _threshold(statement: Statement, constant: str, digits: int) -> Threshold:
    if not is_beyond_numbers(statement):
        return Threshold(statement, constant, digits)
    from symbounds.search.models.thresholds import ModelThreshold  # it needs NumPy

    return ModelThreshold(statement, constant, digits)


def _attempts(statement: Statement, constant: str, digits: int, seconds_each: float) -> Iterator[Verdict]:
    """Verdicts at the bracket's ends, on monotonicity, and at a closed form. The choice is not trusted."""
    search = _threshold(statement, constant, digits)

    def at(value: fmpq | Term, hints: Hints | None = None) -> Verdict:
        return decide(
            _at(statement, constant, value if isinstance(value, Term) else num(value)),
            timeout=seconds_each,
            hints=hints,
        )

    def at_the_bad_end() -> Verdict:
        if model := search.model():
            claim = _at(statement, constant, num(search.bad))
            return replay(Certificate(Evidence(claim, model=model)), claim)
        return at(search.bad, Hints(witness=search.witness()))

    if not search.start():
        yield from [at(value) for value in (search.bad, search.good) if value is not None]
        return
    far: fmpq = search.good
    gaps = list(_GAPS)
    search.narrow()
    yield at_the_bad_end()
    while gaps:
        value: fmpq = search.after(search.bad, gaps[0]) if gaps[0] > 1 else search.good
        verdict = at(value if search.allows(value) else far)
        yield verdict
        if verdict.status == "proved":
            break
        if verdict.status == "refuted":
            far = far if (far - value) * search.direction > 0 else value + search.direction * (1 + abs(value))
            search.learn(value, verdict._point or {}, far)
            yield at_the_bad_end()
        else:
            gaps.pop(0)
    for options in _monotonicity(statement, constant, search.direction):
        for option in options:
            yield (verdict := decide(option, timeout=seconds_each / 2))
            if verdict.status == "proved":
                break
    guess = _closed_form(search.bad, search.good)
    if guess is not None and not _is_decimal(guess) and is_allowed(statement, constant, guess):
        yield at(guess)


def _is_decimal(value: Term) -> bool:
    """Whether the value may be an end of the bracket. Any other is tried only as a closed form."""
    return value.op == "num" and (not value.data or decimal_digits(abs(value.data)) is not None)


def _closed_form(a: fmpq, b: fmpq) -> Term | None:
    """A closed form in the bracket, so short that it is unlikely to be there by chance."""
    low, high = sorted((a, b))
    if low <= 0 <= high:
        return ZERO if low == 0 or high == 0 else None
    with precision(192):
        width = float(arb((high - low) / abs(high + low)))
        found = closed_forms(arb((low + high) / 2), 1.01 * width, int(min(_MAX_HEIGHT, 0.8 / width**0.5)))
    with suppress(Undecided):
        return next(
            (t for t in found if holds(Relation(num(low), "<=", t)) and holds(Relation(t, "<=", num(high)))),
            None,
        )
    return None


def _conclusion(statement: Statement, constant: str, verdicts: Sequence[Verdict]) -> Sharpened:
    """Everything that is reported comes from here, and so from what the kernel accepted."""
    unsaid = [link for link in existence(statement) if link not in statement.given]
    # What is taken to exist at one value of the constant need not exist at another.
    moving = {link for link in unsaid if constant in link.left.variables}

    def is_steady(verdict: Verdict | None) -> bool:
        proved = None if verdict is None else verdict._statement
        return proved is not None and moving.isdisjoint(proved.given)

    accepted = {
        replace(v._statement, given=tuple([link for link in v._statement.given if link not in unsaid])): v
        for v in verdicts
        if v._statement and v.status in ("proved", "refuted") and not v.assumes
    }
    values: dict[str, dict[Term, Verdict]] = {"proved": {}, "refuted": {}}
    for claimed, verdict in accepted.items():
        value = claimed.given[-1].right if claimed.given else var(constant)
        if (
            not value.variables
            and claimed == _at(statement, constant, value)
            and is_allowed(statement, constant, value)
        ):
            values[verdict.status][value] = verdict
    good, bad = [list(filter(_is_decimal, values[status])) for status in ("proved", "refuted")]
    result = Sharpened(status="unknown", constant=constant, statement=show(statement), reason="")
    if not (good and bad):
        missing = "proved" if not good else "refuted"
        return replace(
            result,
            proved_at=show(good[-1]) if good else None,
            refuted_at=show(bad[-1]) if bad else None,
            reason=f"No value of {constant} was {missing}, so there is no bracket.",
        )
    proved, refuted = min(
        [(g, b) for g in good for b in bad], key=lambda pair: abs(pair[0].data - pair[1].data)
    )
    used = [values["proved"][proved], values["refuted"][refuted]]
    direction = 1 if proved.data > refuted.data else -1
    steps = [
        next((accepted[s] for s in options if s in accepted and accepted[s].status == "proved"), None)
        for options in _monotonicity(statement, constant, direction)
    ]
    is_monotone = all(map(is_steady, [used[0], *steps]))
    if is_monotone:
        used += [step for step in steps if step is not None]
    guess = _closed_form(proved.data, refuted.data)
    used += [values["proved"][guess]] if guess in values["proved"] and guess is not proved else []
    larger = "larger" if direction > 0 else "smaller"
    reason = (
        f"The claim is proved to stay true for {larger} {constant}, so the best value lies in the bracket."
    )
    if not is_monotone:
        reason = f"That it stays true for {larger} {constant} is not proved, so a better value may exist."
    if 10 * abs(proved.data - refuted.data) > abs(proved.data) and constant not in statement.integers:
        reason += " The bracket is wide compared with its ends."
    return replace(
        result,
        status="sharp" if is_monotone else "bracketed",
        proved_at=show(proved),
        refuted_at=show(refuted),
        closed_form=None if guess is None else str(guess.data) if guess.op == "num" else show(tidy(guess)),
        closed_form_proved=guess in values["proved"],
        reason=" ".join([reason, *values["proved"][proved].notes]),
        certificates=tuple([verdict.certificate for verdict in used if verdict.certificate]),
    )
