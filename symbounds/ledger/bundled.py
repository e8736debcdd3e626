"""The ledgers that ship with the package."""

from importlib import import_module
from pathlib import Path

from symbounds import proofs_checks
from symbounds.errors import InputError
from symbounds.ledger.claims.model import Check

PAPERS = ("wsss99", "ep99")  # what an audit covers by default


def ledgers() -> dict[str, Path]:
    root = Path(proofs_checks.__file__).resolve().parent
    return {path.parent.name: path for path in sorted(root.glob("*/claims.toml"))}


def ledger_at(path: Path) -> str | None:
    """The name of the bundled ledger that this very file is. A copy of one is a user's file."""
    return next((name for name, shipped in ledgers().items() if shipped == path.resolve()), None)


def find_check(ledger: str, name: str) -> Check:
    """`name` is module.function, within the ledger's own package."""
    module, _, function = name.rpartition(".")
    try:
        return getattr(import_module(f"{proofs_checks.__name__}.{ledger}.{module}"), function)
    except (ImportError, AttributeError) as error:
        raise InputError(f"There is no check '{name}': {error}.") from None
