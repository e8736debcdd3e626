"""`Bound`: an entry of the catalogue, or a formula of the user's own with its hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, SupportsIndex

from symbounds.bounds.describe import describe, printed, written_out
from symbounds.bounds.evaluate import Evaluation, evaluate
from symbounds.bounds.improve import Improvement, ImprovementStep, improve
from symbounds.bounds.inputs import read_inputs
from symbounds.bounds.solve import Solution, solve
from symbounds.bounds.theorem import Hypothesis, Input, Theorem
from symbounds.display import Displayed
from symbounds.errors import InputError, check_timeout, several, suggestion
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

    # What the catalogue sets on its entries: how to find one by its name, and its known improvements.
    _lookup: Callable[[str], Bound] | None = None
    _improvements: Callable[[], Sequence[ImprovementStep]] | None = None
    _original: Any = None  # the user's formula, if it came as SymPy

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
        names, hypotheses = vocabulary(let, log_base), several(given)
        term = as_term(formula, names)
        chains = [as_relations(hypothesis, names) for hypothesis in hypotheses]
        signs, whole = declared_by(names, term.variables | Statement(sum(chains, ())).variables)
        chains = [*[(sign,) for sign in signs], *chains]
        variables = sorted(term.variables.union(*[Statement(chain).variables for chain in chains]))
        whole |= {as_name(variable) for variable in several(integers)}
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
    def _of(
        cls,
        theorem: Theorem,
        lookup: Callable[[str], Bound],
        improvements: Callable[[], Sequence[ImprovementStep]],
    ) -> Bound:
        entry = cls.__new__(cls)
        entry._theorem, entry._lookup, entry._improvements = theorem, lookup, improvements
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
        """The formula in SymPy, with its constants as printed. What only code can find stays a symbol."""
        theorem = self._theorem
        if isinstance(theorem.formula, Term):
            return to_sympy(theorem.formula) if self._original is None else self._original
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
        given = read_inputs(self._theorem, self._by_name(at, inputs))
        return evaluate(
            self._theorem,
            given,
            digits=check_digits(digits),
            as_printed=as_printed,
            timeout=check_timeout(timeout),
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
        return solve(
            self._theorem,
            self._input_name(as_name(unknown)),
            target,
            self._by_name(at, inputs),
            digits=check_digits(digits),
            timeout=check_timeout(timeout),
        )

    def improve(
        self, at: Mapping[Any, Any] = {}, /, *, digits: int = 30, timeout: float = 60, **inputs: Any
    ) -> Improvement:
        """The bound as printed, and then under each known improvement in turn."""
        given = read_inputs(self._theorem, self._by_name(at, inputs))
        steps = self._improvements() if self._improvements else ()
        return improve(
            self._theorem, given, steps, digits=check_digits(digits), timeout=check_timeout(timeout)
        )

    def _by_name(self, at: Mapping[Any, Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
        if not isinstance(at, Mapping):
            raise InputError("Inputs are given by name, as in evaluate(m=1000) or evaluate({'m': 1000}).")
        values: dict[str, Any] = {}
        for key, value in (*at.items(), *keywords.items()):
            name = str(key) if str(key).isascii() else self._input_name(as_name(key))
            if name in values:
                raise InputError(f"'{name}' is given twice.")
            values[name] = value
        return values

    def _input_name(self, name: str) -> str:
        """δ stands for the input delta, unless the bound has an input δ of its own."""
        known = [item.name for item in self._theorem.arguments]
        return GREEK[name] if name not in known and GREEK.get(name) in known else name

    def to_json(self) -> dict[str, Any]:
        return describe(self._theorem)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """An entry of the catalogue holds code, so it is pickled by its name."""
        return (self._lookup, (self.name,)) if self._lookup else super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return f"<Bound {self.name} of {', '.join(self.inputs) or 'no inputs'}>"
