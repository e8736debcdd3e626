"""Terms to SymPy expressions, built node by node: no text is ever handed to SymPy."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import sympy
from flint import arb

from symbounds.errors import InputError
from symbounds.kernel.limits import Undecided
from symbounds.kernel.points import Undefined, evaluate
from symbounds.kernel.signatures import COMPARISONS, CONNECTIVES
from symbounds.kernel.sorts import OUTCOME, VECTOR
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import INFINITY, Term, call, num, subterms
from symbounds.syntax.notation import NOTATION
from symbounds.syntax.printer import is_compound

# SymPy multiplies exact powers and factorials out, so larger ones are held unevaluated.
_MAX_EXACT_BITS = 100_000
_MAX_FACTORIAL = 10_000


class xlogx(sympy.Function):
    """x ln(x), continued by 0 at 0."""

    @classmethod
    def eval(cls, x: Any) -> Any:
        if x.is_zero:
            return sympy.S.Zero
        return x * sympy.log(x) if x.is_positive else None

    def fdiff(self, argindex: int = 1) -> Any:
        return sympy.log(self.args[0]) + 1


class _Evaluated(sympy.Function):
    """A function that SymPy lacks. Its digits come from the kernel's row of the same name."""

    def _eval_evalf(self, prec: int) -> Any:
        bits = 2 * prec + 64
        args = [arg if arg.is_Rational else arg._eval_evalf(bits) for arg in self.args]
        if not all(arg is not None and arg.is_Number and arg.is_finite for arg in args):
            return None
        term = call(type(self).__name__, *[num(int(x.p), int(x.q)) for x in map(sympy.Rational, args)])
        try:
            value = evaluate(term, bits)
        except (Undecided, Undefined):
            return None
        if isinstance(value, arb):
            if value.rel_accuracy_bits() < prec:
                return None
            mantissa, exponent = map(int, value.mid().man_exp())
            return sympy.Float(mantissa, precision=prec) * sympy.Float(2, precision=prec) ** exponent
        return sympy.Float(sympy.Rational(int(value.p), int(value.q)), precision=prec)


class kl(_Evaluated):
    """The relative entropy of two coins, in nats."""


class kl_inv(_Evaluated):
    """The largest p with kl(q, p) <= c."""


class zeta_derivative(_Evaluated):
    """The n-th derivative of Riemann's zeta function."""


_OWN = {own.__name__: own for own in (xlogx, kl, kl_inv, zeta_derivative)}
# The SymPy class of each function that has one.
CLASSES = {
    name: _OWN.get(name) or getattr(sympy, written.sympy or name)
    for name, written in NOTATION.items()
    if isinstance(written.sympy, str)
}
_BUILDERS: dict[str, Callable[..., Any]] = {
    **CLASSES,
    **{name: partial(written.sympy, sympy) for name, written in NOTATION.items() if callable(written.sympy)},
    "e": lambda: sympy.E,
    "pi": lambda: sympy.pi,
    "add": sympy.Add,
    "mul": sympy.Mul,
    "pow": sympy.Pow,
    "neg": lambda x: -x,
    "inv": lambda x: 1 / x,
    "infinity": lambda: sympy.oo,
}
_BINDERS = {"sum": sympy.Sum, "series": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}
_WRITTEN = frozenset(("num", "var", "entry", *COMPARISONS, *CONNECTIVES, *_BINDERS, *_BUILDERS))


def write(item: Term | Relation, symbols: Mapping[str, Any]) -> Any:
    if isinstance(item, Relation):
        condition = item.left if is_compound(item) else call(item.op, item.left, item.right)
        return _condition(condition, symbols, decided=False)
    done: dict[Term, Any] = {}
    for term in subterms(item, bodies=False):
        if term.sort in (VECTOR, OUTCOME) or term.op not in _WRITTEN:
            raise InputError(
                "SymPy has nothing exact for vectors, random variables, suprema and quantifiers."
            )
        if term.op == "num":
            done[term] = sympy.Rational(int(term.data.p), int(term.data.q))
        elif term.op == "var":
            done[term] = symbols.get(term.data, sympy.Symbol(term.data))
        elif term.op == "entry":
            done[term] = sympy.IndexedBase(sympy.Symbol(term.data))[tuple([done[arg] for arg in term.args])]
        elif term.op in _BINDERS:
            body, first, last = term.args
            index = sympy.Symbol(term.data, **{"real" if term.op == "integral" else "integer": True})
            limits = index, -sympy.oo if first is INFINITY else done[first], done[last]
            done[term] = _BINDERS[term.op](write(body, {**symbols, term.data: index}), limits)
        elif term.op in (*COMPARISONS, *CONNECTIVES):
            done[term] = sympy.Piecewise((1, _condition(term, symbols)), (0, True))
        else:
            args, build = [done[arg] for arg in term.args], _BUILDERS[term.op]
            held = _is_huge(term.op, args)
            done[term] = sympy.UnevaluatedExpr(build(*args, evaluate=False)) if held else build(*args)
    return done[item]


def _condition(term: Term, symbols: Mapping[str, Any], decided: bool = True) -> Any:
    if term.op in CONNECTIVES:
        return (sympy.And if term.op == "and" else sympy.Or)(*[_condition(arg, symbols) for arg in term.args])
    if term.op not in COMPARISONS:
        return write(term, symbols)  # which refuses it
    left, right = [write(side, symbols) for side in term.args]
    return sympy.Rel(left, right, "==" if term.op == "=" else term.op, evaluate=decided)


def _is_huge(op: str, args: list[Any]) -> bool:
    if op == "pow" and args[1].is_Rational:
        sizes = [max(abs(n.p), n.q).bit_length() for n in args[0].atoms(sympy.Rational)]
        return abs(args[1]) * max(sizes, default=0) > _MAX_EXACT_BITS
    return (
        op in ("factorial", "binomial", "Gamma", "lngamma", "digamma", "polygamma", "zeta")
        and args[-1].is_Integer
        and args[-1] > _MAX_FACTORIAL
    )
