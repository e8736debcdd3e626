"""What to tell a user who writes something that the language lacks, or mixes up vectors and numbers."""

from symbounds.errors import for_caller

DERIVATIVES = (
    "Derivatives are not in the language. Declare one as an unknown function of its own, "
    "and state what is known of it as a hypothesis."
)
LIMITS = (
    "Limits are not in the language. A series is sum(term, i = 1..oo), and a supremum sup(term, i = 1..oo)."
)
MATRICES = (
    "Matrices are not in the language. Write entries as an unknown function, K(i, j), "
    "and an inner product as dot(u, v)."
)
CONDITIONAL = (
    "Conditional expectation and probability are not in the language. "
    "For an event, write P(A and B)/P(B), or E[X*ind(B)]/P(B)."
)
PROBABILITY = "The language has E[...], P(...) and Var(...). A covariance is E[X*Y] - E[X]*E[Y]."
OPTIMISERS = (
    "A point where an optimum is reached is a variable, with a hypothesis such as 'f(x) <= f(y) for all y'."
)

ADDED = "A vector and a number cannot be added. Take dot(u, v) or norm(u), or declare both as vectors."
MULTIPLIED = "Two vectors cannot be multiplied. Their inner product is dot(u, v)."
RAISED = "A power takes numbers, not vectors. Write norm(u)^2, or dot(u, v) for an inner product."
COMPARED = "A vector is compared only with a vector, by = or !=. Take dot(u, v) or norm(u)."

_OUTSIDE = {
    **dict.fromkeys(("diff", "derivative", "grad", "gradient", "nabla", "hessian", "jacobian"), DERIVATIVES),
    **dict.fromkeys(("lim", "limit", "limsup", "liminf"), LIMITS),
    **dict.fromkeys(("matrix", "det", "tr", "trace", "transpose", "rank", "eig", "diag", "matmul"), MATRICES),
    **dict.fromkeys(("argmin", "argmax"), OPTIMISERS),
}
_FLAGS = {"functions": "--function", "vectors": "--vector", "random": "--random"}


def outside_language(function: str) -> str:
    """Why there is no such function, if it belongs to a subject that the language leaves out."""
    return _OUTSIDE.get(function.lower(), "")


def takes_numbers(function: str) -> str:
    return f"'{function}' takes numbers, not vectors. The length of a vector is norm(u)."


def declare(keyword: str, name: str) -> str:
    """A declaration as the caller would write it."""
    return for_caller(command=f"{_FLAGS[keyword]} {name}", python=f'{keyword}=["{name}"]')
