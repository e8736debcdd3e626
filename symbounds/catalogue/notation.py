"""The symbols, inputs and hypotheses that entries share."""

from sympy import Function, IndexedBase, Symbol, log, symbols

from symbounds.bounds.theorem import Input

# Symbols carry no assumptions: SymPy must not use what only a certified check may establish.
A, B, C, D, M, P, R, U = symbols("A B C D M P R U")
a, c, d, i, k, m, n, p = symbols("a c d i k m n p")
delta, epsilon, gamma, k_star = symbols("delta epsilon gamma k_star")
eigenvalues, lambda_1 = Symbol("eigenvalues"), Symbol("lambda_1")
lambda_ = IndexedBase(Symbol("lambda"))

# Held as a function of its own, so that a formula prints with each base where its source has it.
log2 = Function("log2")
ln = log


SAMPLE_SIZE = Input(m, "number of training examples", "integer")
CONFIDENCE = Input(delta, "probability that the bound fails")
EIGENVALUES = Input(eigenvalues, "eigenvalues of the Gram matrix; those left out are 0", "list")
SCALE = Input(epsilon, "scale of the cover, in the sup norm")
MARGIN = Input(gamma, "least training margin of a function of norm at most 1")
RANDOM_ERRORS = Input(k, "fewest errors of any hypothesis on random labels, or a lower bound", "integer")

INDEPENDENT = "The examples are drawn independently from one distribution."
