"""What the audit of a manuscript hands back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from symbounds.errors import counted
from symbounds.kernel.statements import Statement
from symbounds.ledger.results import Audit, Finding, Paper
from symbounds.tex.document import Place

STATUSES = ("proved", "conditional", "open", "refuted", "unknown", "cited", "skipped", "unread")


@dataclass(frozen=True, kw_only=True)
class LinkFinding(Finding):
    """One link of a manuscript, or a display that has none. Its `id` is its place.

    Attributes:
        file, line, column: Where its relation sign stands. The file is named from the root.
        status: "proved", "conditional", "open", "refuted", "unknown", "cited", "skipped" or "unread".
        checked: Whether it is marked `check`. Only then can it fail to be `ok`.
        written: Its LaTeX, with the author's macros expanded.
        source: Its lines of the file, from that of the sign.
        relation: Its relation, or nothing for a display that has no link.
        label: The label of its display.
        added: If conditional, the hypotheses that the proof needed.
        unknown_parts: The LaTeX that each unknown quantity stands for.
        held_constant: The names taken not to be random under an expectation.
        conventions: What else the reading assumes.
        suggestion: A comment that would take it further, if one is known.
    """

    file: str
    line: int
    column: int
    checked: bool = False
    source: str = ""
    relation: str = ""
    label: str = ""
    added: tuple[str, ...] = ()
    unknown_parts: Mapping[str, str] = field(default_factory=dict)
    held_constant: tuple[str, ...] = ()
    conventions: tuple[str, ...] = ()
    suggestion: str = ""
    _added: Statement | None = field(default=None, repr=False)  # with no conclusion
    _display: Place | None = field(default=None, repr=False)  # where its display opens

    def to_json(self) -> dict[str, Any]:
        return {
            **super().to_json(),
            **{key: getattr(self, key) for key in ("file", "line", "column", "checked", "source")},
            **{key: getattr(self, key) or None for key in ("relation", "label", "suggestion")},
            **{key: list(getattr(self, key)) for key in ("added", "held_constant", "conventions")},
            "unknown_parts": dict(self.unknown_parts),
        }


class SourceProblem(NamedTuple):
    """What is amiss in a manuscript, apart from its links."""

    paper: str
    place: Place
    message: str
    fails: bool = False  # whether the audit fails for it

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"

    def to_json(self) -> dict[str, Any]:
        return {"paper": self.paper, **self.place._asdict(), "message": self.message, "fails": self.fails}


@dataclass(frozen=True, kw_only=True)
class ManuscriptPaper(Paper):
    root: Path  # as the caller would write it
    files: tuple[str, ...]  # all that were read, named from the root


@dataclass(frozen=True, kw_only=True, repr=False)
class ManuscriptAudit(Audit):
    """The links of one or more manuscripts, in the order of the text. `audit["paper.tex:41"]` looks one up.

    Attributes:
        problems: Sources that could not be read, contradictory hypotheses, and marks that reach no link.
    """

    papers: tuple[ManuscriptPaper, ...]
    claims: tuple[LinkFinding, ...]
    problems: tuple[SourceProblem, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether each `check` marks a link, and each link so marked is proved."""
        return super().ok and not any(problem.fails for problem in self.problems)

    @property
    def summary(self) -> str:
        links = [claim for claim in self.claims if claim.relation]
        counts = Counter(link.status for link in links)
        parts = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
        sentences = [counted(len(links), "link") + (f": {parts}." if parts else ".")]
        if others := len(self.claims) - len(links):
            sentences.append(f"{counted(others, 'display')} with no link.")
        checked, failing = sum(link.checked for link in links), sum(not link.ok for link in links)
        if failing:
            sentences.append(f"Not proved: {failing:,} of the {checked:,} marked check.")
        elif checked:
            sentences.append(
                f"All {checked:,} marked check are proved."
                if checked > 1
                else "The one marked check is proved."
            )
        elif links:
            sentences.append("None is marked check.")
        if idle := sum(problem.fails for problem in self.problems):
            sentences.append(f"{counted(idle, 'check')} with no link to mark.")
        return " ".join(sentences)

    def _spellings(self, claim: Finding) -> Iterator[str]:
        yield from super()._spellings(claim)
        yield claim.id.rpartition(":")[0]

    def __iter__(self) -> Iterator[LinkFinding]:
        return iter(self.claims)

    def to_json(self) -> dict[str, Any]:
        whole = super().to_json()
        notes = [*map(str, self.problems), *whole["notes"]]
        return {**whole, "notes": notes, "problems": [problem.to_json() for problem in self.problems]}
