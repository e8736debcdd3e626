"""The catalogue's entries and results as parts of a document."""

from symbounds.bounds.theorem import Ground
from symbounds.catalogue import Bound, Constants, Evaluation, Improvement, Solution
from symbounds.numeric import Enclosure
from symbounds.numeric.enclosure import stated
from symbounds.render.documents import math as typeset
from symbounds.render.documents.model import (
    Block,
    Code,
    Display,
    Fields,
    Line,
    Math,
    Paragraph,
    Status,
    Strong,
    Table,
    joined,
)
from symbounds.render.evaluation import grounds

_OUTCOMES = {True: "holds", False: "fails", None: "unknown"}


def bound_blocks(entry: Bound) -> list[Block]:
    page = entry.to_json()
    cases: list[tuple[str, Line]] = [
        (
            "instead",
            [
                Math(case["latex"]),
                f" if {case['when']}",
                *[["; needs ", Code(h)] for h in case["hypotheses"]],
            ],
        )
        for case in page["cases"]
    ]
    steps: list[Block] = [Display(Math(f"{step['symbol']} = {step['latex']}")) for step in page["where"]]
    inputs = [(Code(item["name"]), item["meaning"], _default(item)) for item in page["arguments"]]
    inputs += [
        (
            Code(item["name"]),
            item["meaning"],
            [Code(item["value"]), f", proved from {item['proved_from']}" * bool(item["proved_from"])],
        )
        for item in page["constants"]
    ]
    return [
        Paragraph([Strong(entry.name), f" gives {page['gives']}. Source: {page['source']}."]),
        Display(Math(page["latex"])),
        *[Paragraph("where")] * bool(steps),
        *steps,
        Fields(
            [
                *cases,
                ("hypotheses", joined(map(Code, page["hypotheses"]), "; ")),
                ("setting", page["setting"]),
                *_grounds(entry._theorem.rests_on),
            ]
        ),
        *[Table(("input", "meaning", "default"), inputs)] * bool(inputs),
    ]


def _default(argument: dict[str, str]) -> Line:
    return "" if argument["required"] else Code(argument["default"]) if argument["default"] else "optional"


def _grounds(rests_on: tuple[Ground, ...]) -> list[tuple[str, Line]]:
    return [("rests on", line) for line in grounds(rests_on).splitlines()]


def evaluation_blocks(result: Evaluation) -> list[Block]:
    rows: list[tuple[str, Line]] = [
        ("value" if result.is_bound else "no bound", _enclosure(result.value) if result.value else ""),
        ("why", result.reason),
        *[("assumes", line) for line in result.assumes],
        ("where", stated(result.details)),
    ]
    if result.is_bound:
        rows += [("setting", result.setting), *_grounds(result.rests_on)]
    checks = [(Status(_OUTCOMES[check.holds]), Code(check.name), check.detail) for check in result.checks]
    table = [Table(("check", "hypothesis", "at"), checks)] * bool(checks)
    return [Paragraph([Status(result.status), " ", Strong(result.name)]), Fields(rows), *table]


def solution_blocks(result: Solution) -> list[Block]:
    rows: list[tuple[str, Line]] = [
        (result._heading, typeset.number(result._answer)),
        ("why", result.reason),
        *[("note", note) for note in result.notes],
    ]
    if there := result.evaluation:
        rows += [("bound there", _short(there.value)), *[("assumes", line) for line in there.assumes]]
        rows += [("setting", there.setting), *_grounds(there.rests_on)]
    return [Paragraph([Status(result.status), " ", Code(f"{result.name} <= {result.target}")]), Fields(rows)]


def improvement_blocks(result: Improvement) -> list[Block]:
    rows = [
        (
            step.label,
            _short(step.evaluation.value),
            [typeset.number(step.gain), "×"] if step.gain else "",
            joined([Status(step.evaluation.status), step.evaluation.reason, *step.evaluation.assumes], " "),
        )
        for step in result.steps
    ]
    blocks: list[Block] = [
        Paragraph([Status(result.status), " ", Strong(result.name)]),
        Table(("step", "bound", "gain", "status"), rows, right=("bound", "gain")),
    ]
    if best := result.best:
        there = best.evaluation
        blocks.append(Fields([("best", best.label), ("setting", there.setting), *_grounds(there.rests_on)]))
    return blocks


def constants_blocks(result: Constants) -> list[Block]:
    rows = [
        (Code(name), Math(link.latex), _short(link.value, 12), link.rounding, typeset.number(link.rounded))
        for name, link in zip(("c_prime", "a", "threshold"), result.values())
    ]
    return [
        Paragraph(["From ", joined(Code(f"{name} = {value}") for name, value in result.inputs.items())]),
        Table(("constant", "formula", "value", "rounding", "result"), rows, right=("result",)),
        Fields([("note", result.note), *[("assumes", line) for line in result.assumes]]),
    ]


def _short(value: Enclosure | None, digits: int = 6) -> Line:
    return _enclosure(Enclosure.of(value, digits)) if value else ""


def _enclosure(value: Enclosure) -> Line:
    sign = {"<=": "≤", ">=": "≥"}.get(value._relation)
    return [f"{sign}\xa0", typeset.number(value)] if sign else typeset.enclosure(value)
