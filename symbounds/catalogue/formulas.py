"""The catalogue's own formulas by name, so that what the ledger proves is what gets evaluated."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from sympy import Symbol

from symbounds.bounds.describe import printed, written_out
from symbounds.bounds.environment import Expr
from symbounds.bounds.instance import stated_hypotheses
from symbounds.bounds.theorem import Constant, Theorem
from symbounds.catalogue import ep99
from symbounds.catalogue.improved import covering, vgamma
from symbounds.catalogue.notation import U, c, d, k, k_star
from symbounds.catalogue.standard import classification, concentration, support_count
from symbounds.catalogue.wsss99 import errors, spectral
from symbounds.catalogue.wsss99.constants import (
    ALPHA0,
    BEST_ALPHA0,
    BEST_C,
    BEST_SCALE,
    C_EXACT,
    CHAIN,
    THRESHOLD,
    BEST_c,
)
from symbounds.kernel.points import exact_value
from symbounds.kernel.statements import Relation
from symbounds.kernel.terms import Term, num, substitute
from symbounds.syntax import Definition, as_relations, as_term

_WSSS99 = (ALPHA0, *CHAIN)


def _table() -> dict[str, tuple[Expr, tuple[Constant, ...]]]:
    """From `name(parameters)` to a formula and the constants in it."""
    thm5_2, thm5_3, thm5_6 = spectral.THM_5_2, spectral.THM_5_3, spectral.THM_5_6
    tau, lower, swaps = spectral.tau, spectral.lower, covering.COVERING_ERROR.where
    plain = {
        **{f"wsss99.{constant.name}": constant.symbol for constant in _WSSS99},
        "wsss99.c_exact": C_EXACT,
        "wsss99.threshold": THRESHOLD,
        "wsss99.label_factor": errors.LABEL_FACTOR,
        "wsss99.sample_factor": errors.SAMPLE_FACTOR,
        "wsss99.cover_base": errors.COVER_BASE,
        "wsss99.cover_ratio": errors.COVER_RATIO,
        "wsss99.alpha_bound(U, delta)": errors.ALPHA_BOUND,
        "wsss99.thm3.4_U(m, k)": errors.THM_3_4.where[U],
        "wsss99.thm5.2_level(m, gamma, k)": k * thm5_2.where[tau],
        "wsss99.thm5.2_U(m, gamma, k, P)": thm5_2.where[U].subs(k_star, k),
        "wsss99.thm5.6(n, k, P)": thm5_6.formula.subs(lower, thm5_6.where[lower]),
        "ep99.factor": ep99.FACTOR.default,
        "ep99.bias_factor": ep99.BIAS_FACTOR.default,
        "ep99.sec4.1(lambda_1, A, gamma)": ep99.SEC_4_1.formula,
        "improved.C": BEST_C,
        "improved.c": BEST_c,
        "improved.scale": BEST_SCALE,
        "improved.alpha0": BEST_ALPHA0,
        "improved.d(u, delta)": swaps[d],
        "improved.r(u, delta)": written_out(covering.r, covering.COVERING_ERROR),
        "improved.psi(m, lambda_1, L, A, rho, kappa, s)": covering.PSI.where[covering.Psi],
        "improved.g(gamma, p, B)": vgamma.RESIDUAL_GAP,
    }
    of_theorems = {
        "wsss99.alpha(U, delta)": errors.ALPHA,
        "wsss99.cor2.5(m, d, epsilon, width)": errors.COR_2_5,
        "wsss99.thm3.1(m, U, delta)": errors.THM_3_1,
        "wsss99.lem3.3(k, a)": errors.LEM_3_3,
        "wsss99.thm3.4(m, k, delta)": errors.THM_3_4,
        "wsss99.cor3.5(m, growth, delta)": errors.COR_3_5,
        "wsss99.prop4.2(m, U, delta)": errors.PROP_4_2,
        "wsss99.lem4.3(m, U, delta)": errors.LEM_4_3,
        "wsss99.thm4.4(m, U, delta)": errors.THM_4_4,
        "wsss99.thm5.8(m, k)": spectral.THM_5_8,
        "ep99.thm2(R, A, gamma)": ep99.THM_2,
        "ep99.thm3(M, A, gamma)": ep99.THM_3,
        "ep99.thm3_bias(M, A, gamma)": ep99.THM_3_BIAS,
        "improved.vgamma(R, A, gamma, p, B)": vgamma.VGAMMA,
        "improved.vgamma_bias(M, A, gamma, p, B)": vgamma.VGAMMA_BIAS,
    }
    return {
        **{head: (expr, _WSSS99) for head, expr in plain.items()},
        **{head: (written_out(entry.formula, entry), entry.constants) for head, entry in of_theorems.items()},
        "wsss99.thm5.3_level(m, epsilon, k)": (k * thm5_3.where[tau], thm5_3.constants),
        "wsss99.thm5.3(m, epsilon, k, P)": (thm5_3.where[U].subs(k_star, k), thm5_3.constants),
        "ep99.thm2_Lp(R, A, gamma, p, B)": (ep99.THM_2.cases[1].formula, ep99.THM_2.constants),
        "ep99.thm3_Lp(M, A, gamma, p, B)": (ep99.THM_3.cases[0].formula, ()),
        "ep99.thm3_bias_Lp(M, A, gamma, p, B)": (ep99.THM_3_BIAS.cases[0].formula, ep99.THM_3_BIAS.constants),
        "improved.W(m, epsilon)": (covering.CLOSED_FORM[covering.W], (covering.ELLIPSOID,)),
    }


def _split(head: str) -> tuple[str, tuple[str, ...]]:
    name, _, parameters = head.removesuffix(")").partition("(")
    return name, tuple(parameters.split(", ")) if parameters else ()


@cache
def formulas() -> Mapping[str, tuple[tuple[Expr, ...], Expr]]:
    """Each formula's parameters and its plain SymPy expression."""
    table = {}
    for head, (expr, constants) in _table().items():
        name, parameters = _split(head)
        table[name] = tuple(map(Symbol, parameters)), printed(expr, constants)
    return table


@cache
def definitions() -> Mapping[str, Definition]:
    """The same formulas as terms. A derived constant stays a formula, so that SymPy rounds nothing."""
    table = {}
    for head, (expr, constants) in _table().items():
        name, parameters = _split(head)
        body = as_term(expr)
        for constant in reversed(constants):
            body = substitute(body, {constant.name: as_term(constant.default)})
        table[name] = Definition(parameters, body)
    return table


def standard_definitions() -> Mapping[str, Definition]:
    """The standard bounds that have a closed form, by their listed names."""
    modules = (classification, concentration, support_count)
    closed = [entry for module in modules for entry in module.ENTRIES if not entry.where]
    return {entry.name: Definition(entry.input_names, as_term(entry.formula)) for entry in closed}


class Root(NamedTuple):
    """A bound with no closed form. Under the conditions, `excess` has the sign of p minus the bound."""

    inputs: tuple[str, ...]
    integers: tuple[str, ...]
    conditions: tuple[Relation, ...]
    excess: Term


def _root(entry: Theorem, excess: Term) -> Root:
    texts = [hypothesis.statement for hypothesis in stated_hypotheses(entry)]
    integers = tuple(item.name for item in entry.inputs if item.kind == "integer")
    return Root(entry.input_names, integers, as_relations(" and ".join([*texts, "0 < p < 1"])), excess)


@cache
def roots() -> Mapping[str, Root]:
    """The standard bounds that have no closed form, by their listed names."""
    # From p = q on, the relative entropy rises strictly from 0. The binomial tail falls strictly, or is 1.
    entropy = as_term("min(p - q, xlogx(q) + xlogx(1 - q) - q*ln(p) - (1 - q)*ln(1 - p) - c)")
    excesses = {
        classification.KL_INVERSE: entropy,
        classification.PAC_BAYES: substitute(entropy, {"c": as_term(classification.PAC_BAYES.where[c])}),
        classification.TEST_SET: as_term("delta - sum(binomial(n, j)*p^j*(1 - p)^(n - j), j, 0, k)"),
    }
    return {entry.name: _root(entry, excess) for entry, excess in excesses.items()}


def callable_formulas() -> dict[str, Definition]:
    """All that a formula may call. A derived constant that is rational is its value: 1382, not a nest of
    ceilings."""
    constants = [found.body for found in definitions().values() if not found.body.variables]
    numbers = {body: num(value) for body in constants if (value := exact_value(body)) is not None}

    def folded(term: Term) -> Term:
        return numbers.get(term) or Term(term.op, tuple(map(folded, term.args)), term.data)

    found = {name: given._replace(body=folded(given.body)) for name, given in definitions().items()}
    return found | {name.replace("-", "_"): given for name, given in standard_definitions().items()}
