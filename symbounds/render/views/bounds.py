"""The catalogue, its entries, and what evaluating, solving and improving them gives."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import brief, stated
from symbounds.render.documents.math import number
from symbounds.render.documents.model import (
    BLANK,
    Block,
    Code,
    Faint,
    Fields,
    Formula,
    Line,
    Math,
    Paragraph,
    Status,
    Strong,
    Table,
    headline,
    lines,
)

if TYPE_CHECKING:
    from symbounds.bounds.improve import Step
    from symbounds.bounds.theorem import Ground
    from symbounds.catalogue import Bound, Constants, Evaluation, Improvement, Solution

_OUTCOMES = {True: "holds", False: "fails", None: "undecided"}
_GROUNDS = {"own": "this project's own argument, not peer-reviewed", "cited": "cited, not checked"}
_NARROW_BITS = 20  # a value known to fewer bits is shown as an interval


def catalogue_blocks(entries: Iterable[Bound]) -> Iterator[Block]:
    def inputs(entry: Bound) -> str:
        required = {item.name for item in entry._theorem.inputs if item.required}
        return ", ".join(name if name in required else f"[{name}]" for name in entry.inputs)

    yield Table(("name", "inputs", "value"), [(e.name, inputs(e), e._theorem.gives) for e in entries])
    yield from (BLANK, Paragraph("symbounds bounds NAME shows an entry in full."))


def bound_blocks(entry: Bound, with_latex: bool = False) -> Iterator[Block]:
    page = entry.to_json()
    steps = [
        _formula(f"{s['name']} = {s['formula']}", f"{s['symbol']} = {s['latex']}") for s in page["where"]
    ]
    rows: list[tuple[str, Line]] = [
        ("source", page["source"]),
        ("gives", page["gives"]),
        ("formula", _formula(page["formula"], page["latex"])),
        ("instead", lines(map(_case, page["cases"]))),
        ("where", lines(steps)),
        ("inputs", lines(map(_input, page["arguments"]))),
        ("constants", lines(map(_constant, page["constants"]))),
        ("hypotheses", lines(map(Code, page["hypotheses"]))),
        ("setting", page["setting"]),
        ("rests on", _rests_on(entry._theorem.rests_on)),
        ("LaTeX", Code(page["latex"]) if with_latex else ""),
    ]
    yield Paragraph(Strong(entry.name))
    yield Fields(rows, unwrapped=["LaTeX"])


def _formula(text: str, latex: str) -> Formula:
    return Formula(text, lambda: Math(rf"\displaystyle {latex}"))


def _case(case: dict[str, Any]) -> Line:
    needs: list[Line] = [["; needs ", Code(hypothesis)] for hypothesis in case["hypotheses"]]
    return [_formula(case["formula"], case["latex"]), ", if ", Code(case["when"]), needs]


def _input(item: dict[str, Any]) -> Line:
    default: Line = [" (default: ", Code(item["default"]), ")"] if item["default"] else " (optional)"
    return [Code(item["name"]), f": {item['meaning']}", "" if item["required"] else default]


def _constant(item: dict[str, Any]) -> Line:
    proof = f" (proved from {item['proved_from']})" if item["proved_from"] else ""
    return [Code(f"{item['name']} = {item['value']}"), f": {item['meaning']}{proof}"]


def _rests_on(grounds: tuple[Ground, ...]) -> Line:
    """One line for each ledger, and one for each other kind."""
    groups: dict[str, list[str]] = {}
    for kind, name in sorted(grounds, key=lambda ground: ground.kind, reverse=True):
        paper, _, claim = name.partition("/")
        heading = f"ledger {paper}" if kind == "ledger" else _GROUNDS[kind]
        groups.setdefault(heading, []).append(claim if kind == "ledger" else name)
    return lines(f"{heading}: {'; '.join(names)}" for heading, names in groups.items())


def _validity(result: Evaluation) -> list[tuple[str, Line]]:
    """What must be true for the value to be a bound."""
    return [("setting", result.setting), ("rests on", _rests_on(result.rests_on))] if result.is_bound else []


def evaluation_blocks(result: Evaluation) -> Iterator[Block]:
    checks: list[Line] = [
        [Status(_OUTCOMES[check.holds]), " ", Code(check.name), check.detail and Faint(f"  ({check.detail})")]
        for check in result.checks
    ]
    rows = [
        ("value" if result.is_bound else "no bound", _value(result.value) if result.value else ""),
        ("why", result.reason),
        ("ASSUMES", lines(result.assumes)),
        ("where", stated(result.details)),
        ("checks", lines(checks)),
        *_validity(result),
    ]
    yield headline(result.status, result.name)
    yield Fields(rows, unwrapped=["checks"])


def _value(value: Enclosure) -> Line:
    if value._ball().rel_accuracy_bits() < _NARROW_BITS:
        return "[{lower}, {upper}]".format(**Enclosure.of(value, 4).to_json())
    return [number(value), " (rounded up)" if value._relation == "<=" else ""]


def solution_blocks(result: Solution) -> Iterator[Block]:
    rows = [(result._heading, number(result._answer)), ("why", result.reason), ("note", lines(result.notes))]
    if there := result.evaluation:
        rows += [("bound there", number(brief(there.value)) if there.value else "")]
        rows += [("ASSUMES", lines(there.assumes)), *_validity(there)]
    yield headline(result.status, Code(f"{result.name} <= {result.target}"))
    yield Fields(rows)


def improvement_blocks(result: Improvement) -> Iterator[Block]:
    best, first = result.best, result.steps[0]
    evaluations = [step.evaluation for step in result.steps]
    gain = "" if result.gain is None or best is first else f", {result.gain} times below the first"
    yield headline(result.status, result.name)
    yield Table(("step", "bound", "gain", "rests on"), [*map(_step, result.steps)], right=("bound", "gain"))
    yield BLANK
    yield Fields(
        [
            ("best", [number(best.evaluation.value), gain] if best else ""),
            ("no bound", lines(dict.fromkeys(each.reason for each in evaluations if not each.is_bound))),
            ("ASSUMES", lines(line for each in evaluations for line in each.assumes)),
            ("note", "" if first.label == "as printed" else "No improvement of this entry is known."),
            *(_validity(best.evaluation) if best else []),
        ]
    )


def _step(step: Step) -> tuple[Line, ...]:
    result = step.evaluation
    remark = " (vacuous)" if result.status == "vacuous" else ""
    value: Line = [number(Enclosure.of(result.value, 6)), remark] if result.value else result.status
    support = ["ASSUMPTION"] if result.assumes else []
    support += [kind for kind in ("ledger", "cited") if any(g.kind == kind for g in result.rests_on)]
    # The best step's theorems are named in full below the table, so "Theorem B3, ..." is just B3 here.
    if own := sorted(g.name.partition(",")[0].split()[-1] for g in result.rests_on if g.kind == "own"):
        support.append(f"own: {', '.join(own)}")
    return step.label, value, f"{step.gain}x" if step.gain else "", "; ".join(support)


def constants_blocks(result: Constants) -> Iterator[Block]:
    rows = []
    for name, constant in zip(("c_prime", "a", "threshold"), result.values()):
        value = constant.value
        derivation: Line = [_formula(constant.formula, constant.latex), f" {value._relation} ", number(value)]
        rows.append((name, lines([derivation, [f"{constant.rounding}: ", number(constant.rounded)]])))
    yield Paragraph(Strong(f"From {', '.join(f'{name} = {text}' for name, text in result.inputs.items())}"))
    yield Fields([*rows, ("note", result.note), ("ASSUMES", lines(result.assumes))])
