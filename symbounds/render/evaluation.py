"""The terminal view of a bound's evaluation."""

from rich.text import Text

from symbounds.bounds.evaluate import Evaluation
from symbounds.bounds.instance import Check
from symbounds.bounds.theorem import Ground
from symbounds.numeric.enclosure import stated
from symbounds.render.terminal import fields, glyph, headline, text

_HEADINGS = {"own": "this project's own argument, not peer-reviewed", "cited": "cited, not checked"}


def show_evaluation(result: Evaluation) -> None:
    headline(result.status, result.name)
    fields(evaluation_rows(result))


def evaluation_rows(result: Evaluation) -> list[tuple[str, object]]:
    value = result.value
    is_wide = value is not None and value._ball().rel_accuracy_bits() < 20
    shown: object = value
    if value and is_wide:
        shown = "[{lower}, {upper}]".format(**value.of(value, 4).to_json())
    elif value and value._relation == "<=":
        shown = f"{value} (rounded up)"
    return [
        ("value" if result.is_bound else "no bound", shown),
        ("why", result.reason),
        ("ASSUMES", "\n".join(result.assumes)),
        ("where", stated(result.details)),
        *[("checks" * (place == 0), _check(check)) for place, check in enumerate(result.checks)],
        ("setting", result.setting * result.is_bound),
        ("rests on", grounds(result.rests_on) * result.is_bound),
    ]


def _check(check: Check) -> Text:
    mark = {
        True: text(glyph("✓", "holds"), "green"),
        False: text(glyph("✗", "FAILS"), "bold red"),
        None: text("?", "bold yellow"),
    }[check.holds]
    return Text.assemble(mark, " ", text(check.name), text(f"  ({check.detail})" * bool(check.detail), "dim"))


def grounds(rests_on: tuple[Ground, ...]) -> str:
    """One line for each ledger, and one for each other kind."""
    lines: dict[str, list[str]] = {}
    for kind, name in sorted(rests_on, key=lambda ground: ground.kind, reverse=True):
        paper, _, claim = name.partition("/")
        heading = f"ledger {paper}" if kind == "ledger" else _HEADINGS[kind]
        lines.setdefault(heading, []).append(claim if kind == "ledger" else name)
    return "\n".join(f"{heading}: {'; '.join(names)}" for heading, names in lines.items())
