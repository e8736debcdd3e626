"""The terminal view of a bound solved for one input."""

from symbounds.catalogue import Solution
from symbounds.numeric.enclosure import brief
from symbounds.render.evaluation import grounds
from symbounds.render.terminal import fields, headline


def show_solution(result: Solution) -> None:
    headline(result.status, f"{result.name} <= {result.target}")
    rows: list[tuple[str, object]] = [
        (result._heading, result._answer),
        ("why", result.reason),
        ("note", "\n".join(result.notes)),
    ]
    if there := result.evaluation:
        rows += [
            ("bound there", there.value and brief(there.value)),
            ("ASSUMES", "\n".join(there.assumes)),
            ("setting", there.setting),
            ("rests on", grounds(there.rests_on)),
        ]
    fields(rows)
