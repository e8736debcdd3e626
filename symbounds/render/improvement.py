"""The terminal view of a bound and its improvements."""

from symbounds.bounds.improve import Step
from symbounds.catalogue import Improvement
from symbounds.numeric import Enclosure
from symbounds.render.evaluation import grounds
from symbounds.render.terminal import emit, fields, headline, table


def show_improvement(result: Improvement) -> None:
    headline(result.status, result.name)
    emit(table(("step", "bound", "gain", "rests on"), map(_row, result.steps), right=("bound", "gain")), "")
    best = result.best
    results = [step.evaluation for step in result.steps]
    failures = dict.fromkeys(evaluation.reason for evaluation in results if not evaluation.is_bound)
    overall = f", {result.gain} times below the first" * (
        result.gain is not None and best is not result.steps[0]
    )
    fields(
        [
            ("best", best and f"{best.evaluation.value}{overall}"),
            ("no bound", "\n".join(failures)),
            ("ASSUMES", "\n".join(line for evaluation in results for line in evaluation.assumes)),
            ("note", "No improvement of this entry is known." * (result.steps[0].label != "as printed")),
            ("setting", best and best.evaluation.setting),
            ("rests on", best and grounds(best.evaluation.rests_on)),
        ]
    )


def _row(step: Step) -> tuple[object, ...]:
    result = step.evaluation
    value = result.value and f"{Enclosure.of(result.value, 6)}{' (vacuous)' * (result.status == 'vacuous')}"
    # The footer spells out the best step's grounds; here a theorem's short name is enough.
    names = [ground.name.partition(",")[0] for ground in result.rests_on if ground.kind == "own"]
    kinds = {ground.kind for ground in result.rests_on}
    support = ["ASSUMPTION"] * bool(result.assumes) + [kind for kind in ("ledger", "cited") if kind in kinds]
    support += [f"own: {', '.join(sorted(name.split()[-1] for name in names))}"] * bool(names)
    return step.label, value or result.status, f"{step.gain}x" if step.gain else "", "; ".join(support)
