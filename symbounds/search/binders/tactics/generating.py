"""Bounds on a moment generating function: Hoeffding's lemma, and Bennett's and Bernstein's."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbounds.kernel.functions.row import exp, ln
from symbounds.kernel.rules import Proof
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, add, mul, num, var
from symbounds.search.binders.family import Estimate, Family
from symbounds.search.binders.lemmas import Lemma, positive
from symbounds.search.binders.pointwise import affine, ends, factors
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import negated, quotient
from symbounds.search.prove.partial_proof import PartialProof
from symbounds.search.prove.prover import DEAD_ENDS

a, b, h, m, p, s, x = map(var, "abhmpsx")

TANGENT = Lemma(exp(x) - 1 - x)


def _chord(state: PartialProof) -> Proof:
    """Both ends lie above the tangent at h*p."""
    left, right = -h * p, h * (1 - p)
    state = TANGENT.use(TANGENT.use(state, x=left), x=right)
    return state.ring(exp(h * p) * ((1 - p) * TANGENT.at(x=left) + p * TANGENT.at(x=right))).close()


_CHORD = Lemma(1 - p + p * exp(h) - exp(h * p), p, 1 - p, by=_chord)
_COIN_IN_LOGS = Lemma(p * h + h**2 / 8 - ln(1 - p + p * exp(h)), positive(p), positive(1 - p))
_UNDO_LOG = Lemma(exp(x) - a, positive(a), x - ln(a))


def _coin(state: PartialProof) -> Proof:
    def biased(state: PartialProof) -> Proof:
        return _UNDO_LOG.close(_COIN_IN_LOGS.use(state, p=p, h=h), x=p * h + h**2 / 8, a=1 - p + p * exp(h))

    return state.split(-p, PartialProof.prove, lambda rest: rest.split(p - 1, PartialProof.prove, biased))


_COIN = Lemma(exp(p * h + h**2 / 8) - (1 - p + p * exp(h)), p, 1 - p, by=_coin)


def _hoeffding(state: PartialProof) -> Proof:
    step, places = s * (b - a), [(y - a) / (b - a) for y in (x, m)]
    state = _COIN.use(_CHORD.use(state, p=places[0], h=step), p=places[1], h=step)
    return state.ring(exp(s * a) * (_CHORD.at(p=places[0], h=step) + _COIN.at(p=places[1], h=step))).close()


def _chord_slope(s: Term, a: Term, b: Term) -> Term:
    return (exp(s * b) - exp(s * a)) / (b - a)


# exp(s*x) lies below its chord, whose value at m is bounded as for a coin.
_HOEFFDING = Lemma(
    exp(s * m + s**2 * (b - a) ** 2 / 8) + _chord_slope(s, a, b) * (x - m) - exp(s * x),
    *(x - a, b - x, m - a, b - m, positive(b - a)),
    by=_hoeffding,
)


def _constant(state: PartialProof) -> Proof:
    state = state.have_as(Fact(x - m), (x - a) + (a - b) + (b - m))
    state = state.have_as(Fact(m - x), (m - a) + (a - b) + (b - x))
    return state.equal(x.data, m).ring(exp(s * m) * (exp(s**2 * (b - a) ** 2 / 8) - 1)).close()


_CONSTANT = Lemma(
    exp(s * m + s**2 * (b - a) ** 2 / 8) - exp(s * x), x - a, b - x, m - a, b - m, a - b, by=_constant
)

_PARABOLA = Lemma(1 + x + x**2 * (exp(b) - 1 - b) / b**2 - exp(x), b - x, positive(b))
_THIRDS = Lemma(1 + x + x**2 / (2 * (1 - b / 3)) - exp(x), b - x, b, positive(3 - b))


def _scaled(lemma: Lemma, state: PartialProof) -> Proof:
    def rising(state: PartialProof) -> Proof:
        state = state.have_as(Fact(s * b - s * x), s * (b - x))
        return lemma.close(state, x=s * x, b=s * b)

    return state.split(-s, PartialProof.prove, rising)


# For x <= b and s >= 0, exp(s*x) <= 1 + s*x + curvature * x^2.
_CURVATURES = [s**2 / 2, (exp(s * b) - 1 - s * b) / b**2, s**2 / (2 * (1 - s * b / 3))]
_BELOW_PARABOLAS = [
    Lemma(1 + s * x + _CURVATURES[0] * x**2 - exp(s * x), s, b - x, -b),
    Lemma(
        1 + s * x + _CURVATURES[1] * x**2 - exp(s * x), s, b - x, positive(b), by=partial(_scaled, _PARABOLA)
    ),
    Lemma(
        1 + s * x + _CURVATURES[2] * x**2 - exp(s * x),
        *(s, b - x, b, positive(3 - s * b)),
        by=partial(_scaled, _THIRDS),
    ),
]


class _Exponential:
    """A body that is weight * exp(rate * z + shift), where only the weight and z vary."""

    def __init__(self, family: Family, target: Term) -> None:
        self.family, self.body = family, family.bodies[target]
        powers = [f for f in factors(self.body) if f.op == "exp" and family.varies(f)]
        self.weight = mul(*[f for f in factors(self.body) if f not in powers])
        self.rate, self.z, self.shift = affine(family, add(*[power.args[0] for power in powers]))
        self.total = family.value(self.weight)

    def weighted(self, term: Term) -> Term:
        return term if self.weight is ONE else self.weight * term

    def mean(self, term: Term) -> Term:
        return quotient(self.family.value(self.weighted(term)), self.total)

    def below(self, lemma: Lemma, state: BinderProof, scale: Term, **values: Term) -> Proof:
        state = lemma.use(state.have(Fact(self.weight)), **values)
        return state.ring(self.weight * exp(scale) * lemma.at(**values)).close()


def _is_exponential(family: Family, target: Term, side: int) -> bool:
    return side < 0 and any(f.op == "exp" and family.varies(f) for f in factors(family.bodies[target]))


def hoeffding(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    if _is_exponential(family, target, side):
        form = _Exponential(family, target)
        low, high = ends(family, form.z)
        if low and high:
            power = form.rate * form.mean(form.z) + form.shift + form.rate**2 * (high - low) ** 2 / 8
            bound = form.total * exp(family.state.form(power).term)
            yield Estimate(bound - target, partial(_by_hoeffding, form, low, high, power))


def _by_hoeffding(form: _Exponential, low: Term, high: Term, power: Term, state: BinderProof) -> Proof:
    family, z, centre = form.family, form.z, form.mean(form.z)
    state = state.evidently(positive(form.total)).defining(low, high, power)
    for gap, margin in ((z - low, centre - low), (high - z, high - centre)):
        state = family.averaged(state, ((ONE, form.weighted(gap)),), BinderProof.prove)
        state = state.have_as(Fact(margin), family.value(form.weighted(gap)) / form.total)

    def under(lemma: Lemma, tilt: Term, state: BinderProof) -> Proof:
        terms = ((exp(power), form.weight), (tilt, form.weighted(z - centre)), (num(-1), form.body))
        values = {"s": form.rate, "x": z, "m": centre, "a": low, "b": high}
        state = family.averaged(state, terms, lambda inner: form.below(lemma, inner, form.shift, **values))
        return state.ring(family.total(terms)).close()

    spread = partial(under, _HOEFFDING, exp(form.shift) * _chord_slope(form.rate, low, high))
    if state.context.shows(positive(high - low)):
        return spread(state)
    return state.split(low - high, partial(under, _CONSTANT, ZERO), spread)


def bennett(family: Family, target: Term, side: int) -> Iterator[Estimate]:
    """From a second moment and one end: about 0, about the point where the exponent is 0, or the mean."""
    if not _is_exponential(family, target, side):
        return
    form, context = _Exponential(family, target), family.state.context
    direction = context.enclose(form.rate).sign(strict=False)
    end = ends(family, form.z)[direction > 0]
    if not direction or not end or not family.span(form.weighted(form.z**2)):
        return
    centres = [family.normal(-form.shift / form.rate), ZERO, form.mean(form.z)]
    for centre in dict.fromkeys(centres):
        y, reach = [family.normal(direction * (term - centre)) for term in (form.z, end)]
        rate, level = form.rate if direction > 0 else negated(form.rate), form.rate * centre + form.shift
        known = context.enclose(reach)
        for kind in [0] if known.hi <= 0 else [1, 2]:
            values = {"s": rate, "x": y, "b": reach}
            with suppress(*DEAD_ENDS):
                premises = [fact.at(values) for fact in _BELOW_PARABOLAS[kind].sequent.premises]
                family.inside.evidently(*premises)
                yield from _parabolic(form, kind, level, values)


def _parabolic(form: _Exponential, kind: int, level: Term, values: dict[str, Term]) -> Iterator[Estimate]:
    family, rate, y = form.family, values["s"], values["x"]
    curvature = Fact(_CURVATURES[kind]).at(values).term
    gain = family.state.form(rate * form.mean(y)).term + curvature * family.state.form(form.mean(y**2)).term
    terms = (
        *[(exp(level) * c, form.weighted(y**k)) for k, c in ((1, rate), (2, curvature))],
        (exp(level), form.weight),
        (num(-1), form.body),
    )

    def method(slack: Term, state: BinderProof) -> Proof:
        lemma, state = _BELOW_PARABOLAS[kind], state.evidently(positive(form.total))
        state = family.averaged(state, terms, lambda inner: form.below(lemma, inner, level, **values))
        return TANGENT.use(state, x=gain).ring(family.total(terms) + form.total * exp(level) * slack).close()

    target, scale = family.value(form.body), form.total * exp(level)
    yield Estimate(scale * exp(gain) - target, partial(method, TANGENT.at(x=gain)))
    yield Estimate(scale * (1 + gain) - target, partial(method, ZERO))
