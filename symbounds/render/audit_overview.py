"""The first screen of an audit, as blocks of text. The terminal, reports and Jupyter open with it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from symbounds.ledger.results import FALLS, STATUSES, Audit, Finding, Sharpest, Slip
from symbounds.render.documents.model import (
    Block,
    Bullets,
    Code,
    Fields,
    Heading,
    Line,
    Paragraph,
    Status,
    Strong,
    Table,
    joined,
)

Namer = Callable[[Finding], Line]  # a claim's name, as a link where the view has links

LIMITS = "Each limit is where one argument stops working. Another argument may do better."
_MOST_SHOWN = 10  # of each kind of item; the rest are only counted
_DERIVED_DIGITS = 9
_CAVEATS = {"tested": " on small cases, which is no proof", "cited": " and not checked"}


def overview(audit: Audit, name: Namer) -> Iterator[Block]:
    yield Bullets([joined([Strong(paper.name), paper.title], ": ") for paper in audit.papers])
    yield from _attention(audit, name)
    has_chain = any(paper.is_bundled and paper.name == "wsss99" for paper in audit.papers)
    if has_chain:
        yield from _derived_constants()
    yield from _slips(audit, name)
    # Beside the chain, the other constants of the bundled papers would crowd the screen.
    crowded = {paper.name for paper in audit.papers if has_chain and paper.is_bundled}
    yield from _limits([claim for claim in audit if claim.paper not in crowded], name)
    yield from _counts(audit)


def conclusion(audit: Audit) -> str:
    """The last line. Of the bundled papers, "all as expected" would read as a clean bill of health."""
    bundled = {paper.name for paper in audit.papers if paper.is_bundled}
    if not audit.ok or not any(slip.paper in bundled for slip in audit.slips):
        return audit.summary
    minor = sum(slip.minor for slip in audit.slips)
    slips = counted(len(audit.slips), "slip") + (f", {minor} of them minor" if minor else "")
    return f"{counted(len(audit.claims), 'claim')} checked, each with the verdict on record: {slips}."


def severity(slip: Slip) -> str:
    return "Minor." if slip.minor else FALLS.get(slip.falls, "The file does not say what falls.")


def place(audit: Audit, slip: Slip) -> str:
    return " ".join(filter(None, [slip.paper if len(audit.papers) > 1 else "", slip.where]))


def slip_line(audit: Audit, slip: Slip, reference: Line) -> Line:
    where: Line = [Strong(place(audit, slip)), ": "] if place(audit, slip) else ""
    return [where, joined([slip.summary, slip.outcome], " "), " (", reference, ")"]


def outcome(claim: Finding) -> Line:
    return [Status(claim.status), "" if claim.ok else f" (expected {claim.expected})"]


def hypotheses(claim: Finding) -> str:
    integers = sorted(claim._statement.integers) if claim._statement else []
    whole = [f"integer{'s' if len(integers) > 1 else ''} {', '.join(integers)}"] if integers else []
    return "; ".join([*claim.given, *whole])


def evidence_rows(claim: Finding) -> list[tuple[str, str]]:
    """Why the claim has its verdict."""
    sides = None if claim.verdict is None else claim.verdict.sides
    sides_say_why = sides is not None and "undefined" not in sides
    return [
        ("bad link", claim.failed_link),
        ("fails at", ", ".join(f"{name} = {value}" for name, value in (claim.witness or {}).items())),
        ("sides", f"left {sides[0]}, right {sides[1]}" if sides else ""),
        ("range" if claim.status == "tested" else "reason", "" if sides_say_why else claim.reason),
    ]


def limit_cells(sharpest: Sharpest) -> tuple[str, str, str]:
    """The last value at which the claim is proved, the first at which it fails, and a closed form."""
    best = sharpest.best
    qualifier = "" if best.status == "sharp" else f" ({best.status})"
    return f"{best.proved_at or ''}{qualifier}".strip(), best.refuted_at or "", best.closed_form or ""


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _attention(audit: Audit, name: Namer) -> Iterator[Block]:
    differing = [claim for claim in audit if not claim.ok]
    differing.sort(key=lambda claim: claim.status != "refuted")
    warnings: list[Line] = [[name(claim), ": ", note] for claim in audit for note in claim.notes]
    if differing or warnings or audit.notes:
        yield Heading("Needs attention")
    for claim in differing[:_MOST_SHOWN]:
        yield from _account(claim, name)
    yield from _left_out(differing)
    if warnings or audit.notes:
        yield Bullets([*audit.notes, *warnings[:_MOST_SHOWN]])
        yield from _left_out(warnings)


def _account(claim: Finding, name: Namer) -> Iterator[Block]:
    yield Paragraph([outcome(claim), " ", joined([name(claim), claim.where])])
    stated = [("claim", claim.written), ("given", hypotheses(claim))]
    instead = claim.erratum.instead if claim.erratum else ""
    rows = [(label, Code(value)) for label, value in stated if value]
    yield Fields([*rows, *evidence_rows(claim), ("instead", instead)])


def _derived_constants() -> Iterator[Block]:
    from symbounds.catalogue.wsss99.derive import derive

    chain = derive({}, _DERIVED_DIGITS)
    inputs = ", ".join(f"{name} = {value}" for name, value in chain.inputs.items())
    yield Heading(f"Constants of wsss99, derived from {inputs}")
    rows = [
        (Code(label), Code(link.formula), str(link.value), Strong(link.rounded))
        for label, link in zip(("c_prime", "a", "threshold"), chain.values())
    ]
    numbers = f"to {_DERIVED_DIGITS} digits", "rounded up"
    yield Table(("constant", "formula", *numbers), rows, right=numbers)


def _slips(audit: Audit, name: Namer) -> Iterator[Block]:
    # What is not as expected has been shown already.
    slips = [(slip, claims[0]) for slip, claims in audit._slips_with_claims() if any(c.ok for c in claims)]
    if not slips:
        return
    yield Heading(f"What is wrong: {counted(len(slips), 'slip')}, most serious first")
    serious = [(slip, claim) for slip, claim in slips if not slip.minor]
    for effect, group in groupby(serious[:_MOST_SHOWN], lambda pair: severity(pair[0])):
        yield Paragraph(Strong(effect))
        shown = list(group)
        if summed_up := [slip_line(audit, slip, name(claim)) for slip, claim in shown if slip.summary]:
            yield Bullets(summed_up)
        yield from (block for slip, claim in shown if not slip.summary for block in _account(claim, name))
    yield from _left_out(serious)
    if minor := [slip for slip, _ in slips if slip.minor]:
        yield Paragraph(Strong(f"{counted(len(minor), 'minor slip')}, in:"))
        places: dict[str, list[str]] = {paper.name: [] for paper in audit.papers}
        for slip in minor:
            places[slip.paper].append(slip.where or slip.claims[0])
        yield Bullets([f"{paper}: {'; '.join(dict.fromkeys(own))}" for paper, own in places.items() if own])


def _limits(claims: Sequence[Finding], name: Namer) -> Iterator[Block]:
    rows = [
        (name(claim), Code(found.constant), found.printed, *limit_cells(found))
        for claim in claims
        if (found := claim.sharpest)
    ]
    if rows:
        yield Heading("Constants")
        headers = ("claim", "name", "printed", "limit of this argument", "fails at", "guess")
        yield Table(headers, rows[:_MOST_SHOWN])
        yield from _left_out(rows)


def _counts(audit: Audit) -> Iterator[Block]:
    counts = Counter(claim.status for claim in audit)
    proved = [claim for claim in audit if claim.status == "proved"]
    among = {
        "proved": {
            "only checking how a formula was copied": sum(map(audit._is_transcription, proved)),
            "resting on a cited claim": sum(bool(claim.assumes) for claim in proved),
        },
        "refuted": {"through no error of the authors": sum(bool(claim.excused) for claim in audit)},
    }

    def line(status: str) -> Line:
        shares = [f"{count} of them {kind}" for kind, count in among.get(status, {}).items() if count]
        return joined([[f"{counts[status]} ", Status(status), _CAVEATS.get(status, "")], *shares])

    yield Heading(counted(len(audit.claims), "claim"))
    yield Bullets([line(status) for status in STATUSES if counts[status]])


def _left_out(items: Sequence[object]) -> Iterator[Block]:
    if len(items) > _MOST_SHOWN:
        yield Paragraph(f"And {len(items) - _MOST_SHOWN} more.")
