"""Certificates as users hold them."""

from __future__ import annotations

from typing import Any

from symbounds.errors import InputError
from symbounds.files import PathLike, decode, read_bytes, write_whole
from symbounds.kernel import encoding
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.rules import Rejected

MAX_CERTIFICATE_BYTES = 50 * 10**6


class DamagedCertificate(InputError):
    """Text that is not a well-formed certificate."""


class Certificate:
    """A proof or a counterexample. It means nothing until `verify` has replayed it.

    Take one from a `Verdict`, or read one with `load` or `loads`.

    >>> sb.prove("exp(x) >= 1 + x").certificate.save("exp.json")
    >>> sb.verify(sb.Certificate.load("exp.json")).statement
    'exp(x) >= 1 + x'
    """

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def dumps(self) -> str:
        """The certificate as JSON text."""
        return encoding.dumps(self._evidence)

    def save(self, path: PathLike) -> None:
        """Write the certificate to the file at `path`, whole or not at all."""
        write_whole(path, self.dumps())

    @staticmethod
    def loads(text: str) -> Certificate:
        """Read a certificate from `text` that `dumps` gave. This checks its form, and not its proof."""
        if len(text) > MAX_CERTIFICATE_BYTES:
            raise InputError(
                f"The certificate is larger than the limit of {MAX_CERTIFICATE_BYTES // 10**6} MB."
            )
        try:
            return Certificate(encoding.loads(text))
        except encoding.NewerFormat as error:
            raise InputError(f"The certificate cannot be read: {error}. Upgrade symbounds.") from None
        except Rejected as error:
            raise DamagedCertificate(f"The certificate is damaged: {error}.") from None

    @staticmethod
    def load(path: PathLike) -> Certificate:
        """Read a certificate from the file at `path`. This checks its form, and not its proof."""
        return Certificate.loads(decode(read_bytes(path, limit=MAX_CERTIFICATE_BYTES)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Certificate.loads, (self.dumps(),)

    def __repr__(self) -> str:
        return f"<Certificate of a {'counterexample' if self._evidence.refutes else 'proof'}>"
