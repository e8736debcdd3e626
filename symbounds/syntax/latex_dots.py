r"""The range that dots stand for, in a_1 + a_2 + \dots + a_n or a_1 \cdots a_n."""

from flint import fmpq

from symbounds.kernel.terms import Term, fresh_name, var


def filled_in(op: str, items: list[Term], last: Term) -> list[Term] | None:
    """`items`, dots and `last`, with the run of entries as one term. None if its step is in doubt."""

    def is_entry(term: Term) -> bool:
        return term.op == "entry" and term.data == last.data

    start = len(items)
    while start and is_entry(items[start - 1]):
        start -= 1
    if start == len(items) or last.op != "entry":
        return None
    first, final = items[start].args[0], last.args[0]
    name, offset = _split(first)
    shown = [_split(item.args[0]) for item in items[start:]]
    if shown != [(name, offset + step) for step in range(len(shown))]:
        return None
    end_name, end_offset = _split(final)
    if end_name is name:
        is_clear = end_offset > shown[-1][1]
    elif len(shown) > 1:
        is_clear = end_name is not None
    else:  # a_n ... a_1 runs downward, and a_2 ... a_{2n} may skip
        is_clear = end_name is not None and _counts_up(name, end_name)
    if not is_clear:
        return None
    index = fresh_name("i", first.variables | final.variables)
    return [*items[:start], Term(op, (Term("entry", (var(index),), last.data), first, final), index)]


def _split(index: Term) -> tuple[Term | None, fmpq]:
    """An index as a term, if any, plus a number."""
    if index.op == "num":
        return None, index.data
    if index.op == "neg" and index.args[0].op == "num":
        return None, -index.args[0].data
    if index.op == "add" and len(index.args) == 2:
        rest, offset = _split(index.args[1])
        if rest is None:
            return index.args[0], offset
    return index, fmpq(0)


def _counts_up(first: Term | None, last: Term) -> bool:
    """From a number to n or n + k, from n to n + k, or from a letter to a later one."""
    is_plain = all(term.op == "var" for term in (last.args if last.op == "add" else [last]))
    if first is None or last.op == "add":
        return is_plain and (first is None or first in last.args)
    return first.op == last.op == "var" and first.data.lower() < last.data.lower()
