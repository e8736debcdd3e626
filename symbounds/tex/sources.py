"""The files of a manuscript. None outside the root is opened, by whatever path or link it is named."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from symbounds.errors import InputError, option
from symbounds.files import PathLike, decode, read_bytes

MAX_FILE_BYTES = 20 * 10**6


class Sources:
    def __init__(self, root: PathLike) -> None:
        self.root = Path(os.path.realpath(root))
        self.texts: dict[str, str] = {}
        self.size = 0

    def name_of(self, path: PathLike) -> str | None:
        """The file's path from the root, if it lies within."""
        real = Path(os.path.realpath(path))
        return real.relative_to(self.root).as_posix() if real.is_relative_to(self.root) else None

    def find(self, names: Sequence[str], folders: Iterable[Path]) -> str | None:
        """The first of these files that exists. It is an error if the author can only mean one outside."""
        paths = [
            (folder / name, name) for folder in folders for name in names if "\0" not in f"{folder}{name}"
        ]
        found = [self.name_of(path) for path, _ in paths]
        for name in found:
            if name is not None and os.path.isfile(self.root / name):
                return name
        if outside := [asked for (_, asked), name in zip(paths, found) if name is None]:
            raise self.outside(min(outside, key=len))
        return None

    def outside(self, path: PathLike) -> InputError:
        return InputError(f"'{path}' lies outside the root folder, so it is not read. See {option('root')}.")

    def read(self, name: str) -> str:
        if name not in self.texts:
            text = decode(read_bytes(self.root / name, limit=MAX_FILE_BYTES))
            self.texts[name] = re.sub(r"\r\n?", "\n", text)
            self.size += len(text)
        return self.texts[name]
