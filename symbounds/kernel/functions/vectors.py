"""The inner product and its norm. The normal form makes the first bilinear and symmetric."""

from symbounds.kernel.functions.row import Function, sqrt
from symbounds.kernel.intervals import NONNEGATIVE
from symbounds.kernel.terms import call

ROWS = {
    "dot": Function(arity=2, slow_bits=None),
    "norm": Function(lambda u: NONNEGATIVE, meaning=lambda u: sqrt(call("dot", u, u)), slow_bits=None),
}
