"""Certificates as users hold them."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

from symbounds.errors import InputError
from symbounds.files import PathLike, decode, read_bytes, write_whole
from symbounds.kernel import encoding
from symbounds.kernel.evidence import Evidence
from symbounds.kernel.rules import Rejected
from symbounds.proving.orders import Settled

MAX_CERTIFICATE_BYTES = 50 * 10**6
_ORDER = "order"  # the key of the claim A <~ B that the proof settles, if there is one


class DamagedCertificate(InputError):
    """Text that is not a well-formed certificate."""


class Certificate:
    """A proof or a counterexample. It means nothing until `verify` has replayed it.

    Take one from a `Verdict`, or read one with `load` or `loads`.

    >>> sb.prove("exp(x) >= 1 + x").certificate.save("exp.json")
    >>> sb.verify(sb.Certificate.load("exp.json")).statement
    'exp(x) >= 1 + x'
    """

    def __init__(self, evidence: Evidence, settled: Settled | None = None) -> None:
        self._evidence, self._settled = evidence, settled

    def dumps(self) -> str:
        """The certificate as JSON text."""
        text = encoding.dumps(self._evidence)
        if self._settled is None:
            return text
        return f'{{"{_ORDER}":{encoding.dumps(self._settled.packed()).strip()},\n{text[1:]}'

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
            return _read(text)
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


def _read(text: str) -> Certificate:
    document = None
    if f'"{_ORDER}"' in text:
        with suppress(ValueError, RecursionError):  # the kernel's reader says what is wrong
            document = json.loads(text)
    if not isinstance(document, dict) or _ORDER not in document:
        return Certificate(encoding.loads(text))
    settled = Settled.unpacked(encoding.loads(json.dumps(document.pop(_ORDER))))
    return Certificate(encoding.loads(json.dumps(document)), settled)
