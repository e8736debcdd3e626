"""What an audit hands back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from symbounds.display import Displayed
from symbounds.errors import InputError, listed, suggestion

if TYPE_CHECKING:
    from symbounds.deriving.results import Derivation
    from symbounds.kernel.statements import Statement
    from symbounds.proving import Sharpened, Verdict

STATUSES = ("proved", "refuted", "tested", "cited", "unknown")
# What an erratum takes down with it, most serious first.
FALLS = {
    "proof": "The proof has a gap.",
    "theorem": "The result does not hold as printed.",
    "hypothesis": "The result needs a hypothesis that it does not state.",
    "step": "A step of the proof is wrong.",
    "remark": "Only a remark or the wording is wrong.",
}
# A mistake whose effect the file does not give may be the worst.
_RANKS = {falls: place for place, falls in enumerate(("", *FALLS))}


@dataclass(frozen=True, kw_only=True)
class Slip:
    """One mistake of a paper, however many claims show it. Its prose is not checked."""

    where: str
    summary: str  # what is wrong, in one sentence
    outcome: str = ""  # what becomes of the result
    minor: bool = False
    claims: tuple[str, ...]  # ids
    # An audit fills in these two.
    paper: str = ""
    falls: str = ""  # the most serious among its claims

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "claims": list(self.claims), "falls": self.falls or None}


@dataclass(frozen=True, kw_only=True)
class Paper:
    """One claims file."""

    name: str
    title: str = ""
    source: str = ""
    definitions: Mapping[str, str] = field(default_factory=dict)  # the [let] table as written
    is_bundled: bool = False
    slips: tuple[Slip, ...] = ()  # the [[slip]] tables as written
    transcriptions: frozenset[str] = frozenset()  # the claims that only compare two typings of a formula


@dataclass(frozen=True, kw_only=True)
class Erratum:
    """The author's account of a mistake. Unlike the verdict, it is not checked."""

    falls: str = ""  # a key of FALLS, if the file says
    instead: str = ""
    corrected_by: tuple[str, ...] = ()  # ids in the same file
    excused: str = ""  # why the refutation is no fault of the paper, if it is none


@dataclass(frozen=True, kw_only=True)
class Sharpest:
    """A constant as printed, beside the best value that its claim allows."""

    constant: str
    printed: str
    best: Sharpened

    def to_json(self) -> dict[str, Any]:
        return {**self.best.to_json(), "constant": self.constant, "printed": self.printed}


@dataclass(frozen=True, kw_only=True)
class Finding(Displayed):
    """One claim of a file, with its verdict.

    Attributes:
        paper, id, where: The claims file's name, the claim's id, and its place in the paper.
        status: "proved", "refuted", "tested", "cited" or "unknown". `ok` says whether it is `expected`.
        statement: The claim as it was read, with definitions expanded and hypotheses included.
        written, given, note: The conclusion (or prose), the hypotheses and the note, as the file has them.
        reason: Why it has this status: for "tested" the range, and for "cited" the source.
        verdict: The `Verdict`, with its certificate, if there is one.
        failed_link: The link that fails, in a refuted chain.
        erratum: The file's account of the mistake, if the claim shows one.
        sharpest: The best value of its constant, if the file asks for that.
        derivation: What `optimize`, `invert` or `rate` found, if the file asks for one. `.expr` is in SymPy.
        notes: Warnings, such as that the hypotheses contradict each other.
        searched: False if what was kept from an earlier run was enough.

    >>> finding = sb.audit("ep99", only=["factor-5"])["factor-5"]
    >>> finding.status, finding.ok
    ('refuted', True)
    """

    paper: str
    id: str
    where: str
    status: str
    expected: str
    statement: str
    written: str
    given: tuple[str, ...] = ()
    note: str = ""
    reason: str = ""
    verdict: Verdict | None = None
    failed_link: str = ""
    erratum: Erratum | None = None
    sharpest: Sharpest | None = None
    derivation: Derivation | None = None
    notes: tuple[str, ...] = ()
    searched: bool = False
    _statement: Statement | None = field(default=None, repr=False)
    _definitions: tuple[str, ...] = field(default=(), repr=False)  # the claim's own `let`, as written

    @property
    def ok(self) -> bool:
        return self.status == self.expected

    @property
    def witness(self) -> dict[str, str] | None:
        return self.verdict.witness if self.verdict is not None else None

    @property
    def assumes(self) -> tuple[str, ...]:
        """The ids of the cited claims that the proof leans on."""
        return self.verdict.assumes if self.verdict is not None else ()

    @property
    def excused(self) -> str:
        """Why this refutation is no fault of the paper, if the file says so."""
        return self.erratum.excused if self.erratum else ""

    @property
    def _falls(self) -> str:
        return self.erratum.falls if self.erratum else ""

    @property
    def _effect(self) -> str:
        """The sentence for what the erratum takes down, if the file says."""
        return FALLS.get(self._falls, "")

    def to_json(self) -> dict[str, Any]:
        """One of the `claims` that `symbounds audit --json` prints."""
        plain = "paper id where statement status expected witness ok written note reason searched"
        erratum = self.erratum or Erratum()
        sides = self.verdict.sides if self.verdict is not None else None
        return {
            **{key: getattr(self, key) for key in plain.split()},
            "given": list(self.given),
            "sides": list(sides) if sides else None,
            "failed_link": self.failed_link or None,
            "assumes": list(self.assumes),
            "notes": list(self.notes),
            "falls": erratum.falls or None,
            "instead": erratum.instead or None,
            "corrected_by": list(erratum.corrected_by),
            "excused": erratum.excused or None,
            "sharpest": self.sharpest.to_json() if self.sharpest else None,
            "derivation": None if self.derivation is None else self.derivation._answer(),
        }


@dataclass(frozen=True, kw_only=True, repr=False)
class Audit(Displayed):
    """The findings of one or more claims files, in the files' order. `audit[id]` looks one up.

    Attributes:
        papers: The title, source and definitions of each file.
        claims: One `Finding` for each claim.
        notes: Warnings about the run, such as that certificates could not be kept.
        seconds: The time that it took.

    >>> result = sb.audit("ep99", only=["factor-5", "factor-5-corrected"])
    >>> result.ok, [claim.id for claim in result.errata]
    (True, ['factor-5'])
    """

    papers: tuple[Paper, ...]
    claims: tuple[Finding, ...]
    notes: tuple[str, ...] = ()
    seconds: float = 0.0

    @property
    def ok(self) -> bool:
        """Whether every claim has the verdict that its file expects."""
        return all(claim.ok for claim in self.claims)

    @property
    def errata(self) -> tuple[Finding, ...]:
        """The claims that show a mistake, slip by slip, most serious first."""
        return tuple(claim for _, claims in self._slips_with_claims() for claim in claims)

    @property
    def slips(self) -> tuple[Slip, ...]:
        """The distinct mistakes, most serious first. An erratum that no [[slip]] names is one by itself."""
        return tuple(slip for slip, _ in self._slips_with_claims())

    @property
    def summary(self) -> str:
        counts = Counter(claim.status for claim in self.claims)
        parts = ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
        differing = sum(not claim.ok for claim in self.claims)
        outcome = f"{differing} not as expected." if differing else "All as expected."
        return f"{len(self.claims)} claim{'' if len(self.claims) == 1 else 's'}: {parts}. {outcome}"

    def _name(self, claim: Finding) -> str:
        """As a view shows it, and as `audit[...]` and `only` take it."""
        return f"{claim.paper}:{claim.id}" if len(self.papers) > 1 else claim.id

    def _is_transcription(self, claim: Finding) -> bool:
        return any(paper.name == claim.paper and claim.id in paper.transcriptions for paper in self.papers)

    def _slips_with_claims(self) -> list[tuple[Slip, list[Finding]]]:
        """A slip stands only on those of its claims that were checked, and whose verdicts bear it out."""
        left = {(c.paper, c.id): c for c in self.claims if c.erratum and not c.excused}
        groups = [
            (slip, [left.pop((paper.name, name)) for name in slip.claims if (paper.name, name) in left])
            for paper in self.papers
            for slip in paper.slips
        ]
        groups += [(Slip(where=claim.where, summary="", claims=()), [claim]) for claim in left.values()]
        found = [(_borne_out(slip, claims), claims) for slip, claims in groups if claims]
        return sorted(found, key=lambda pair: (pair[0].minor, _RANKS[pair[0].falls]))

    def _spellings(self, claim: Finding) -> Iterator[str]:
        yield from (claim.id, f"{claim.paper}:{claim.id}")

    def __getitem__(self, name: str) -> Finding:
        """The claim with this id, or with this `paper:id` where two files share the id."""
        found = [claim for claim in self.claims if name in self._spellings(claim)]
        if len(found) > 1 and found[0].paper == found[1].paper:
            raise InputError(f"'{name}' has several claims: {listed(claim.id for claim in found)}.")
        if len(found) > 1:
            raise InputError(f"Several files have a claim '{name}'. Write '{found[0].paper}:{name}'.")
        if not found:
            raise InputError(f"There is no claim '{name}'.{suggestion(name, [c.id for c in self.claims])}")
        return found[0]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.claims)

    def __bool__(self) -> bool:
        raise TypeError("An audit is neither true nor false. Test `.ok`.")

    def __repr__(self) -> str:
        return f"<Audit of {self.summary}>"

    def to_json(self) -> dict[str, Any]:
        """The object that `symbounds audit --json` prints."""
        return {
            "ok": self.ok,
            "claims": [{**c.to_json(), "transcription": self._is_transcription(c)} for c in self.claims],
            "slips": [slip.to_json() for slip in self.slips],
            "notes": list(self.notes),
            "seconds": self.seconds,
        }


def _borne_out(slip: Slip, claims: list[Finding]) -> Slip:
    """The slip, with only these claims."""
    falls = min(filter(None, [claim._falls for claim in claims]), key=_RANKS.__getitem__, default="")
    return replace(slip, paper=claims[0].paper, claims=tuple(claim.id for claim in claims), falls=falls)
