"""Linearity: a sum, series, integral or mean as a combination of those of single products."""

from symbounds.kernel.binder_rules import combined, kind_of
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.calculus_rules import Project
from symbounds.kernel.context import Context
from symbounds.kernel.ranges import enter, extent, with_body
from symbounds.kernel.rules import Proof, equation
from symbounds.kernel.sorts import LABEL, REAL, marked, sort_of_name
from symbounds.kernel.statements import Fact
from symbounds.kernel.terms import ONE, ZERO, Term, call, fresh_name, mul, num, renamed, subterms, var
from symbounds.search.binders.proof import BinderProof
from symbounds.search.forms import Form, quotient, replace, summands

_NAMES = "ijkl"  # by the depth of nesting, from within: equal binders are then written alike


def linear_binders(*terms: Term) -> list[Term]:
    """Those with real values that stand outside all bodies."""
    return [p for p in subterms(*terms, bodies=False) if kind_of(p) == "linear" and p.sort == REAL]


def mass(context: Context, binder: Term) -> Term | None:
    """The binder's value for the body 1, as the kernel writes it."""
    size = extent(binder)
    return call("max", size, ZERO) if size and binder.op == "sum" and not context.shows(Fact(size)) else size


def at_any_point(context: Context, binder: Term) -> tuple[Context, Term]:
    """The context inside a binder, and the point."""
    name = fresh_name(marked("s", sort_of_name(binder.data)), context.variables | binder.variables)
    inside = context.introduce(name, BINDERS[binder.op].integer)
    return inside.assume(*enter(binder, var(name))[1]), var(name)


def simplified(context: Context, term: Term) -> Term:
    """The normal form with its denominator in factors, whose signs are then plain."""
    form = Form(term, context)
    scale, factors = Form(form.term_of(form.ratio.bottom), context).factors
    if len(factors) < 2 and all(power == 1 for _, power in factors):
        return form.term
    top = form.term_of(form.ratio.top / scale)
    return top / mul(*[factor if power == 1 else factor**power for factor, power in factors])


def separated(context: Context, term: Term, name: str) -> dict[Term, Term]:
    """The term as products that depend on the variable, or 1, with coefficients that do not."""
    found: dict[Term, Term] = {}
    for summand in summands(term):
        form = Form(summand, context)
        scale, factors = Form(form.term_of(form.ratio.bottom), context).factors
        moving = mul(*[factor**power for factor, power in factors if name in factor.variables])
        fixed = mul(num(scale), *[factor**power for factor, power in factors if name not in factor.variables])
        for product, rest in form.grouped(lambda atom: name in atom.variables):
            product = simplified(context, quotient(product, moving))
            found[product] = found.get(product, ZERO) + rest / fixed
    found = {product: simplified(context, weight) for product, weight in found.items()}
    return {product: weight for product, weight in found.items() if weight is not ZERO}


def _depth(term: Term) -> int:
    return max([1 + _depth(p.args[0]) for p in subterms(term, bodies=False) if p.op in BINDERS], default=0)


def _parts(context: Context, binder: Term) -> tuple[list[tuple[Term, Term]], Term]:
    """Coefficients with their binders, and the constant part of the body."""
    inside, point = at_any_point(context, binder)
    body = enter(binder, point)[0]
    body = replace(body, {inner: expansion(inside, inner) for inner in linear_binders(body)})
    weights = separated(inside, body, point.data)
    constant = ZERO if extent(binder) is None else weights.pop(ONE, ZERO)
    limits = [end if end.sort == LABEL else Form(end, context).term for end in binder.args[1:]]
    parts = []
    for product, weight in weights.items():
        part = Term(binder.op, (product, *limits), point.data)
        name = marked(_NAMES[_depth(product) % len(_NAMES)], sort_of_name(point.data))
        parts.append((weight, renamed(part, fresh_name(name, part.variables))))
    return parts, constant


def expansion(context: Context, binder: Term) -> Term:
    parts, constant = _parts(context, binder)
    return combined([*parts, (constant, mass(context, binder) or ZERO)])


def with_expansion(state: BinderProof, binder: Term) -> tuple[BinderProof, Term]:
    """Add that a defined binder equals its expansion, which is returned too. Each part must converge."""
    parts, constant = _parts(state.context, binder)
    value = combined([*parts, (constant, mass(state.context, binder) or ZERO)])
    if value is binder or all(map(state.context.shows, equation(binder, value))):
        return state, value
    state = state.defining(value)
    for sign, fact in zip((1, -1), equation(binder, value), strict=True):
        opposite = [(num(-sign) * weight, part) for weight, part in parts]
        offset = ZERO if constant is ZERO else num(-sign) * constant
        inner = state.towards(fact).termwise(((num(sign), binder), *opposite), offset, method=identically)
        state = state.have(fact, inner.adding_up(inner.facts[-1].term))
    return state, value


def expanded(state: BinderProof) -> BinderProof:
    """The goal with each linear binder replaced by its expansion."""
    for binder in linear_binders(state.goal.term):
        state, value = with_expansion(state, binder)
        state = state if value is binder else state.rewriting(binder, value)
    return state


def identically(state: BinderProof) -> Proof:
    """Prove a goal that is 0 by algebra and linearity."""
    if state.form(state.goal.term).term is not ZERO:
        state = expanded(state)
    return state.adding_up()


def projected(total: Term, u: Term) -> Term:
    """The inner product of a linear binder with a vector, taken inside as the kernel takes it."""
    apart = renamed(total, fresh_name(total.data, total.variables | u.variables))
    return with_body(apart, call("dot", apart.args[0], u))


def with_projection(state: BinderProof, total: Term, u: Term) -> BinderProof:
    return state.defining(total, u).apply(lambda then: Project(total, u, then))
