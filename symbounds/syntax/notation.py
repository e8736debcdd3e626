"""How each function is written: in text, in LaTeX and in SymPy. One row a function."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple


class Written(NamedTuple):
    parameters: str = "x"
    # An operator, or a template with #1 and #2 for the arguments. By default, \operatorname{name}.
    latex: str = ""
    # SymPy's name, if it is another, or a formula from the module `sympy` and the arguments.
    sympy: str | Callable[..., Any] = ""
    # Names from other systems, where the nearest name by letters would mislead. They are only suggested.
    elsewhere: tuple[str, ...] = ()
    # A name that is not reserved is a function only where it is applied, and nothing else has that name.
    reserved: bool = True
    wider_in_sympy: bool = False  # SymPy's has real values outside our domain
    takes_angle: bool = False  # authors write \sin (n + 1)x for the sine of the product


_unreserved = partial(Written, reserved=False)

NOTATION = {
    "ln": Written(latex=r"\ln", sympy="log"),
    "log": Written("x, base", r"\log", lambda sympy, x, base: sympy.log(x, base)),
    "log2": Written(latex=r"\log_{2}", sympy=lambda sympy, x: sympy.log(x, 2), elsewhere=("lg", "ld")),
    "log10": Written(latex=r"\log_{10}", sympy=lambda sympy, x: sympy.log(x, 10)),
    "exp": Written(latex=r"\exp"),
    "xlogx": Written(),
    "sqrt": Written(latex=r"\sqrt{#1}"),
    "abs": Written(latex=r"\left|#1\right|", sympy="Abs"),
    "min": Written("a, b, ...", r"\min", "Min"),
    "max": Written("a, b, ...", r"\max", "Max"),
    "floor": Written(latex=r"\left\lfloor #1\right\rfloor "),
    "ceil": Written(latex=r"\left\lceil #1\right\rceil ", sympy="ceiling"),
    "factorial": Written(wider_in_sympy=True),
    "binomial": Written("n, k", r"\binom{#1}{#2}", elsewhere=("choose", "comb", "ncr"), wider_in_sympy=True),
    "sin": Written(latex=r"\sin", takes_angle=True),
    "cos": Written(latex=r"\cos", takes_angle=True),
    "tan": Written(latex=r"\tan", elsewhere=("tg",), takes_angle=True),
    "atan": Written(latex=r"\arctan", elsewhere=("arctan", "arctg")),
    "sinh": Written(latex=r"\sinh", takes_angle=True),
    "cosh": Written(latex=r"\cosh", takes_angle=True),
    "tanh": Written(latex=r"\tanh", takes_angle=True),
    "erf": Written(),
    "erfc": Written(),
    "asin": _unreserved(latex=r"\arcsin", elsewhere=("arcsin",)),
    "acos": _unreserved(latex=r"\arccos", elsewhere=("arccos",)),
    "asinh": _unreserved(elsewhere=("arsinh", "arcsinh")),
    "acosh": _unreserved(elsewhere=("arcosh", "arccosh")),
    "atanh": _unreserved(elsewhere=("artanh", "arctanh")),
    "Gamma": _unreserved(latex=r"\Gamma", sympy="gamma", elsewhere=("gamma",), wider_in_sympy=True),
    "lngamma": _unreserved(
        sympy="loggamma", elsewhere=("loggamma", "lgamma", "gammaln"), wider_in_sympy=True
    ),
    "digamma": _unreserved(wider_in_sympy=True),
    "polygamma": _unreserved(parameters="n, x", wider_in_sympy=True),
    "zeta": _unreserved(latex=r"\zeta", wider_in_sympy=True),
    "zeta_derivative": _unreserved(parameters="n, x"),
    "lambertw": _unreserved(sympy="LambertW"),
    "lambertw_lower": _unreserved(sympy=lambda sympy, x: sympy.LambertW(x, -1)),
    "Phi": _unreserved(latex=r"\Phi", sympy=lambda sympy, x: (1 + sympy.erf(x / sympy.sqrt(2))) / 2),
    "Phi_inv": _unreserved(
        parameters="p", latex=r"\Phi^{-1}", sympy=lambda sympy, p: sympy.sqrt(2) * sympy.erfinv(2 * p - 1)
    ),
    "kl": _unreserved(parameters="p, q"),
    "kl_inv": _unreserved(parameters="q, c", latex=r"\operatorname{kl}^{-1}"),
}
UNRESERVED = frozenset(name for name, written in NOTATION.items() if not written.reserved)
# Like the unreserved functions, these are operators only where they are applied.
RANDOM_WORDS = ("E", "P", "Var")
OPERATOR_WORDS = frozenset(("integral", "sup", "inf", "ind", "dot", "norm", *RANDOM_WORDS))


def usage(name: str) -> str:
    return f"{name}({NOTATION[name].parameters})"
