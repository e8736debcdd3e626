"""How 172.66, 11051 and 1382 follow from c, C and the scale."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from symbounds.bounds.environment import read
from symbounds.bounds.evaluate import judge_constants
from symbounds.bounds.inputs import read_inputs
from symbounds.bounds.instance import Instance
from symbounds.bounds.theorem import Theorem
from symbounds.display import Displayed
from symbounds.errors import InputError
from symbounds.kernel.terms import num
from symbounds.numeric import Enclosure, check_digits
from symbounds.numeric.evaluation import value_within
from symbounds.syntax import Formula, latex, show

_TIMEOUT = 30


@dataclass(frozen=True)
class Derived:
    """`value` encloses `formula`, and `rounding` says how `rounded` comes from it."""

    formula: str
    latex: str
    value: Enclosure
    rounding: str
    rounded: str
    expr: Any  # the formula in SymPy

    def to_json(self) -> dict[str, Any]:
        texts = {key: getattr(self, key) for key in ("formula", "latex", "rounding", "rounded")}
        return {**texts, "value": self.value.to_json()}


@dataclass(frozen=True, eq=False)
class Constants(Mapping[str, Derived], Displayed):
    """The derived constants, by key or as attributes, from `constants`.

    Attributes:
        c: The constant of Theorem 5.3. It has a `formula`, its `value`, and that value `rounded` as text.
        a: The constant of Theorem 5.2, likewise.
        threshold: The constant in `printed_condition`, likewise.
        inputs: The values of c, C and the scale that these come from.
        printed_condition: The paper's condition for k* >= 2.
        condition: The right one.
        assumes: A sentence on each changed input that nothing proves.

    >>> {name: derived.rounded for name, derived in sb.constants().items()}
    {'c': '172.66', 'a': '11051', 'threshold': '1382'}
    """

    c: Derived
    a: Derived
    threshold: Derived
    inputs: Mapping[str, str]
    printed_condition: str
    condition: str
    assumes: tuple[str, ...]

    def __getitem__(self, name: str) -> Derived:
        return {"c": self.c, "a": self.a, "threshold": self.threshold}[name]

    def __iter__(self) -> Iterator[str]:
        return iter(("c", "a", "threshold"))

    def __len__(self) -> int:
        return 3

    @property
    def note(self) -> str:
        """How the printed condition differs from the right one."""
        return (
            f"{self.threshold.rounded} belongs to the condition {self.printed_condition}, which drops "
            f"a square and does not ensure k* >= 2. The right condition is {self.condition}."
        )

    def to_json(self) -> dict[str, Any]:
        """The object that `symbounds constants --json` prints."""
        return {
            "constants": {name: derived.to_json() for name, derived in self.items()},
            "inputs": dict(self.inputs),
            "condition": self.condition,
            "note": self.note,
            "assumes": list(self.assumes),
        }


def constants(
    *, c: Formula | None = None, C: Formula | None = None, scale: Formula | None = None, digits: int = 30
) -> Constants:
    """Derive the constants of Theorems 5.2 and 5.3 of WSSS99. An input left out takes the paper's value.

    Args:
        c: The factor of Theorem 5.8. The paper has 1.86.
        C: The factor of Theorem 5.6. The paper has 6.
        scale: The cover is taken at the margin divided by this. The paper has 8.
        digits: How many digits to certify.

    >>> sb.constants().a.rounded, sb.constants(C=3).a.rounded
    ('11051', '2763')
    """
    return derive({"c": c, "C": C, "scale": scale}, digits)


def derive(values: Mapping[str, Any], digits: int) -> Constants:
    with value_within(_TIMEOUT):
        return _derive(values, check_digits(digits))


def _derive(values: Mapping[str, Any], digits: int) -> Constants:
    from symbounds.catalogue.wsss99 import constants as wsss99  # brings in SymPy

    chain = Theorem(
        name="constants",
        source="WSSS99",
        gives="a",
        inputs=(),
        constants=(wsss99.IDENTITY, wsss99.DIAGONAL, wsss99.MARGIN_SCALE),
        formula=wsss99.A_ABOVE,
        where={wsss99.c_prime: wsss99.C_PRIME},
    )
    given = read_inputs(chain, values)
    instance = Instance(chain, given)
    if instance.check():
        raise InputError(
            f"The constants need {next(check.name for check in instance.checks if not check.holds)}."
        )

    def in_hundredths(expr: Any) -> str:
        return show(num(instance.environments[0].integer(100 * expr), 100))

    def derived(expr: Any, rounding: str, rounded: Any) -> Derived:
        value = instance.enclose(expr, digits)._rounded("up")  # a larger constant keeps the theorem true
        return Derived(show(read(expr)), latex(read(expr)), value, rounding, in_hundredths(rounded), expr)

    c = derived(wsss99.C_EXACT, "rounded up to two decimals", wsss99.C_PRIME)
    a = derived(wsss99.A_EXACT, "the least integer above it", wsss99.A_ABOVE)
    threshold = derived(wsss99.THRESHOLD_EXACT, "rounded up to an integer", wsss99.THRESHOLD)
    return Constants(
        c,
        a,
        threshold,
        {constant.name: show(instance.environments[0].exact(constant.name)) for constant in chain.constants},
        f"gamma < {threshold.rounded}*lambda_2*log2(m + 1)",
        f"gamma^2 < {a.rounded}*lambda_2*log2(m + 1)",
        tuple(judge_constants(chain, given.closed())[0]),
    )
