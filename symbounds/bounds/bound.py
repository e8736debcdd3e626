"""`Bound`: an entry of the catalogue, or a formula of the user's own with its hypotheses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex

from symbounds.bounds import evaluate as evaluating
from symbounds.bounds import improve as improving
from symbounds.bounds import solve as solving
from symbounds.bounds.describe import describe
from symbounds.bounds.evaluation import Evaluation
from symbounds.bounds.inputs import read_inputs
from symbounds.bounds.solution import Solution
from symbounds.bounds.theorem import Hypothesis, Input, Theorem
from symbounds.catalogue import registry
from symbounds.display import Displayed
from symbounds.errors import InputError, suggestion
from symbounds.kernel.limits import cached_property
from symbounds.kernel.statements import Statement
from symbounds.kernel.terms import Term
from symbounds.numeric import check_digits
from symbounds.syntax import Formula, as_name, as_relations, as_term, declared_by, show, to_sympy, vocabulary
from symbounds.syntax.latex_writer import GREEK
from symbounds.syntax.sympy_domains import common_context, without_empty_ranges


class Bound(Displayed):
    """A formula that is claimed only under its hypotheses.

    `formula` and each of `given` are text or SymPy. The inputs are their variables, and those named in
    `integers` must be whole. An `error_bound` is vacuous from 1 upward.
    """

    def __init__(
        self,
        formula: Formula,
        *,
        given: Iterable[Formula] | Formula = (),
        integers: Iterable[Formula] | Formula = (),
        let: Mapping[str, Formula] = {},
        log_base: Formula | None = None,
        name: str = "",
        error_bound: bool = False,
    ) -> None:
        names, stated = vocabulary(let, log_base), _several(given)
        term = as_term(formula, names)
        chains = [as_relations(hypothesis, names) for hypothesis in stated]
        signs, whole = declared_by(names, term.variables | Statement(sum(chains, ())).variables)
        chains = [*[(sign,) for sign in signs], *chains]
        variables = sorted(term.variables.union(*[Statement(chain).variables for chain in chains]))
        whole |= {as_name(variable) for variable in _several(integers)}
        for stray in sorted(whole.difference(variables)):
            raise InputError(f"The integer '{stray}' is not in the bound.{suggestion(stray, variables)}")
        if names.spellings and names.spellings.has_sympy:
            term = without_empty_ranges(term, common_context(sum(chains, ()), whole))
        self._original = formula if hasattr(formula, "free_symbols") else None
        self._theorem = Theorem(
            name=name or show(term),
            source="the user",
            gives="an error bound" if error_bound else "a bound",
            inputs=tuple(Input(v, "an input", "integer" if v in whole else "real") for v in variables),
            hypotheses=tuple(Hypothesis(show(Statement(chain)), links=chain) for chain in chains),
            formula=term,
            error_bound=error_bound,
        )

    @classmethod
    def _of(cls, theorem: Theorem) -> Bound:
        entry = cls.__new__(cls)
        entry._theorem, entry._original = theorem, None
        return entry

    @property
    def name(self) -> str:
        return self._theorem.name

    @property
    def source(self) -> str:
        return self._theorem.source

    @property
    def inputs(self) -> tuple[str, ...]:
        return self._theorem.input_names

    @property
    def hypotheses(self) -> tuple[str, ...]:
        return tuple(self.to_json()["hypotheses"])

    @property
    def latex(self) -> str:
        return self.to_json()["latex"]

    @cached_property
    def expr(self) -> Any:
        """The formula in SymPy, with its constants as printed. What only a search can find stays a symbol."""
        theorem = self._theorem
        if isinstance(theorem.formula, Term):
            return to_sympy(theorem.formula) if self._original is None else self._original
        from symbounds.catalogue.formulas import printed, written_out

        return printed(written_out(theorem.formula, theorem), theorem.constants)

    def evaluate(
        self,
        at: Mapping[Any, Any] = {},
        /,
        *,
        digits: int = 30,
        as_printed: bool = False,
        timeout: float = 60,
        **inputs: Any,
    ) -> Evaluation:
        """Checks the hypotheses, then encloses the value. `at` takes inputs that cannot be keywords.

        `as_printed` fills in the raw formula's value where a hypothesis fails. That value is no bound.
        """
        given = read_inputs(self._theorem, self._named(at, inputs))
        return evaluating.evaluate(
            self._theorem,
            given,
            digits=check_digits(digits),
            as_printed=as_printed,
            timeout=_seconds(timeout),
        )

    def solve(
        self,
        unknown: Formula,
        at: Mapping[Any, Any] = {},
        /,
        *,
        target: Formula,
        digits: int = 30,
        timeout: float = 60,
        **inputs: Any,
    ) -> Solution:
        """The least `unknown` at which the bound is at most `target`; the greatest, if the bound rises."""
        return solving.solve(
            self._theorem,
            self._spelt(as_name(unknown)),
            target,
            self._named(at, inputs),
            digits=check_digits(digits),
            timeout=_seconds(timeout),
        )

    def improve(
        self, at: Mapping[Any, Any] = {}, /, *, digits: int = 30, timeout: float = 60, **inputs: Any
    ) -> improving.Improvement:
        """The bound as printed, and then under each known improvement in turn."""
        given = read_inputs(self._theorem, self._named(at, inputs))
        return improving.improve(self._theorem, given, digits=check_digits(digits), timeout=_seconds(timeout))

    def _named(self, at: Mapping[Any, Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
        if not isinstance(at, Mapping):
            raise InputError("Inputs are given by name, as in evaluate(m=1000) or evaluate({'m': 1000}).")
        values: dict[str, Any] = {}
        for key, value in (*at.items(), *keywords.items()):
            name = str(key) if str(key).isascii() else self._spelt(as_name(key))
            if name in values:
                raise InputError(f"'{name}' is given twice.")
            values[name] = value
        return values

    def _spelt(self, name: str) -> str:
        """δ stands for the input delta, unless the bound has an input δ of its own."""
        known = [item.name for item in (*self._theorem.inputs, *self._theorem.parameters)]
        return GREEK[name] if name not in known and GREEK.get(name) in known else name

    def to_json(self) -> dict[str, Any]:
        return describe(self._theorem)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """An entry of the catalogue holds code, so it is pickled by its name."""
        is_own = isinstance(self._theorem.formula, Term)
        return super().__reduce_ex__(protocol) if is_own else (bound, (self.name,))

    def __repr__(self) -> str:
        return f"<Bound {self.name} of {', '.join(self.inputs) or 'no inputs'}>"


def bound(name: str) -> Bound:
    """The catalogue's entry of that name. `symbounds bounds` lists them."""
    return Bound._of(registry.theorem(name))


def _several(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _seconds(timeout: float) -> float:
    if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not timeout > 0:
        raise InputError("The timeout must be a positive number of seconds.")
    return timeout
