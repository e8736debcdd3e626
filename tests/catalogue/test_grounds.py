"""What results say they rest on must be there, and must hold."""

import tomllib
from importlib.resources import files

import pytest

from symbounds.catalogue.improvements import IMPROVEMENTS
from symbounds.catalogue.registry import theorems

THEOREMS = [*theorems().values(), *(step.theorem for steps in IMPROVEMENTS.values() for step in steps)]
GROUNDS = [
    *(ground for theorem in THEOREMS for ground in theorem.rests_on),
    *(ground for theorem in THEOREMS for constant in theorem.constants for ground in constant.grounds),
]
CLAIMS = {ground.name for ground in GROUNDS if ground.kind == "ledger"}


@pytest.mark.parametrize("paper", sorted({name.partition("/")[0] for name in CLAIMS}))
def test_every_ledger_claim_that_a_result_rests_on_is_one_that_holds(paper):
    ledger = tomllib.loads((files("symbounds.proofs_checks") / paper / "claims.toml").read_text("utf-8"))
    holding = {f"{paper}/{claim['id']}" for claim in ledger["claim"] if claim.get("expect") != "refuted"}
    assert {name for name in CLAIMS if name.startswith(f"{paper}/")} - holding == set()
