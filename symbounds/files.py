"""Reading and writing the user's files, with clear errors, no half-written output and nothing lost."""

import os
import re
import secrets
import shutil
import stat
import sys
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple, NoReturn

from symbounds.errors import InputError, for_caller, suggestion

PathLike = str | os.PathLike[str]

_UTF16_LINE_END = re.compile(rb"\0[\r\n]|[\r\n]\0")
_MAX_LINKS = 40
_MAX_REPORT_BYTES = 10**8
_MANUSCRIPTS = frozenset([".tex", ".md", ".markdown"])
_SIGNATURE_LINE = re.compile(r"^(?:%|<!--) (Written by symbounds [0-9a-f]{16})(?: -->)?$", re.MULTILINE)
# The reports of version 0.1 have no signature, and are known by their fixed words.
_UNSIGNED_REPORTS = (
    r"% Compile this file by itself, or load these packages in your paper and \\input it there\.\n"
    r".*\\expandafter\\endinput\\fi\n\\end\{document\}",
    r"# Audit(: [^\n]*| of \d+ papers)\n\n- \*\*"
    r".*\nNotes, effects and advice come from the claims file\. They are not checked\.",
    r"# Eigenvalues of the [\d,]+ x [\d,]+ Gram matrix\n\n"
    r"!\[\]\(\S+\)\n\nThe enclosures of the eigenvalues .*",
    r"# Certified bounds on the error of a classifier\n\n\*\*.*\n## Inputs of each bound\n.*",
)


def read_bytes(path: PathLike, *, limit: int) -> bytes:
    """The file's content, refused if it is longer than `limit` bytes."""
    file = Path(path)
    try:
        too_long = file.stat().st_size > limit
        with file.open("rb") as stream:
            content = b"" if too_long else stream.read(limit + 1)
    except FileNotFoundError:
        siblings = [sibling.name for sibling in file.parent.glob("*")] if file.parent.is_dir() else []
        raise InputError(f"There is no file '{file}'.{suggestion(file.name, siblings)}") from None
    except OSError as error:
        raise InputError(f"Cannot read '{file}': {error.strerror}.") from None
    if too_long or len(content) > limit:
        raise InputError(f"'{file}' is larger than the limit of {limit / 10**6:g} MB.")
    return content


def decode(content: bytes) -> str:
    """Text as editors save it: UTF-8 or UTF-16, with or without a byte-order mark, or Windows-1252."""
    encodings = ["utf-8", "windows-1252"]
    if b"\0" in content[:200] and _UTF16_LINE_END.search(content):  # with no mark, this is valid UTF-8 too
        encodings = ["utf-16be" if content[0] == 0 else "utf-16le"]
    else:
        with suppress(UnicodeDecodeError):  # spares most files the import
            return content.decode("utf-8-sig")
    from bs4 import UnicodeDammit

    # Latin-1 reads any bytes, so the result never depends on which detectors are installed.
    return UnicodeDammit(content, user_encodings=[*encodings, "latin-1"]).unicode_markup or ""


class _Job(NamedTuple):
    """What one command reads and writes. A file is known by its `_identity`."""

    read: Mapping[Hashable, str] = {}  # with what a message calls it
    streams: Mapping[Hashable, str] = {}  # likewise, for standard output and standard error
    written: Container[Hashable] = ()
    force: bool = False


_NO_JOB = _Job()
_JOB = ContextVar("job", default=_NO_JOB)


@contextmanager
def guarded(outputs: Iterable[PathLike], inputs: Iterable[PathLike], *, force: bool) -> Iterator[None]:
    """Checks a command's outputs before its work starts. What else it writes meets the same check."""
    read = {_identity(0): "standard input"} | {_identity(path): f"the input '{path}'" for path in inputs}
    streams = {_identity(2): "standard error", _identity(1): "standard output"}
    written: set[Hashable] = set()
    token = _JOB.set(_Job(read, streams, written, force))
    try:
        for path in outputs:
            check_output(path, is_new=True)
            written.add(_identity(path))
        yield
    finally:
        _JOB.reset(token)


def check_output(path: PathLike, *, is_new: bool = False) -> None:
    """Refuses a file that cannot be written, or whose content would be lost.

    A file that `is_new` to the command must differ from each of its outputs so far.
    """
    file, identity, job = Path(path), _identity(path), _JOB.get()

    def refuse(cause: str) -> NoReturn:
        raise InputError(f"Cannot write '{path}': {cause}.")

    with writing(f"'{path}'"):
        if identity in job.read:
            refuse(f"it would overwrite {job.read[identity]}")
        if (descriptor := _descriptor(file)) is not None:
            os.write(descriptor, b"")  # fails unless it is open for writing
            return
        if identity in job.streams:
            refuse(f"it would overwrite {job.streams[identity]}, which is sent there")
        if is_new and identity in job.written:
            refuse("it would overwrite another output of this command")
        target = Path(os.path.realpath(file))
        for folder in (file.parent, target.parent):
            if not file.exists() and not folder.is_dir():
                refuse(f"there is no folder '{folder}'")
        try:
            mode = file.stat().st_mode
        except FileNotFoundError:
            mode = stat.S_IFREG | stat.S_IWUSR
        if stat.S_ISDIR(mode):
            refuse("it is a folder")
        # The system would let root write any file, and anyone replace one.
        if not mode & 0o222 or file.exists() and not os.access(file, os.W_OK):
            refuse("it is read-only")
        if stat.S_ISREG(mode) and not os.access(target.parent, os.W_OK):
            refuse(f"the folder '{target.parent}' is read-only")
        is_manuscript = not _MANUSCRIPTS.isdisjoint([file.suffix.lower(), target.suffix.lower()])
        if is_manuscript and file.is_file() and not job.force and not _is_expendable(file):
            advice = for_caller(command="add --force to replace it", python="remove it first")
            refuse(f"it holds text that symbounds did not write. Name another file, or {advice}")


def _identity(file: PathLike | int) -> Hashable:
    """Equal for all names of one plain file, existing or not. A pipe or device equals nothing."""
    try:
        status = os.stat(file if isinstance(file, int) else Path(file))
    except OSError:
        return object() if isinstance(file, int) else os.path.normcase(os.path.realpath(file))
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else object()


def _descriptor(path: PathLike) -> int | None:
    """The open stream that a name such as /dev/stdout or /dev/fd/3 stands for."""
    file = Path(path)
    for _ in range(_MAX_LINKS):
        if file.name.isdecimal() and os.path.realpath(file.parent) == os.path.realpath("/dev/fd"):
            return int(file.name) if os.path.lexists(file) else None
        if not os.path.islink(file):
            break
        file = file.parent / file.readlink()
    return None


def is_standard_output(path: PathLike) -> bool:
    return _descriptor(path) == 1


def signature(report: str) -> str:
    """For a comment line of a report. By it we know our own report, and that nobody has edited it."""
    import hashlib  # it loads OpenSSL, which most commands have no use for

    digest = hashlib.sha256("".join(report.split()).encode(errors="backslashreplace")).hexdigest()
    return f"Written by symbounds {digest[:16]}"


def _is_expendable(file: Path) -> bool:
    """Whether the file is blank, or a report of ours."""
    if file.stat().st_size > _MAX_REPORT_BYTES:
        return False
    text = "\n".join(decode(file.read_bytes()).splitlines()).strip()
    if signed := _SIGNATURE_LINE.search(text):
        return signed[1] == signature(text[: signed.start()] + text[signed.end() :])
    return not text or any(re.fullmatch(pattern, text, re.DOTALL) for pattern in _UNSIGNED_REPORTS)


@contextmanager
def writing(what: str) -> Iterator[None]:
    """Turns a full disk and the like into a message. A pipe whose reader has left needs none."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {what}: {error.strerror or error}.") from None


def write_whole(path: PathLike, content: str | bytes) -> None:
    """Write the file completely or leave it as it was. An open stream is continued, not replaced."""
    data = content.encode() if isinstance(content, str) else content
    check_output(path)
    file, descriptor = Path(path), _descriptor(path)
    with writing(f"'{path}'"):
        if descriptor is not None:
            if descriptor == 1 and sys.stdout:
                sys.stdout.flush()  # what was printed earlier comes first
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif file.exists() and not file.is_file():
            file.write_bytes(data)  # a pipe or device cannot be replaced
        else:
            _replace(file.resolve(), data)


def _replace(file: Path, data: bytes) -> None:
    draft = file.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        draft.write_bytes(data)
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
