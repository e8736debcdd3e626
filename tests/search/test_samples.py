"""Tables of sampled values."""

from flint import arb

from symbounds.kernel.terms import num, var
from symbounds.search import samples
from symbounds.search.samples import Samples


def test_tables_forget_their_values_past_a_limit_and_still_answer(monkeypatch):
    monkeypatch.setattr(samples, "_MAX_KEPT", 500)
    tables = [Samples([{"x": arb(k)} for k in range(10)]) for _ in range(3)]
    for shift in range(100):
        for table in tables:
            assert table.values(var("x") + num(shift)) == [k + shift for k in range(10)]
        assert 10 * sum(len(table._values) for table in tables) <= 500
