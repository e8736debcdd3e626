"""A claims file as pytest cases."""

from collections.abc import Callable
from functools import cache

from symbounds.files import PathLike
from symbounds.ledger.claims.read import read_claims
from symbounds.ledger.run import audit, locate


def claim_tests(source: PathLike) -> Callable[[str], None]:
    """A test with one case a claim. In a test module: `test_claims = claim_tests("paper.toml")`."""
    import pytest

    audited = cache(lambda: audit(source))

    @pytest.mark.parametrize("claim", list(read_claims(locate(source)).entries))
    def test_claim(claim: str) -> None:
        found = audited()[claim]
        if not found.ok:
            lines = [f"{claim} is {found.status}, not {found.expected}: {found.written}", found.reason]
            lines += [f"{name} = {value}" for name, value in (found.witness or {}).items()]
            lines += [f"The link that fails: {found.failed_link}"] if found.failed_link else []
            pytest.fail("\n".join(filter(None, lines)), pytrace=False)

    return test_claim
