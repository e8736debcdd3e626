"""What a claim inherits from the top of its file: definitions, hypotheses and declarations."""

from __future__ import annotations

from collections import ChainMap, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from symbounds.deriving.requests import Request
from symbounds.errors import InputError
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.sorts import unmarked
from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import Term, call, subterms, var
from symbounds.ledger.claims.catalogued import definitions_for, respelt, without_roots
from symbounds.ledger.claims.definitions import ClaimDefinitions, FileDefinitions, Place, places_in
from symbounds.ledger.claims.shorthands import CONCLUSION_KEYS, read_conclusion, read_variable, relations_at
from symbounds.ledger.claims.tables import Table
from symbounds.proving.orders import Order
from symbounds.syntax import Vocabulary, as_relations, show, vocabulary
from symbounds.syntax.declarations import (
    completed,
    independence,
    names_in,
    read_declarations,
    read_names,
    require_used,
)
from symbounds.syntax.names import OMEGA, Declarations

DECLARATION_KEYS = ("integers", "functions", "vectors", "random", "independent")

Hypotheses = dict[str, tuple[Relation, ...]]  # by their text
Laws = list[tuple[str, Statement]]  # each with its text


def freed_name(constant: str) -> str:
    """The variable for a constant. Nobody can write it, so no parameter or index captures it."""
    return f"{constant} "


class Shared:
    """The top of a claims file, read once, and in full even if no claim needs it."""

    def __init__(self, top: Table, text: str) -> None:
        log_base = top.text("log_base") or None
        with top.blame("log_base"):
            base = replace(vocabulary(log_base=log_base), definitions=definitions_for(text))
        self.top, self.declared = top, _declarations(top, Declarations())
        self.definitions = FileDefinitions(
            top, replace(base, declared=self.declared), _declared(top, "sequences")
        )
        self.given = _hypotheses(top, "given", top.texts("given"), self.definitions.vocabulary)
        self.order = {written: place for place, written in enumerate(self.given)}
        self.given_on: dict[str, list[str]] = defaultdict(list)
        for written, chain in self.given.items():
            for name in _names(sides(chain)):
                self.given_on[name].append(written)
        self.integers = self.declared.integers
        self.quantified = {term.data for term in subterms(*sides(_joined(self.given))) if term.op == "all"}
        self.laws = _laws(top, self.definitions.vocabulary)


class Scope:
    """What one claim's formulas mean. Its own definitions win over the file's."""

    def __init__(self, shared: Shared, claim: Table, freed: Collection[str] = ()) -> None:
        self.top, self._shared, self._claim = shared.top, shared, claim
        file, self._own, sequences = shared.definitions, places_in(claim), _declared(claim, "sequences")
        self.definitions: Mapping[str, Place] = ChainMap(self._own, file.places)
        self._free = frozenset(map(freed_name, freed))
        values = {name: var(freed_name(name)) for name in freed}
        self._own = {**self._own, **{name: self.definitions[name] for name in values}}
        inherited = shared.declared
        if not claim.flag("shared", True):
            inherited = inherited._replace(integers=frozenset(), independent=())
        self._declared = declared = _declarations(claim, inherited)
        reads_otherwise = declared.changes_from(shared.declared) or declared.integers & shared.quantified
        self._is_plain = not (self._own or sequences or reads_otherwise)
        self.vocabulary = replace(file.vocabulary, declared=declared)
        if not self._is_plain:
            self.vocabulary = ClaimDefinitions(file, claim, self._own, sequences, values, declared).vocabulary

    def relations(self, table: Table, key: str) -> Hypotheses:
        return _hypotheses(table, key, table.texts(key), self.vocabulary)

    def statement(self) -> tuple[Statement | Order | Request, str, tuple[str, ...]]:
        """What the claim states or asks for, with its conclusion and hypotheses as they are written."""
        claim = self._claim
        key = next(key for key in CONCLUSION_KEYS if key in claim)
        conclusion = read_conclusion(claim, key, self.vocabulary)
        own = self.relations(claim, "given")
        names = _names([*conclusion.mentions, *sides(_joined(own))])
        inherits = claim.flag("shared", True)
        given = {**(self._bearing_on(names) if inherits else {}), **own}
        names |= _names(sides(_joined(given)))
        laws = self._shared_laws() if inherits and not names.isdisjoint(_functions(self.vocabulary)) else []
        laws = laws + _laws(claim, self.vocabulary)
        terms = [*conclusion.mentions, *sides(_joined(given))]
        self._require_used(terms)
        integers = names & self._declared.integers - self._declared.unknowns.difference(
            *[t.variables for t in terms]
        )
        groups = independence(self._declared, terms)
        given |= {show(group): (group,) for group in groups}
        frame = Statement((), _joined(given), integers, tuple(law for _, law in laws))
        if inherits:
            given |= self._still_integers(frame, names)
            frame = replace(frame, given=_joined(given))
        with claim.blame(key):
            whole = conclusion.complete(frame)
            statement = (
                self._order(whole, conclusion.written)
                if conclusion.is_order
                else completed(without_roots(whole))
            )
        if "fixed" in claim and not conclusion.is_order:
            raise claim.error("fixed", "'fixed' belongs to a claim of the form A <~ B.")
        if conclusion.request and laws:
            raise claim.error(key, "A derivation cannot use laws. State them with 'functions' and 'given'.")
        claimed = conclusion.request(shape=statement) if conclusion.request else statement
        return claimed, conclusion.written, (*[text for text, _ in laws], *given)

    def _order(self, shape: Statement, written: str) -> Order:
        if without_roots(shape) != shape:
            raise InputError("A bound with no closed form cannot be a side of <~.")
        return Order.read(shape, self._claim.texts("fixed"), written)

    def statement_in(self, constant: str) -> Statement:
        """The claim's statement with a defined constant turned into a variable."""
        scope = Scope(self._shared, self._claim, [constant])
        statement, named = scope.statement()[0], {freed_name(constant): var(constant)}
        assert isinstance(statement, Statement)
        if constant in statement.variables:
            raise self._claim.error("sharpen", f"This check has a variable '{constant}' of its own.")
        is_integer = constant in self._shared.integers and self._claim.flag("shared", True)
        return replace(
            statement,
            conclusions=relations_at(statement.conclusions, named),
            given=relations_at(statement.given, named),
            integers=statement.integers | ({constant} if is_integer else set()),
        )

    def _require_used(self, terms: list[Term]) -> None:
        """Each of the claim's own declarations is about one of its names."""
        claim, present = self._claim, names_in(terms) if "integers" in self._claim else frozenset[str]()
        for name in _declared(claim, "integers"):
            read_variable(claim, "integers", name, present)
        for key in ("functions", "vectors", "random", "independent"):
            if key in claim:
                parameters = [
                    name for own in self.definitions for name in self.vocabulary.definitions[own].parameters
                ]
                with claim.blame(key):
                    require_used(_under(claim, key, self._declared), terms, parameters)

    def _shared_laws(self) -> Laws:
        return self._shared.laws if self._is_plain else _laws(self.top, self.vocabulary)

    def _bearing_on(self, names: frozenset[str]) -> Hypotheses:
        """The shared hypotheses that share a name with the claim, directly or through one another."""
        shared = self._shared
        brought_by = defaultdict(list)  # the claim's definitions bring new names into shared hypotheses
        for defined in self._own if shared.given else ():
            for name in _names([self.vocabulary.definitions[defined].body]):
                brought_by[name].append(defined)

        def hypotheses_on(name: str) -> Hypotheses:
            texts = shared.given_on.get(name, [])
            if self._is_plain:
                return {text: shared.given[text] for text in texts}
            changed = [
                user for defined in brought_by[name] for user in shared.definitions.dependants(defined)
            ]
            texts = [text for text in dict.fromkeys([*texts, *changed]) if text in shared.given]
            read = _hypotheses(self.top, "given", [t for t in texts if t not in found], self.vocabulary)
            return {text: chain for text, chain in read.items() if name in _names(sides(chain))}

        # A freed constant links nothing: hypotheses that its value did not bring could exclude other values.
        found: Hypotheses = {}
        reached, waiting = {*self._free, *names}, list(names - self._free)
        while waiting:
            new = {text: chain for text, chain in hypotheses_on(waiting.pop()).items() if text not in found}
            found |= new
            further = _names(sides(_joined(new))) - reached
            reached |= further
            waiting += further
        for free in sorted(self._free):
            for text, chain in hypotheses_on(free).items():
                linked = [(link, _names(sides([link]))) for link in chain]
                found[text] = tuple(link for link, names in linked if names and names <= self._free)
        return {text: found[text] for text in sorted(found, key=shared.order.__getitem__)}

    def _still_integers(self, frame: Statement, names: frozenset[str]) -> Hypotheses:
        """A shared integer stays one where the claim defines it by a formula in the claim's variables."""
        found: Hypotheses = {}
        for name in sorted(self._shared.integers.intersection(self._own)):
            parameters, body, _ = self.vocabulary.definitions[name]
            applies = not parameters and body.variables - self._free and body.variables <= names
            if applies and not Context(frame.integers, frame.premises()).is_integer(body):
                found[f"{name} = floor({name})"] = (Relation(body, "=", call("floor", body)),)
        return found


def _hypotheses(table: Table, key: str, texts: Iterable[str], words: Vocabulary) -> Hypotheses:
    with table.blame(key):
        return {text: as_relations(respelt(text, words), words) for text in texts}


def _laws(table: Table, words: Vocabulary) -> Laws:
    return [_law(law, words) for law in table.tables("laws")]


def _law(law: Table, words: Vocabulary) -> tuple[str, Statement]:
    law.allow(("statement", "given", "integers"))
    conclusion = read_conclusion(law, "statement", words)
    given = _joined(_hypotheses(law, "given", law.texts("given"), words))
    terms = [*conclusion.mentions, *sides(given)]
    names = _names(terms)
    if names.isdisjoint(_functions(words)):
        raise law.error("statement", "A law must be about a sequence. Other hypotheses go in 'given'.")
    statement = conclusion.complete(Statement((), given, _integers(law, names)))
    # Written as if fixed, such a variable would range over all values, and the law might fit no sequence.
    for name in map(str.strip, sorted(statement.variables - _indices(terms))):
        raise law.error(
            "statement",
            f"A law holds for all values of its variables, but '{name}' is not an index of a sequence. "
            f"For a fixed number, list {name} in 'sequences' and write {name}(0) throughout.",
        )
    integers = [f"integer {', '.join(sorted(statement.integers))}"] if statement.integers else []
    conditions = " and ".join([*law.texts("given"), *integers])
    scope = f" for all {', '.join(sorted(map(unmarked, statement.variables)))}" if statement.variables else ""
    return conclusion.written + scope + (f" with {conditions}" if conditions else ""), statement


def _joined(hypotheses: Hypotheses) -> tuple[Relation, ...]:
    """The relations of all the hypotheses, each once."""
    return tuple(dict.fromkeys(relation for chain in hypotheses.values() for relation in chain))


def _names(terms: Iterable[Term]) -> frozenset[str]:
    """The variables and sequences in these terms."""
    roots = list(terms)
    sequences = frozenset(term.data for term in subterms(*roots) if term.op == "entry")
    return frozenset(map(unmarked, sequences.union(*[root.variables for root in roots]) - {OMEGA.data}))


def _functions(words: Vocabulary) -> frozenset[str]:
    """What a law may be about."""
    return words.sequences | words.declared.functions


def _indices(terms: Iterable[Term]) -> frozenset[str]:
    """The variables that say which entries are meant: in an argument, or in the limits of their sum."""
    places: list[Term] = []
    for term in subterms(*terms):
        if term.op == "entry":
            places += term.args
        elif term.op in BINDERS and any(part.op == "entry" for part in subterms(term.args[0])):
            places += term.args[1:]
    return frozenset().union(*[place.variables for place in places])


def _integers(table: Table, names: frozenset[str]) -> frozenset[str]:
    return frozenset(read_variable(table, "integers", text, names) for text in table.texts("integers"))


def _declared(table: Table, key: str) -> frozenset[str]:
    texts = table.texts(key)
    with table.blame(key):
        return frozenset(read_names(texts))


def _declarations(table: Table, base: Declarations) -> Declarations:
    """`base` with the table's own, which are added key by key, so that a fault is placed at its key."""
    for key in DECLARATION_KEYS:
        if key in table:
            written = table.groups(key) if key == "independent" else table.texts(key)
            with table.blame(key):
                base = read_declarations(**{key: written}, base=base)
    return base


def _under(table: Table, key: str, declared: Declarations) -> Declarations:
    """What the table declares under this key alone."""
    if key != "independent":
        return read_declarations(**{key: table.texts(key)})  # type: ignore[arg-type]
    groups = read_declarations(random=declared.random, independent=table.groups(key)).independent
    return Declarations(random=frozenset().union(*groups), independent=groups)
