"""The folder beside a claims file that saves searching again. Nothing in it is believed without a replay.

ID.json            the claim's certificate, as `symbounds verify` reads it; it may assume a lemma
ID+sharpest.json   the certificates that bracket its constant
ID+answer.json     the formulas of a derivation, which ID.json proves
ID+unknown.json    the record of a search that gave no verdict
ID+unsharp.json    the record of one that gave no bracket

A manuscript has no ids, so there each is a digest of the statement.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from symbounds import files
from symbounds.errors import InputError
from symbounds.proving import Certificate

FORMAT = 1
MAX_KEPT_BYTES = 10**8
_CONTENT_FILE = re.compile(r"([a-z]+-[0-9a-f]{24})(\+unknown)?\.json")
MAX_STEM_LENGTH = 111  # the longest id, and a digest
_DEVICE = re.compile(r"(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)")  # to Windows, whatever follows the dot


class Damaged(Exception):
    """A kept file is there but cannot be read."""


class CertificateStore:
    """The kept files of one claims file. A failure to write is noted in `complaint`, and is never raised."""

    def __init__(self, claims_file: Path, *, writable: bool) -> None:
        self.folder = claims_file.with_suffix(".certificates")
        self.complaint = ""  # why nothing could be kept
        self._writable = writable

    def certificate(self, claim: str) -> Certificate | None:
        path = self._kept(claim)
        with _reading():
            return Certificate.load(path) if path.is_file() else None

    def put_certificate(self, claim: str, certificate: Certificate) -> None:
        self._write(self.path(claim), certificate.dumps())

    def sharpest(self, claim: str, digits: int) -> tuple[Certificate, ...]:
        with _reading():
            record = self._record(claim, "+sharpest")
            kept = record["certificates"] if record.get("digits") == digits else []
            return tuple(Certificate.loads(json.dumps(certificate)) for certificate in kept)

    def put_sharpest(self, claim: str, digits: int, certificates: Sequence[Certificate]) -> None:
        kept = [json.loads(certificate.dumps()) for certificate in certificates]
        self._put_record(claim, "+sharpest", {"digits": digits, "certificates": kept})

    def answer(self, claim: str, question: str) -> dict[str, Any]:
        """What was derived for this same question; empty if nothing."""
        with _reading():
            record = self._record(claim, "+answer")
            return dict(record["answer"]) if record.get("question") == _digest(question) else {}

    def put_answer(self, claim: str, question: str, answer: dict[str, Any]) -> None:
        self._put_record(claim, "+answer", {"question": _digest(question), "answer": answer})

    def failure(self, claim: str, kind: str, attempt: str) -> str | None:
        """Why this same attempt gave nothing before, if it was made."""
        with suppress(Damaged), _reading():
            record = self._record(claim, kind)
            if record.get("attempt") == _digest(attempt):
                return str(record["reason"])
        return None

    def put_failure(self, claim: str, kind: str, attempt: str, reason: str) -> None:
        self._put_record(claim, kind, {"attempt": _digest(attempt), "reason": reason})

    def forget_failure(self, claim: str, kind: str) -> None:
        if self._writable and not self.folder.is_symlink():
            with suppress(OSError):
                self._kept(claim, kind).unlink()

    def path(self, claim: str, kind: str = "") -> Path:
        stem = _stem(claim)
        if _DEVICE.match(stem) or len(stem) > MAX_STEM_LENGTH:
            stem = f"_{stem[:40]}~{_digest(claim)[:10]}"
        return self.folder / f"{stem}{kind}.json"

    def _kept(self, claim: str, kind: str = "") -> Path:
        """The file to read. An earlier release may have kept it under a name that Windows forbids."""
        path = self.path(claim, kind)
        return path if os.path.lexists(path) else self.folder / f"{_stem(claim)}{kind}.json"

    def _record(self, claim: str, kind: str) -> dict[str, Any]:
        path = self._kept(claim, kind)
        record = json.loads(files.read_bytes(path, limit=MAX_KEPT_BYTES)) if path.is_file() else {}
        return record if record.get("format") == FORMAT else {}

    def _put_record(self, claim: str, kind: str, record: dict[str, Any]) -> None:
        self._write(
            self.path(claim, kind), json.dumps({"format": FORMAT, **record}, separators=(",", ":")) + "\n"
        )

    def _write(self, path: Path, text: str) -> None:
        if not self._writable:
            return
        try:
            # The folder may have come from someone else, with links to files that are not ours to replace.
            if self.folder.is_symlink() or path.is_symlink() or (path.exists() and not path.is_file()):
                raise InputError(f"'{path}' is reached through a link or is not a plain file.")
            self.folder.mkdir(exist_ok=True)
            files.write_whole(path, text)
        except InputError as error:
            self.complaint = str(error)
        except OSError as error:
            self.complaint = f"Cannot write to '{self.folder}': {error.strerror}."


class ManuscriptStore(CertificateStore):
    """The kept files of a manuscript, each named by `content_name`."""

    def keep_only(self, names: Container[str]) -> None:
        """Every edit of a link leaves a file that nothing will read again."""
        with suppress(OSError):
            for path in () if self.folder.is_symlink() else list(self.folder.iterdir()):
                if (named := _CONTENT_FILE.fullmatch(path.name)) and named[1] not in names:
                    path.unlink()

    def forget_failure(self, claim: str, kind: str) -> None:
        with suppress(Damaged):
            super().forget_failure(claim, kind)

    def _kept(self, claim: str, kind: str = "") -> Path:
        path = self.path(claim, kind)
        if self.folder.is_symlink() or path.is_symlink():  # it may lead outside the root
            raise Damaged
        return path


def content_name(kind: str, content: str) -> str:
    return f"{kind}-{_digest(content)[:24]}"


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OSError):  # InputError included
        raise Damaged from None


def _stem(claim: str) -> str:
    """An id is any text, and file names may not tell cases apart."""
    plain = re.sub(r"[^a-z0-9._-]+|^\.", "_", claim.lower())
    return claim if plain == claim else f"{plain}~{_digest(claim)[:10]}"


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
