"""Whether a statement would be read, once printed, as itself.

The kernel's terms say more than the language can: they name outcomes, nest assertions anywhere, and tell
names apart by sort and by signature. A statement that needs any of that is not accepted.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbounds.errors import InputError
from symbounds.kernel.binders import BINDERS
from symbounds.kernel.context import Context
from symbounds.kernel.ranges import ends, is_finite
from symbounds.kernel.signatures import ASSERTIONS, COMPARISONS, CONDITIONS, CONNECTIVES
from symbounds.kernel.sorts import OUTCOME, REAL, VECTOR, sort_of_name, unmarked
from symbounds.kernel.statements import Relation, Statement, sides
from symbounds.kernel.terms import INFINITY, NAMED, Term, scoped, subterms, var
from symbounds.syntax.binder_grammar import conjuncts
from symbounds.syntax.convert import as_name, as_term
from symbounds.syntax.names import OMEGA, is_infinite
from symbounds.syntax.notation import NOTATION, OPERATOR_WORDS, UNRESERVED
from symbounds.syntax.printer import has_no_ends, is_compound, is_sure, operator_word
from symbounds.syntax.spellings import Spellings

_ATOMS = ("num", "var", "e", "pi", "origin", "infinity", "open", "entry")
_OPERATIONS = ("add", "mul", "neg", "inv", "pow", "dot", "norm", *COMPARISONS, *CONNECTIVES)
_IN_FORMULAS = frozenset((*_ATOMS, *_OPERATIONS, *NOTATION, *BINDERS)) - frozenset(ASSERTIONS)


def misreading(statements: Sequence[Statement], *, sequences_declared: bool = False) -> str:
    """How the statements would mislead if they were printed together; nothing if they would not.

    A claims file declares its sequences, so there one may be called `log_p`.
    """
    parts = [*statements, *[law for statement in statements for law in statement.laws]]
    terms = list(subterms(*sides([link for part in parts for link in part.conclusions + part.given])))
    named = {term.data for term in terms if term.op in NAMED and term.data != OMEGA.data}
    spellings = Spellings()
    for name in sorted({*map(unmarked, named)}.union(*[part.integers for part in parts])):
        if not _is_plain(name):
            return f"{name!a} cannot be the name of a variable or a sequence"
        try:
            spellings.note(name, name)
        except InputError:
            return f"{name!a} looks like another of its names"
    if clash := UNRESERVED & {term.op for term in terms} & {*map(unmarked, named)}:
        return f"'{min(clash)}' names both a built-in function and a variable or a sequence"
    if cause := next(filter(None, map(unwritable, statements)), ""):
        return cause
    sequences = {term.data for term in terms if term.op == "entry" and term.args[0].sort != OUTCOME}
    variables = frozenset().union(*[part.variables | part.integers for part in parts])
    for name in () if sequences_declared else sorted(sequences):
        if name in variables:
            return f"'{name}' names both a sequence and a variable, so {name}(...) would be read as a product"
        if name in UNRESERVED or name in OPERATOR_WORDS or sort_of_name(name) == VECTOR:
            continue  # the printed statement says what it is
        with suppress(InputError):
            as_term(f"{name}(1)")
            return f"the sequence '{name}' would be read as a built-in function"
    return ""


def _is_plain(name: str) -> bool:
    try:
        return as_name(name) == name
    except InputError:
        return False


def unwritable(statement: Statement) -> str:
    """What the language cannot say of this statement's binders, sorts and signatures; or nothing."""
    return next(_faults(statement), "")


def _faults(statement: Statement) -> Iterator[str]:
    links: list[Relation] = []
    for part in (statement, *statement.laws):
        links += part.conclusions + part.given
        if OMEGA.data in part.variables:
            yield "it speaks of a single outcome"
        if any(link.left.op == "independent" for link in part.conclusions):
            yield "independence is concluded"
        yield from _quantified_names(part)
    for link in links:
        if is_compound(link):
            yield from _assertion(link.left)
        elif {link.left.sort, link.right.sort} not in ({REAL}, {VECTOR}):
            yield "it compares values of different kinds"
        else:
            yield from _formulas(link.left, link.right)
    terms = list(subterms(*sides(links)))
    if any(t.op in NAMED and sort_of_name(t.data) == OUTCOME and t.data != OMEGA.data for t in terms):
        yield "it speaks of two outcomes at once"
    free = frozenset().union(*[side.variables for side in sides(links)])
    yield from _two_meanings(terms, free)
    yield from _operators_as_names(links, terms)
    yield from _hidden_names(terms)


def _formulas(*roots: Term) -> Iterator[str]:
    for term in subterms(*roots):
        if term.op not in _IN_FORMULAS:
            yield f"a formula holds '{term.op}', which cannot be written there"


def _assertion(term: Term, outer_is_random: bool = False) -> Iterator[str]:
    if term.op == "exists":
        if is_finite(term.args[0]):
            yield "something finite is said to exist"
        yield from _formulas(term.args[0])
    elif term.op in ("all", "all_integers"):
        body, *frame = term.args
        # "At every outcome" is never printed. It is read as outermost, and must commute to there.
        if sort_of_name(term.data) == OUTCOME and (outer_is_random or not is_sure(term)):
            yield "it restricts the outcomes at which a condition holds"
        if body.op == "independent":
            yield "independence is quantified"
        yield from _formulas(*frame)
        guards = [part for guard in term.args[3:] if guard.op not in ASSERTIONS for part in conjuncts(guard)]
        if any(guard.op == "or" and not Context().defines(guard) for guard in guards):
            yield "an 'or' after 'where' may be undefined"
        yield from _assertion(body, outer_is_random or any(OMEGA.data in part.variables for part in frame))
    elif term.op != "independent":
        yield from _formulas(term)


def _quantified_names(statement: Statement) -> Iterator[str]:
    """After `for all`, a name is what it is declared to be."""
    terms = list(subterms(*sides(statement.conclusions + statement.given)))
    vectors = {unmarked(t.data) for t in terms if t.op in NAMED and sort_of_name(t.data) == VECTOR}
    for name in sorted({term.data for term in terms if term.op == "all" and has_no_ends(term)}):
        if name in statement.integers or name in vectors:
            yield f"'{name}' runs over the reals, but is declared a vector or an integer"
    if any(sort_of_name(name) != REAL for name in statement.integers):
        yield "what is not a number is said to be an integer"


def _two_meanings(terms: Sequence[Term], free: frozenset[str]) -> Iterator[str]:
    """Each name has one sort and one signature."""
    signatures: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    sorts: dict[str, set[str]] = defaultdict(set)
    random = {term.data for term in terms if term.op == "entry" and term.args[0].sort == OUTCOME}
    for term in terms:
        if term.op == "entry" or term.op == "var" and term.data in free:
            signatures[unmarked(term.data)].add(tuple([arg.sort for arg in term.args]))
            sorts[unmarked(term.data)].add(term.sort)
        elif term.op == "all" and sort_of_name(term.data) == VECTOR:
            sorts[unmarked(term.data)].add(VECTOR)
        elif term.op == "family" and term.data not in random:
            yield f"'{unmarked(term.data)}' is independent, but is no random variable of the statement"
    for name in sorted(sorts):
        # A sequence that is also a variable is judged by `misreading`, which knows if it was declared.
        if len(sorts[name]) > 1 or len(signatures[name]) > 1 and signatures[name] != {(), (REAL,)}:
            yield f"'{name}' has two meanings"


def _operators_as_names(links: Sequence[Relation], terms: Sequence[Term]) -> Iterator[str]:
    named = [term for term in terms if term.op in NAMED and unmarked(term.data) in OPERATOR_WORDS]
    if not named:
        return
    # A condition is printed with `ind` where it stands as a number.
    values = [*sides([link for link in links if not is_compound(link)])]
    for term in terms:
        takes_conditions = term.op in (*ASSERTIONS, *CONNECTIVES, "mean")
        values += (term.args[1:3] if term.op in BINDERS else ()) if takes_conditions else term.args
    words = {*map(operator_word, terms), *["ind" for value in values if value.op in CONDITIONS]}
    for term in named:
        # With a range, sup(...) is no product, so a plain variable cannot be mistaken for it.
        if unmarked(term.data) in words and not (term.op == "var" and term.data in ("sup", "inf")):
            yield f"'{unmarked(term.data)}' is both an operator and a name, so one needs another name"


def _hidden_names(terms: Sequence[Term]) -> Iterator[str]:
    own = [term for term in terms if term.op in NAMED and term is not var("oo")]
    if INFINITY in terms and any(unmarked(term.data) == "oo" for term in own):
        yield "'oo' is both a name and infinity"
    for binder in terms:
        if binder.op not in BINDERS or binder.op == "exists":
            continue
        name, inside = unmarked(binder.data), scoped(binder)
        if any(end is not None and is_infinite(end) for end in ends(binder)):
            yield "a variable at the end of a range would be read as infinity"
        if binder.data == OMEGA.data:
            continue
        used = {term.data for term in subterms(*inside) if term.op == "entry"}
        used.update(*[part.variables - {binder.data} for part in inside])
        if name in map(unmarked, used):
            yield f"the bound variable '{name}' hides another '{name}' that is used under it"
