"""Improving a whole proof: all its constants move together, and then every claim is proved again.

It is an exchange method. Each counterexample becomes a cut on the constants, and the next trial is the best
that the cuts allow. A trial with no counterexample left is rounded, and goes to the kernel.
"""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from flint import fmpq

from symbounds.display import Displayed
from symbounds.errors import InputError, check_timeout, counted, listed
from symbounds.files import PathLike
from symbounds.kernel.limits import OutOfTime, check_time, time_limit
from symbounds.kernel.points import exact_value
from symbounds.kernel.statements import Statement
from symbounds.kernel.terms import Term, add, num, substitute, var
from symbounds.ledger.claims.model import ClaimsFile, Entry, Objective
from symbounds.ledger.claims.read import ClaimsText
from symbounds.ledger.claims.scopes import freed_name
from symbounds.ledger.claims.shorthands import relations_at
from symbounds.ledger.improving_cuts import Constraint
from symbounds.ledger.improving_program import Cut, Program, Values
from symbounds.ledger.jobs import VerdictJob
from symbounds.ledger.orders import OrderJob
from symbounds.ledger.run import locate
from symbounds.ledger.store import CertificateStore
from symbounds.numeric import Enclosure, enclose_term
from symbounds.numeric.evaluation import closed_term
from symbounds.proving import Verdict
from symbounds.proving.orders import Order
from symbounds.search.numbers import exact
from symbounds.search.samples import value_at
from symbounds.syntax import Formula, as_name, show

_RADIUS, _LEAST_RADIUS = 0.5, 1e-4  # of a step, as a share of each constant
_REACHES = (1, 4, 100)
_UNCHECKED_STEPS = 4  # between thorough hunts for counterexamples
_MAX_TRIALS = 150
_SETTLED = 1e-6  # a smaller relative gain ends the descent
_RUNAWAY = 10**6  # an objective that improves by this factor is held back by nothing
# If a claim seems true but is not proved, the numbers are made shorter, at this cost to the objective.
_LOSSES = (5e-4, 8e-3)
# Then the claim is given this much room, and at last its constants retreat.
_SLACKS = (1e-3, 1e-2, 5e-2)
_MAX_ROUNDS = 12


class Change(NamedTuple):
    """One constant, with the ids of the claims that keep it from being smaller, and from being larger."""

    before: str
    after: str
    below: tuple[str, ...] = ()
    above: tuple[str, ...] = ()
    held: str = ""  # why it did not move with the others, if it did not


@dataclass(frozen=True, kw_only=True)
class ImprovedProof(Displayed):
    """A claims file with better constants, from `improve`.

    Attributes:
        status: "proved" if the file is proved with `constants`, and otherwise "unknown".
        objective: What was made small or large, as the file has it.
        before, after: Its `Enclosure` with the file's constants, and with the new ones.
        constants: The exact new value of each constant, as text for [let].
        changes: For each constant, its values `before` and `after`, and the claims that limit it from
            `below` and from `above`. The limits are what the search saw, and are not proved.
        verdicts: The `Verdict` of each claim that is proved with the new constants, by id.
        reason: The outcome in a sentence.
        notes: Warnings, such as of claims that are only cited.
        seconds: The time that it took.

    >>> _ = open("c.toml", "w").write('''
    ... let = { c = 5 }
    ... improve = { minimize = "c", constants = ["c"] }
    ... claim = [{ id = "step", statement = "x*(1 - x) <= c" }]''')
    >>> sb.improve("c.toml").changes["c"].below
    ('step',)
    """

    status: str
    objective: str
    before: Enclosure
    after: Enclosure | None = None
    constants: dict[str, str] = field(default_factory=dict)
    changes: dict[str, Change] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict, repr=False)
    reason: str
    notes: tuple[str, ...] = ()
    seconds: float = field(default=0.0, compare=False)

    def to_json(self) -> dict[str, Any]:
        """The object that `symbounds improve FILE.toml --json` prints."""
        return {
            "status": self.status,
            "objective": self.objective,
            "before": self.before.to_json(),
            "after": self.after and self.after.to_json(),
            "constants": self.constants,
            "changes": {
                name: {
                    **change._asdict(),
                    "below": list(change.below),
                    "above": list(change.above),
                    "held": change.held or None,
                }
                for name, change in self.changes.items()
            },
            "claims": {name: verdict.statement for name, verdict in self.verdicts.items()},
            "reason": self.reason,
            "notes": list(self.notes),
            "seconds": round(self.seconds, 6),
        }


def improve(
    source: PathLike,
    values: Mapping[str, Formula] = {},
    /,
    *,
    digits: int = 30,
    timeout: float = 60,
    **more: Formula,
) -> ImprovedProof:
    """Move all the constants of a claims file together, prove it again, and return an `ImprovedProof`.

    Nothing is written: neither the file nor its kept certificates change.

    Args:
        source: The path of a claims file with an [improve] table.
        values: Numbers of the file's [let] to hold at other values, as when a cited lemma has been improved.
        digits: Of the enclosures `before` and `after`.
        timeout: Seconds for the whole search. The best constants proved by then are returned.
        more: More of `values`, as keywords.

    >>> _ = open("c.toml", "w").write('''
    ... let = { c = 5 }
    ... improve = { minimize = "c", constants = ["c"] }
    ... claim = [{ id = "step", statement = "x*(1 - x) <= c" }]''')
    >>> sb.improve("c.toml").constants
    {'c': '0.25'}
    """
    started, timeout = time.perf_counter(), check_timeout(timeout)
    text = ClaimsText(locate(source))
    file = text.read()
    if file.objective is None:
        raise InputError(
            f'{text.path} has no [improve] table. Add one, with minimize = "c" and constants = ["c", "d"].'
        )
    given = {as_name(name, dotted=True): value for name, value in {**values, **more}.items()}
    text.numbers(given)
    held = {name: closed_term(value, {}, {}, None, timeout) for name, value in given.items()}
    for name, value in held.items():
        enclose_term(value, 1, timeout=timeout)  # refuses a value that is undefined
        if name in file.objective.integers and (exact_value(value) or fmpq(0)).q != 1:
            raise InputError(f"'{name}' is one of the file's integers, so it cannot be {show(value)}.")
    search = _Search(text, file, file.objective, held, digits)
    reason = ""
    try:
        with time_limit(timeout):
            search.run()
    except OutOfTime:
        reason = f" The time limit of {timeout:g} s was reached."
    result = search.result()
    return replace(result, reason=result.reason + reason, seconds=time.perf_counter() - started)


class _Proved(NamedTuple):
    values: Values  # of the constants that have moved
    verdicts: dict[str, Verdict]


class _Search:
    """Constants are known here by their names as variables."""

    def __init__(
        self, text: ClaimsText, file: ClaimsFile, objective: Objective, held: Mapping[str, Term], digits: int
    ) -> None:
        self.text, self.file, self.objective, self.digits = text, file, objective, digits
        self.given = {name: show(value) for name, value in held.items()}
        self.old = {**objective.constants, **text.numbers(held)}
        self.before = self._objective_in(file)
        self.held = dict.fromkeys(held, "as given")
        self.notes: list[str] = []
        self.original: dict[str, Verdict] = {}
        self.required: list[str] = []  # the claims to prove
        self.unproved: list[str] = []  # those of them that the last attempt left
        self.constraints: dict[str, Constraint] = {}
        self.best: _Proved | None = None
        self.limits: dict[str, tuple[list[str], list[str]]] = {}
        self._known: dict[object, Verdict] = {}

    def run(self) -> None:
        self.original = self._verdicts(self.file, list(self.file.entries))
        constraints = self._constraints()
        self.constraints = {constraint.name: constraint for constraint in constraints if constraint.constants}
        moving = {name: value for name, value in self.objective.constants.items() if name not in self.held}
        self.start = {freed_name(name): _rational(value) for name, value in moving.items()}
        self._prove({})
        objective = self.text.read(self.given).objective
        assert objective is not None
        formula = substitute(
            objective.formula,
            {freed_name(name): value for name, value in objective.constants.items() if name in self.held},
        )
        if formula.variables:
            limits = dict.fromkeys(replace(cut, claim="") for c in constraints for cut in c.limits)
            self.program = Program(
                -formula if objective.maximize else formula,
                set(map(freed_name, objective.integers)),
                list(limits),
            )
            self._exchange([c for c in constraints if c.constants])

    def _constraints(self) -> list[Constraint]:
        """The claims to prove. One that is relied on but cannot be proved keeps its constants."""
        for name, claimed in self.text.freed(self.old, {}).items():
            entry, verdict = self.file.entries[name], self.original.get(name)
            status = entry.expected if verdict is None else verdict.status
            constants = self._constants_in(claimed, entry)
            if entry.request:
                self._hold(constants, f"'{name}' is a derivation")
                if changed := [constant for constant in constants if constant in self.given]:
                    self.notes.append(f"'{name}' was not derived again with the given {listed(changed)}.")
            elif status == "proved" or (entry.expected, status) == ("proved", "refuted") and constants:
                self.required.append(name)
                self._hold(constants if entry.order else [], f"'{name}' is a claim with <~")
            elif entry.expected != "refuted":
                why = f"'{name}' is {'cited' if status == 'cited' else 'not proved'}"
                if changed := [constant for constant in constants if constant in self.given]:
                    self.notes.append(f"{why}, and is taken on trust with the given {listed(changed)}.")
                elif status != "cited":
                    self.notes.append(f"{why}, before or after.")
                self._hold(constants, why)
        moving = [name for name in self.objective.constants if name not in self.held]
        return [
            Constraint(name, claimed, frozenset(map(freed_name, moving)))
            for name, claimed in self.text.freed(moving, self.given).items()
            if name in self.required and isinstance(claimed, Statement)
        ]

    def _constants_in(self, freed: Statement | Order, entry: Entry) -> list[str]:
        """Freeing brings in the shared limits on the constants, which are no part of the claim."""
        statement, written = (
            (freed.shape, entry.order and entry.order.shape)
            if isinstance(freed, Order)
            else (freed, entry.request.shape if entry.request else entry.statement)
        )
        old = {freed_name(name): value for name, value in self.old.items()}
        own = [
            link
            for link, at in zip(statement.given, relations_at(statement.given, old))
            if written and at in written.given
        ]
        names = Statement(statement.conclusions, tuple(own)).variables
        return [name for name in self.old if freed_name(name) in names]

    def _hold(self, constants: list[str], why: str) -> None:
        self.held = dict.fromkeys(constants, why) | self.held

    def _exchange(self, constraints: list[Constraint]) -> None:
        program, centre = self.program, self.start
        losses = list(_LOSSES)
        for _ in range(_MAX_ROUNDS):
            centre = self._descend(constraints, centre)
            values = program.rounded(centre, self.start, _RADIUS, losses[0])
            if values is None:  # the cuts leave no room for short numbers
                break
            if self.best and program.value(values) >= program.value({**self.start, **self.best.values}):
                self.limits = self.limits or program.limits(centre)
                break
            verdicts = self._prove(values)
            if not self.unproved:
                self.limits = program.limits(centre)
                break
            if losses[1:] and all(verdicts[name].status == "unknown" for name in self.unproved):
                losses.pop(0)
                continue
            for constraint in constraints:
                if constraint.name in self.unproved:
                    self._retreat(constraint, verdicts[constraint.name], values)

    def _descend(self, constraints: list[Constraint], centre: Values) -> Values:
        """The best values at which no counterexample is found."""
        program, radius, first = self.program, _RADIUS, abs(self.program.value(self.start)) or 1
        safe, steps = centre, 0  # the last values that had a thorough hunt, and the steps taken since

        def is_cut(values: Values, thorough: bool) -> bool:
            found = [cut for c in constraints for cut in c.cuts(values, safe, thorough)]
            new = [cut for cut in dict.fromkeys(program.missed(found, values)) if cut not in program.cuts]
            program.cuts += new
            return bool(new)

        for _ in range(_MAX_TRIALS):
            trial = program.solve(centre, radius)
            # A centre that breaks the cuts may be far from any values that meet them.
            for reach in _REACHES if trial is None and program.missed(program.cuts, safe) else ():
                trial = trial or program.solve(centre, reach)
            if trial is None:
                centre, radius = safe if program.missed(program.cuts, centre) else centre, radius / 4
                if radius < _LEAST_RADIUS:
                    break
            elif not is_cut(trial, thorough=False):
                last, value = program.value(centre), program.value(trial)
                centre, radius, steps = trial, min(_RADIUS, 2 * radius), steps + 1
                is_settled = abs(last - value) <= _SETTLED * abs(last)
                runs_away = value < last and not 1 / _RUNAWAY < abs(value) / first < _RUNAWAY
                if not (is_settled or runs_away or steps >= _UNCHECKED_STEPS):
                    continue
                is_safe = not is_cut(trial, thorough=True)
                centre = safe = trial if is_safe else safe
                steps = 0
                if is_safe and runs_away:
                    self.notes.append(f"No claim was seen to limit {self.objective.written}.")
                if is_safe and (is_settled or runs_away):
                    break
        return safe

    def _retreat(self, constraint: Constraint, verdict: Verdict, values: Values) -> None:
        """Rule out values at which a claim was not proved."""
        program, name = self.program, constraint.name
        slacks = [slack for slack in _SLACKS if slack > program.slack.get(name, 0)]
        if verdict.status == "refuted" and (cuts := constraint.learn(verdict, values)):
            program.cuts += cuts
        elif verdict.status == "unknown" and slacks and any(cut.claim == name for cut in program.cuts):
            program.slack[name] = slacks[0]
        else:  # at least halfway back to the file's own constants
            way = {c: self.start[c] - values[c] for c in sorted(constraint.constants)}
            back = [
                (var(c) - num(values[c] + q / 2)) * num(q / (self.start[c] or 1) ** 2) for c, q in way.items()
            ]
            program.cuts.append(Cut(name, add(*back)))

    def _written(self, values: Values) -> dict[str, str]:
        return {**{name.strip(): show(num(q)) for name, q in values.items()}, **self.given}

    def _prove(self, values: Values) -> dict[str, Verdict]:
        """Decide the file with these constants, and keep them as the best if that proves it."""
        verdicts = self._verdicts(self.text.read(self._written(values)), self.required)
        self.unproved = [name for name in self.required if not self._stands(name, verdicts[name])]
        if not self.unproved:
            self.best = _Proved(values, {name: verdicts[name] for name in self.required})
        return verdicts

    def _stands(self, name: str, verdict: Verdict) -> bool:
        """Whether the claim is proved, and not for want of a point that meets its hypotheses."""
        was_vacuous = (
            _may_be_vacuous(self.original[name]) and verdict.statement == self.original[name].statement
        )
        return verdict.status == "proved" and (was_vacuous or not _may_be_vacuous(verdict))

    def _verdicts(self, file: ClaimsFile, ids: list[str]) -> dict[str, Verdict]:
        """Of these claims and those that they use. Kept certificates are read, and never written."""
        store, needed = CertificateStore(file.path, writable=False), file.needed_by(ids)
        jobs: dict[str, VerdictJob] = {}
        for name, entry in file.entries.items():
            if name in needed and entry.expected != "tested" and not entry.request:
                job = jobs[name] = (OrderJob if entry.order else VerdictJob)(
                    entry, file, store, entry.timeout, jobs
                )
                key = (
                    name,
                    entry.order,
                    *[file.entries[used].statement for used in sorted(file.needed_by([name]))],
                )
                if key in self._known:
                    job.accept(self._known[key])
                elif not job.recall():
                    self._known[key] = job.search()()
                    if self._known[key].status == "unknown" and name in self.constraints:
                        general = self.constraints[name].proved_in_general(entry, file)
                        self._known[key] = self._known[key] if general is None else general
                    check_time()
                    job.accept(self._known[key])
        return {name: job.verdict for name, job in jobs.items() if job.verdict is not None}

    def _objective_in(self, file: ClaimsFile) -> Enclosure:
        assert file.objective is not None
        numbers = {freed_name(name): value for name, value in file.objective.constants.items()}
        return enclose_term(substitute(file.objective.formula, numbers), self.digits)

    def result(self) -> ImprovedProof:
        result = ImprovedProof(
            status="unknown",
            objective=self.objective.written,
            before=self.before,
            reason="",
            notes=tuple(dict.fromkeys(self.notes)),
        )
        if self.best is None or not self.required:
            blocked = f" The last ones tried left {listed(self.unproved)} unproved." if self.unproved else ""
            return replace(result, reason=f"No constants were found that prove the file.{blocked}")
        written = self._written(self.best.values)
        file = self.text.read(written)
        assert file.objective is not None
        constants = {name: show(value) for name, value in file.objective.constants.items()} | written
        changes = {}
        for name, value in constants.items():
            below, above = self.limits.get(freed_name(name), ([], []))
            changes[name] = Change(
                show(self.old[name]), value, tuple(below), tuple(above), self.held.get(name, "")
            )
        is_new = any(change.before != change.after for change in changes.values())
        return replace(
            result,
            status="proved",
            after=self._objective_in(file),
            constants=constants,
            changes=changes,
            verdicts=self.best.verdicts,
            reason=f"The kernel proved {counted(len(self.required), 'claim')} with these constants."
            if is_new
            else "No better constants were proved.",
        )


def _may_be_vacuous(verdict: Verdict) -> bool:
    return any("contradict" in note for note in verdict.notes)


def _rational(value: Term) -> fmpq:
    found = exact_value(value)
    return exact(value_at(value, {})) if found is None else found
