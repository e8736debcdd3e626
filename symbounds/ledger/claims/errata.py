"""Reading what a claims file says about its mistakes. This is prose: it changes no verdict."""

from collections.abc import Mapping

from symbounds.errors import suggestion
from symbounds.ledger.claims.model import Entry
from symbounds.ledger.claims.tables import Table
from symbounds.ledger.results import FALLS, Erratum, Slip

ERRATUM_KEYS = ("falls", "instead", "corrected_by", "excused")


def read_erratum(claim: Table) -> Erratum | None:
    if not any(key in claim for key in ERRATUM_KEYS):
        return None
    if "excused" in claim:
        claim.require("excused")
        if "falls" in claim:
            raise claim.error("falls", "A claim with 'excused' is no mistake, so it cannot have 'falls'.")
        if claim.text("expect") != "refuted":
            raise claim.error("excused", "'excused' explains a refutation. Add expect = \"refuted\".")
    return Erratum(
        falls=claim.choice("falls", FALLS),
        instead=claim.text("instead"),
        corrected_by=claim.texts("corrected_by"),
        excused=claim.text("excused"),
    )


def read_slips(top: Table, entries: Mapping[str, Entry]) -> tuple[Slip, ...]:
    slips = []
    taken: set[str] = set()
    for table in top.tables("slip"):
        table.allow(("where", "summary", "outcome", "minor", "claims"))
        if not table.texts("claims"):
            raise table.error("claims", "A slip needs 'claims': the ids of the claims that show it.")
        for name in table.texts("claims"):
            if name not in entries:
                raise table.error("claims", f"There is no claim '{name}'.{suggestion(name, entries)}")
            if not _is_mistake(entries[name]):
                advice = "It needs expect = \"refuted\" or 'falls', and no 'excused'."
                raise table.error("claims", f"'{name}' records no mistake. {advice}")
            if name in taken:
                raise table.error("claims", f"'{name}' already belongs to a slip.")
            taken.add(name)
        slips.append(
            Slip(
                where=table.text("where") or entries[table.texts("claims")[0]].where,
                summary=table.require("summary"),
                outcome=table.text("outcome"),
                minor=table.flag("minor", False),
                claims=table.texts("claims"),
            )
        )
    return tuple(slips)


def _is_mistake(entry: Entry) -> bool:
    return not entry.erratum.excused if entry.erratum else entry.expected == "refuted"
