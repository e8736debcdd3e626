"""The Python interface gives the same answers from many threads as from one."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from flint import ctx

from symbounds.kernel.limits import OutOfTime, cached_property, precision, time_limit
from symbounds.kernel.terms import num, var

HUNG = 120  # seconds after which a deadlock fails the test

# A fresh process, so that the threads also race to import the package and to fill its caches.
MIXED_WORK = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
import symbounds as sb

deep = {f"d{i}": f"sqrt(1 + d{i + 1})" for i in range(300)} | {"d300": "x^2"}
jobs = [
    lambda: sb.prove("ln(1 + x) <= x", given="x > -1", timeout=100).certificate.dumps(),
    lambda: str(sb.bound("test-set").evaluate(n=100, k=5, delta="0.05").value),
    lambda: sb.prove("x*y <= (x^2 + y^2)/2", timeout=100).certificate.dumps(),
    lambda: str(sb.enclose("erf(1/3) + pi", digits=300)),
    lambda: sb.prove("x^2 >= x*y", given=["x > 0", "y > x"], timeout=100).witness,
    lambda: str(sb.enclose("sum(1/sqrt(j), j, 1, 500)", digits=5)),
    lambda: sb.sharpen("x^2 + 1 >= c*x", constant="c", given="x > 0", digits=2, timeout=600).proved_at,
    lambda: sb.verify(sb.prove("d0 >= 0", let=deep, timeout=100).certificate).status,
] * 2
sys.setswitchinterval(1e-5)
threading.stack_size(2**20)  # the least that Python gives a thread on any common system
with ThreadPoolExecutor(len(jobs)) as pool:
    together = list(pool.map(lambda job: job(), jobs))
alone = [job() for job in jobs]
assert together == alone and all(alone), (together, alone)
"""


def test_proofs_values_and_bounds_from_many_threads_equal_those_from_one():
    run = subprocess.run([sys.executable, "-c", MIXED_WORK], capture_output=True, text=True, timeout=HUNG)
    assert (run.returncode, run.stderr) == (0, "")


def test_a_cached_property_holds_no_lock_while_it_computes():
    both_inside = threading.Barrier(2, timeout=HUNG)

    class Slow:
        @cached_property
        def place(self):
            return both_inside.wait()

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda slow: slow.place, [Slow(), Slow()])) == {0, 1}


def test_equal_terms_made_in_different_threads_are_one_object(request):
    interval = sys.getswitchinterval()
    request.addfinalizer(lambda: sys.setswitchinterval(interval))
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: [var("raced") + num(i) for i in range(3000)], range(4))
    assert all(terms == first for terms in others)


def test_waiting_for_another_threads_precision_ends_at_the_time_limit():
    def wait():
        with time_limit(0.01), precision(64):
            pass

    with ThreadPoolExecutor(1) as pool, precision(999):
        with pytest.raises(OutOfTime):
            pool.submit(wait).result(HUNG)
        assert ctx.prec == 999
