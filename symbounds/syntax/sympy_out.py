"""Terms to SymPy expressions, built node by node: no text is ever handed to SymPy."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import sympy

from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import BINDERS, Term, subterms
from symbounds.syntax.notation import NOTATION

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


_OWN = {"xlogx": xlogx}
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
}


def write(item: Term | Relation, symbols: Mapping[str, Any]) -> Any:
    if isinstance(item, Relation):
        op = "==" if item.op == "=" else item.op
        return sympy.Rel(write(item.left, symbols), write(item.right, symbols), op, evaluate=False)
    done: dict[Term, Any] = {}
    for term in subterms(item, bodies=False):
        if term.op == "num":
            done[term] = sympy.Rational(int(term.data.p), int(term.data.q))
        elif term.op == "var":
            done[term] = symbols.get(term.data, sympy.Symbol(term.data))
        elif term.op == "entry":
            done[term] = sympy.IndexedBase(sympy.Symbol(term.data))[done[term.args[0]]]
        elif term.op in BINDERS:
            body, first, last = term.args
            index = sympy.Symbol(term.data, integer=True)
            binder = sympy.Sum if term.op == "sum" else sympy.Product
            done[term] = binder(write(body, {**symbols, term.data: index}), (index, done[first], done[last]))
        else:
            args, build = [done[arg] for arg in term.args], _BUILDERS[term.op]
            held = _is_huge(term.op, args)
            done[term] = sympy.UnevaluatedExpr(build(*args, evaluate=False)) if held else build(*args)
    return done[item]


def _is_huge(op: str, args: list[Any]) -> bool:
    if op == "pow" and args[1].is_Rational:
        sizes = [max(abs(n.p), n.q).bit_length() for n in args[0].atoms(sympy.Rational)]
        return abs(args[1]) * max(sizes, default=0) > _MAX_EXACT_BITS
    return op in ("factorial", "binomial") and args[-1].is_Integer and args[-1] > _MAX_FACTORIAL
