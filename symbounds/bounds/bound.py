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
from symbounds.kernel.statements import Statement, sides
from symbounds.kernel.terms import Term, subterms
from symbounds.numeric import check_digits
from symbounds.syntax import Formula, as_name, as_relations, as_term, declared_by, show, to_sympy, vocabulary
from symbounds.syntax.latex_writer import GREEK
from symbounds.syntax.sympy_domains import common_context, without_empty_ranges


class Bound(Displayed):
    """An upper bound that is claimed only under its hypotheses. Its inputs are its variables.

    This makes one of your own. `bound` gives those of the catalogue.

    Args:
        formula: The bound, as text or SymPy.
        given: A hypothesis, or several. The assumptions of SymPy symbols are added to them.
        integers: The inputs that must be integers.
        let: Definitions, such as {"c": 2, "f(x)": "x^2"}.
        log_base: The base of a bare `log`. `ln` and `log2` need none.
        name: What results call it. The default is the formula.
        error_bound: Whether it bounds an error rate, and so is vacuous from 1 upward.

    >>> entry = sb.Bound("ln(1/delta)/m", given=["m >= 1", "0 < delta < 1"], integers="m")
    >>> entry.inputs, entry.hypotheses
    (('delta', 'm'), ('m is an integer', 'm >= 1', '0 < delta < 1'))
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
        for part in subterms(term, *sides(sum(chains, ()))):
            if part.op == "entry":
                raise InputError(f"A bound needs a value, and '{part.data}' is an unknown function.")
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
        """Its name in the catalogue, or the one that it was given."""
        return self._theorem.name

    @property
    def source(self) -> str:
        """Where the theorem is stated."""
        return self._theorem.source

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of its inputs."""
        return self._theorem.input_names

    @property
    def hypotheses(self) -> tuple[str, ...]:
        """What `evaluate` checks before it gives a value, as text."""
        return tuple(self.to_json()["hypotheses"])

    @property
    def latex(self) -> str:
        """The formula in LaTeX."""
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
        """Check the hypotheses, then enclose the value.

        Args:
            at: Inputs by name, for those whose names cannot be keywords.
            digits: How many digits to certify.
            as_printed: Whether to give the formula's value where a hypothesis fails. That value is no bound.
            timeout: The seconds after which the status is "unknown".
            **inputs: The inputs, and any constants to change. Each is a number, or a formula that may use
                the inputs that are numbers. A list is a sequence, text with commas, "@FILE" or a `Spectrum`.

        Raises:
            InputError: If an input is missing, is not one of the bound's, or cannot be read.

        >>> entry = sb.Bound("ln(1/delta)/m", given="0 < delta < 1")
        >>> print(entry.evaluate(m=1000, delta="1/m", digits=5).value)
        0.0069078
        >>> entry.evaluate(m=1000, delta=2).status
        'hypothesis-failed'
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
        """Find the least value of an input at which the bound meets a target; the greatest, if it rises.

        Args:
            unknown: The name of the input to solve for.
            at: Other inputs by name, for those whose names cannot be keywords.
            target: The number that the bound must not exceed.
            digits: How many digits of a real unknown to find. An integer is found exactly.
            timeout: The seconds after which the status is "unknown".
            **inputs: The other inputs, as for `evaluate`. They may be formulas in the unknown.

        >>> entry = sb.Bound("ln(1/delta)/m", given="m >= 1", integers="m")
        >>> print(entry.solve("m", target=0.01, delta=0.05).value)
        300
        """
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
        """Evaluate the bound as printed, and then under each known improvement in turn.

        Only an entry of the catalogue can have improvements: `bound` has an example.

        Args:
            at: Inputs by name, for those whose names cannot be keywords.
            digits: How many digits to certify at each step.
            timeout: The seconds that all the steps share.
            **inputs: As for `evaluate`. Changed constants add a step of their own.

        >>> [step.label for step in sb.Bound("1/m").improve(m=10).steps]
        ['as it stands']
        """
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
        """Its formula, inputs, hypotheses and constants, and what it rests on, as plain data."""
        return describe(self._theorem)

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        """An entry of the catalogue holds code, so it is pickled by its name."""
        return (self._lookup, (self.name,)) if self._lookup else super().__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return f"<Bound {self.name} of {', '.join(self.inputs) or 'no inputs'}>"
