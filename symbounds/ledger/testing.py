"""A claims file or a manuscript as pytest cases."""

from collections.abc import Callable
from functools import cache, partial

from symbounds.files import PathLike
from symbounds.ledger.claims.read import read_claims
from symbounds.ledger.results import Finding
from symbounds.ledger.run import audit, is_manuscript, locate


def claim_tests(source: PathLike, *, root: PathLike | None = None) -> Callable[[str], None]:
    """A pytest test with one case for each claim or link, which fails if the verdict is not the expected one.

    Args:
        source: The path of a claims file or a manuscript, or the name of a bundled ledger.
        root: The folder outside which a manuscript may open nothing. By default its own.

    In a test module, give the result a name that starts with `test_`:

    >>> from symbounds.ledger import claim_tests
    >>> test_claims = claim_tests("ep99")
    """
    import pytest

    audited, path = cache(partial(audit, source, root=root)), locate(source)
    if is_manuscript(path):
        from symbounds.ledger.manuscripts.manuscript import Manuscript

        manuscript = Manuscript(path, root, path.stem)
        idle = {str(problem.place): str(problem) for problem in manuscript.idle_marks() if problem.fails}
        names = [name for name, _, _ in manuscript.named_links()]
    else:
        idle, names = {}, list(read_claims(path).entries)

    @pytest.mark.parametrize("claim", [*names, *idle])
    def test_claim(claim: str) -> None:
        if failure := idle.get(claim) or _failure(audited()[claim]):
            pytest.fail(failure, pytrace=False)

    return test_claim


def _failure(found: Finding) -> str:
    if found.ok:
        return ""
    lines = [f"{found.id} is {found.status}, not {found.expected}: {found.written}", found.reason]
    lines += [f"{name} = {value}" for name, value in (found.witness or {}).items()]
    lines += [f"The link that fails: {found.failed_link}"] if found.failed_link else []
    return "\n".join(filter(None, lines))
