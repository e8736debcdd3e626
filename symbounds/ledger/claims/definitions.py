"""The [let] tables of a claims file. A claim's own reach inside the file's, yet cost only what it uses."""

from __future__ import annotations

import re
from collections import ChainMap, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from symbounds.errors import InputError
from symbounds.kernel.terms import Term
from symbounds.ledger.claims.catalogued import respelt
from symbounds.ledger.claims.tables import Table
from symbounds.syntax import Definition, Vocabulary, as_name, as_relations, as_term, vocabulary
from symbounds.syntax.names import Declarations


class Place(NamedTuple):
    key: str
    table: Table


def places_in(table: Table) -> dict[str, Place]:
    """Where each name of the table's `let` is defined."""
    let, places = table.table("let"), {}
    for key in let.values:
        with let.blame(key):
            name = as_name(key.partition("(")[0], dotted=True)
        if name in places:
            raise let.error(key, f"'{name}' is defined twice.")
        places[name] = Place(key, let)
    return places


class FileDefinitions:
    """The file's own vocabulary, and which of its definitions and hypotheses use which names."""

    def __init__(self, top: Table, base: Vocabulary, sequences: Collection[str]) -> None:
        self.top, self.places = top, places_in(top)
        self.vocabulary = _read(self.places, base, top, sequences)
        self.uses: dict[str, set[str]] = {}  # by a definition's name or a hypothesis's text
        self._users: dict[str, list[str]] = defaultdict(list)
        self.dependants = lru_cache(maxsize=64)(self._dependants)

    def _dependants(self, name: str) -> set[str]:
        """The definitions and hypotheses that use the name, directly or not."""
        if not self.uses:
            self._trace()
        return _reachable(self._users[name], self._users.__getitem__)

    def _trace(self) -> None:
        words = self.vocabulary
        for name, (key, table) in self.places.items():
            text, parameters = respelt(table.text(key), words), words.definitions[name].parameters
            self.uses[name] = _asked(partial(as_term, text, bound=parameters), words)
        for text in self.top.texts("given"):
            self.uses[text] = _asked(partial(as_relations, respelt(text, words)), words)
        for user, names in self.uses.items():
            for name in names:
                self._users[name].append(user)


class ClaimDefinitions(Mapping[str, Definition]):
    """The file's definitions under a claim's own. One that these change is read again on first use."""

    def __init__(
        self,
        file: FileDefinitions,
        claim: Table,
        own: Mapping[str, Place],
        sequences: Collection[str],
        values: Mapping[str, Term],
        declared: Declarations,
    ) -> None:
        """`values` stand in the place of what is written for these names."""
        self._file, self._claim, self._values = file, claim, values
        redeclared = declared.changes_from(file.vocabulary.declared)
        self._changed = [
            found for name in (*own, *sequences, *redeclared) if (found := file.dependants(name))
        ]
        for name in sorted(declared.unknowns.intersection(file.places)):
            raise claim.error("", f"'{name}' is both declared as an unknown and defined in [let].")
        self._read: dict[str, Definition] = {}
        self._known = ChainMap(self._read, file.vocabulary.definitions)  # type: ignore[arg-type]
        for name in (*own, *sequences):
            if name in file.vocabulary.sequences and name in own or name in file.places and name in sequences:
                raise claim.error("let" if name in own else "sequences", f"'{name}' is defined twice.")
        trial = _Recording(file.vocabulary.definitions)
        words = _read(
            own, replace(file.vocabulary, definitions=trial, declared=declared), claim, sequences, values
        )
        self._words = replace(words, definitions=self._known)
        self.vocabulary = replace(words, definitions=self)
        self._read_with(own, trial.asked)

    def _is_stale(self, name: str) -> bool:
        """Whether the claim's own definitions change this one, and it has not been read again yet."""
        return name not in self._read and any(name in changed for changed in self._changed)

    def _read_with(self, own: Mapping[str, Place], used: Iterable[str]) -> None:
        def stale(names: Iterable[str]) -> list[str]:
            return [name for name in names if name not in own and self._is_stale(name)]

        again = _reachable(stale(used), lambda name: stale(self._file.uses[name]))
        places = {**own, **{name: self._file.places[name] for name in sorted(again)}}
        found = _read(places, self._words, self._claim, (), self._values).definitions
        self._read.update({name: found[name] for name in places})

    def __getitem__(self, name: str) -> Definition:
        if self._is_stale(name):
            self._read_with({}, [name])
        return self._known[name]

    def __contains__(self, name: object) -> bool:
        return name in self._known

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._known)

    def __bool__(self) -> bool:
        return bool(self._known)


class _Recording(ChainMap[str, Definition]):
    """Notes each name that the parser looks up, defined or not."""

    def __init__(self, definitions: Mapping[str, Definition]) -> None:
        super().__init__(definitions)  # type: ignore[arg-type]
        self.asked: set[str] = set()

    def __contains__(self, name: object) -> bool:
        self.asked.add(str(name))
        return super().__contains__(name)


def _asked(read: Callable[[Vocabulary], object], words: Vocabulary) -> set[str]:
    """The names that the parser looks up while it reads a formula."""
    recording = _Recording(words.definitions)
    read(replace(words, definitions=recording))
    return recording.asked


def _reachable(starts: Iterable[str], following: Callable[[str], Iterable[str]]) -> set[str]:
    found = set(starts)
    waiting = list(found)
    while waiting:
        new = set(following(waiting.pop())) - found
        found |= new
        waiting += new
    return found


def _read(
    places: Mapping[str, Place],
    base: Vocabulary,
    owner: Table,
    sequences: Collection[str],
    values: Mapping[str, Term] = {},
) -> Vocabulary:
    let: dict[str, str | Term] = {}
    for name, (key, table) in places.items():
        text = table.require(key)
        with table.blame(key):
            let[key] = values.get(name) or respelt(text, base, places)
    try:
        return vocabulary(let, sequences=sequences, base=base)
    except InputError as error:
        named = re.findall(r"(?:'|circular: )([^\W\d][\w.]*)", str(error))
        first = next((places[word] for word in named if word in places), None)
        key, table = first or ("let" if places else "sequences", owner)
        raise table.error(key, str(error)) from None
