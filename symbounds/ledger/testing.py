"""A claims file as pytest cases."""

from collections.abc import Callable
from functools import cache

from symbounds.files import PathLike
from symbounds.ledger.claims.read import read_claims
from symbounds.ledger.run import audit, locate


def claim_tests(source: PathLike) -> Callable[[str], None]:
    """A pytest test with one case for each claim, which fails if the verdict is not the expected one.

    Args:
        source: The path of a claims file, or the name of a bundled ledger.

    In a test module, give the result a name that starts with `test_`:

    >>> from symbounds.ledger import claim_tests
    >>> test_claims = claim_tests("ep99")
    """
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
