"""The command line: finds the command, runs it, and turns every way of stopping into an exit code."""

import io
import os
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from symbounds.errors import InputError, on_command_line
from symbounds.files import writing

BAD_INPUT, INTERNAL_ERROR, INTERRUPTED, BROKEN_PIPE = 2, 70, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        if sys.stdout is None:
            raise InputError("Cannot write to standard output: it is closed.")
        from symbounds.cli.framework import run

        with on_command_line(lambda note: _say(f"Note: {note}")):
            code = run(list(sys.argv[1:] if arguments is None else arguments))
        with writing("to standard output"):
            sys.stdout.flush()
        return code
    except InputError as error:
        return _stop(f"Error: {error}", BAD_INPUT)
    except MemoryError:
        return _stop("Error: This job needs more memory than is available.", BAD_INPUT)
    except KeyboardInterrupt:
        return _stop("Interrupted.", INTERRUPTED)
    except BrokenPipeError:
        return BROKEN_PIPE
    except OSError as error:
        place = f" ('{error.filename}')" if error.filename else ""
        return _stop(f"Error: Input or output failed: {error.strerror or error}{place}.", BAD_INPUT)
    except Exception:
        # Python's own exit code would be 1, which a script reads as "refuted".
        return _stop(f"{traceback.format_exc()}This is a bug in symbounds, not a verdict.", INTERNAL_ERROR)
    finally:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            _flush_or_drop(stream)


def _flush_or_drop(stream: TextIO) -> None:
    """Drops what cannot be written. Python would try again on leaving, and change the exit code."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _stop(message: str, code: int) -> int:
    _say(message)
    return code


def _say(message: str) -> None:
    from symbounds.render.documents.model import printable

    with suppress(OSError):  # the exit code is then the only message
        print(printable(message), file=sys.stderr)
