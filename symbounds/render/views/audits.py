"""The overview of an audit. The terminal, reports and Jupyter open with it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from symbounds.ledger.results import FALLS, STATUSES, Audit, Finding, Slip
from symbounds.render.documents.math import number
from symbounds.render.documents.model import (
    BLANK,
    Block,
    Bullets,
    Code,
    Fields,
    Heading,
    Line,
    Link,
    Paragraph,
    Status,
    Strong,
    Table,
    joined,
)
from symbounds.render.views.derivations import answer_line
from symbounds.render.views.findings import in_brief, outcome
from symbounds.render.views.verdicts import closed_form

ClaimName = Callable[[Finding], Line]  # a claim's name, as a link where the view has links

LIMITS = "Each limit is where one argument stops working. Another argument may do better."
_MOST_SHOWN = 10  # of each kind of item; the rest are only counted
_LONGEST_TABLE = 30  # claims; in Jupyter a longer list would bury the overview
_DERIVED_DIGITS = 9
_CAVEATS = {"tested": " on small cases, which is no proof", "cited": " and not checked"}


def audit_blocks(audit: Audit) -> Iterator[Block]:
    """The overview, and how to see more from Python."""
    yield from overview(audit, lambda claim: Code(audit._name(claim)))
    if len(audit.claims) <= _LONGEST_TABLE:
        rows = [(outcome(claim), audit._name(claim), claim.where, in_brief(claim)) for claim in audit]
        yield Table(("verdict", "claim", "where", "statement"), rows)
    one, slips = Code('audit["id"]'), Code("audit.slips")
    yield Paragraph([one, " shows one claim in full, and ", slips, " lists the mistakes."])
    yield from last_line(audit, conclusion(audit))


def first_screen(audit: Audit) -> Iterator[Block]:
    """The overview, and how to see more from the command line."""
    yield from overview(audit, lambda claim: Link(audit._name(claim)))
    yield Heading("To see more")
    yield Fields(
        [
            ("--only ID", "one claim in full; add --explain for its proof"),
            ("--all", "every slip, claim and constant"),
            ("--report audit.html", "all of that typeset, with proofs and plots"),
        ]
    )
    yield from last_line(audit, conclusion(audit))


def last_line(audit: Audit, sentence: str) -> list[Block]:
    return [BLANK, Paragraph(Strong(sentence, "good" if audit.ok else "bad"))]


def overview(audit: Audit, name: ClaimName) -> Iterator[Block]:
    yield Bullets([joined([Strong(paper.name), paper.title], ": ") for paper in audit.papers])
    yield from _needing_attention(audit, name)
    has_chain = any(paper.is_bundled and paper.name == "wsss99" for paper in audit.papers)
    if has_chain:
        yield from _derived_constants()
    yield from _slips(audit, name)
    # Beside the chain, the other constants of the bundled papers would crowd the screen.
    crowded = {paper.name for paper in audit.papers if has_chain and paper.is_bundled}
    yield from _limits([claim for claim in audit if claim.paper not in crowded], name)
    yield from _derivations([claim for claim in audit if claim.paper not in crowded], name)
    yield from _counts(audit)


def conclusion(audit: Audit) -> str:
    """The last line. Of the bundled papers, "all as expected" would read as a clean bill of health."""
    bundled = {paper.name for paper in audit.papers if paper.is_bundled}
    if not audit.ok or not any(slip.paper in bundled for slip in audit.slips):
        return audit.summary
    minor = sum(slip.minor for slip in audit.slips)
    slips = _counted(len(audit.slips), "slip") + (f", {minor} of them minor" if minor else "")
    return f"{_counted(len(audit.claims), 'claim')} checked, each with the verdict on record: {slips}."


def severity(slip: Slip) -> str:
    return "Minor." if slip.minor else FALLS.get(slip.falls, "The file does not say what falls.")


def place(audit: Audit, slip: Slip) -> str:
    return " ".join(filter(None, [slip.paper if len(audit.papers) > 1 else "", slip.where]))


def slip_line(audit: Audit, slip: Slip, reference: Line) -> Line:
    where: Line = [Strong(place(audit, slip)), ": "] if place(audit, slip) else ""
    return [where, joined([slip.summary, slip.outcome], " "), " (", reference, ")"]


def as_written(claim: Finding) -> dict[str, str]:
    """The conclusion, the claim's definitions and hypotheses, and any answer, by label. None is empty."""
    integers = sorted(claim._statement.integers) if claim._statement else []
    whole = [f"integer{'s' if len(integers) > 1 else ''} {', '.join(integers)}"] if integers else []
    derived = [] if claim.derivation is None else [answer_line(claim.derivation)]
    conditions = {"with": claim._definitions, "given": (*claim.given, *whole), "derived": derived}
    return {"claim": claim.written} | {
        label: "; ".join(texts) for label, texts in conditions.items() if texts
    }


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


def limits_table(claims: Sequence[Finding], name: ClaimName) -> Table:
    """For each constant, the last value that is proved, the first that fails, and a closed form."""
    rows: list[list[Line]] = []
    for claim in claims:
        if found := claim.sharpest:
            best = found.best
            limit = joined(
                [number(best.proved_at or ""), "" if best.status == "sharp" else f"({best.status})"], " "
            )
            bracket = limit, number(best.refuted_at or "")
            rows.append([name(claim), Code(found.constant), found.printed, *bracket, closed_form(best)])
    return Table(
        ("claim", "name", "printed", "limit of this argument", "fails at", "guess"), rows, tight=True
    )


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _needing_attention(audit: Audit, name: ClaimName) -> Iterator[Block]:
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


def _account(claim: Finding, name: ClaimName) -> Iterator[Block]:
    yield Paragraph([outcome(claim), " ", joined([name(claim), claim.where])])
    instead = claim.erratum.instead if claim.erratum else ""
    rows = [(label, Code(value)) for label, value in as_written(claim).items()]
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
    yield Table(("constant", "formula", *numbers), rows, right=numbers, tight=True)


def _slips(audit: Audit, name: ClaimName) -> Iterator[Block]:
    # What is not as expected has been shown already.
    slips = [(slip, claims[0]) for slip, claims in audit._slips_with_claims() if any(c.ok for c in claims)]
    if not slips:
        return
    yield Heading(f"What is wrong: {_counted(len(slips), 'slip')}, most serious first")
    serious = [(slip, claim) for slip, claim in slips if not slip.minor]
    for effect, group in groupby(serious[:_MOST_SHOWN], lambda pair: severity(pair[0])):
        yield Paragraph(Strong(effect))
        shown = list(group)
        if summed_up := [slip_line(audit, slip, name(claim)) for slip, claim in shown if slip.summary]:
            yield Bullets(summed_up)
        yield from (block for slip, claim in shown if not slip.summary for block in _account(claim, name))
    yield from _left_out(serious)
    if minor := [slip for slip, _ in slips if slip.minor]:
        yield Paragraph(Strong(f"{_counted(len(minor), 'minor slip')}, in:"))
        places: dict[str, list[str]] = {paper.name: [] for paper in audit.papers}
        for slip in minor:
            places[slip.paper].append(slip.where or slip.claims[0])
        yield Bullets([f"{paper}: {'; '.join(dict.fromkeys(own))}" for paper, own in places.items() if own])


def _limits(claims: Sequence[Finding], name: ClaimName) -> Iterator[Block]:
    if sharpened := [claim for claim in claims if claim.sharpest]:
        yield from (Heading("Constants"), limits_table(sharpened[:_MOST_SHOWN], name), *_left_out(sharpened))


def _derivations(claims: Sequence[Finding], name: ClaimName) -> Iterator[Block]:
    found = [(claim, claim.derivation) for claim in claims if claim.derivation is not None]
    if found:
        shown = [[name(claim), ", ", Code(answer_line(result))] for claim, result in found[:_MOST_SHOWN]]
        yield from (Heading("Derived"), Bullets(list(shown)), *_left_out(found))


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

    yield Heading(_counted(len(audit.claims), "claim"))
    yield Bullets([line(status) for status in STATUSES if counts[status]])


def _left_out(items: Sequence[object]) -> Iterator[Block]:
    if len(items) > _MOST_SHOWN:
        yield Paragraph(f"And {len(items) - _MOST_SHOWN} more.")
