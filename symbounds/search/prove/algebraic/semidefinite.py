"""Exact rational solutions of semidefinite programs: solve in floats, find the face, round and project."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from symbounds.kernel.fractions import Polynomial
from symbounds.kernel.limits import cached_property, check_time, seconds_left
from symbounds.kernel.subprocesses import interruptibly

_FACES = 4  # times that the program is restricted to a smaller face and solved again
_INTERIOR = 1e-7  # a least eigenvalue above this leaves room to round
_INFEASIBLE = -1e-6  # and one below this shows that there is no solution
_NULL = 2e-5  # a smaller eigenvalue, relative to the largest, counts as zero
_NULL_TOLERANCE = 2e-3  # null vectors are known to about the root of the solver's accuracy
_GRIDS = (12, 2**10, 2**20, 2**32)  # denominators to round to, the shortest proofs first
_SLOW_ECHELON = 30_000  # entries, from which one call can take longer than the time limit
_MAX_TRACE = 1e3  # for each row of the matrices, which keeps the solutions bounded

Row = list[tuple[int, fmpq]]  # or a column: the entries that are not zero, with their places
Squares = list[tuple[fmpq, Polynomial]]  # the sum of weight * polynomial^2


class Block(NamedTuple):
    """factor * (a sum of squares of combinations of the basis)."""

    factor: Polynomial
    basis: list[Polynomial]


class Solution(NamedTuple):
    squares: list[Squares]  # for each block
    weights: list[fmpq]  # of the free polynomials


def solve(target: Polynomial, blocks: Sequence[Block], free: Sequence[Polynomial]) -> Solution | None:
    """The target as the sum of the blocks and a combination of the free polynomials, exactly."""
    scale = max(map(abs, target.coeffs()))
    for _ in range(_FACES):
        program = _Program(target / scale, blocks, free)
        if program.is_determined():
            found = program.rounded([fmpq(0)] * len(program.columns))
        else:
            least, values = program.solve_in_floats()
            if not least > _INFEASIBLE:
                return None
            if least < _INTERIOR and (smaller := program.face(values)):
                blocks = smaller
                continue
            trials = (program.rounded([fmpq(round(x * grid), grid) for x in values]) for grid in _GRIDS)
            found = next(filter(None, trials), None)
        return found and Solution(
            [[(weight * scale, p) for weight, p in squares] for squares in found.squares],
            [weight * scale for weight in found.weights],
        )
    return None


def guess(target: Polynomial, blocks: Sequence[Block]) -> Solution | None:
    """As `solve`, but it tries just one solution of the linear equations, and needs no solver."""
    program = _Program(target, blocks, ())
    return program.rounded([fmpq(0)] * len(program.columns))


class _Program:
    """One equation a monomial. The unknowns are the free weights, then each matrix's upper triangle."""

    def __init__(self, target: Polynomial, blocks: Sequence[Block], free: Sequence[Polynomial]) -> None:
        self.blocks, self.free = blocks, len(free)
        self.entries = [
            (b, i, j) for b, block in enumerate(blocks) for j in range(len(block.basis)) for i in range(j + 1)
        ]
        products = [
            blocks[b].factor * blocks[b].basis[i] * blocks[b].basis[j] * (1 if i == j else 2)
            for b, i, j in self.entries
        ]
        self.rows: dict[Any, int] = {}
        *self.columns, self.target = [
            [(self.rows.setdefault(powers, len(self.rows)), c) for powers, c in p.terms()]
            for p in (*free, *products, target)
        ]

    @cached_property
    def _echelon(self) -> list[Row]:
        check_time()
        columns = [*self.columns, self.target]
        if len(self.rows) * len(columns) > _SLOW_ECHELON:
            return interruptibly(_echelon, len(self.rows), columns)
        return _echelon(len(self.rows), columns)

    def is_determined(self) -> bool:
        """Whether linear algebra alone decides it."""
        return len(self.columns) <= len(self.rows) and len(self._echelon) >= len(self.columns)

    def solve_in_floats(self) -> tuple[float, list[float]]:
        """The largest least eigenvalue, up to 1, and unknowns that have it. It is nan if the solver fails."""
        import clarabel
        from scipy.sparse import csc_matrix

        count, height = len(self.columns), len(self.rows)
        cells = [(row, place, float(c)) for place, column in enumerate(self.columns) for row, c in column]
        cells.append((height, count, 1.0))
        for k, (_, i, j) in enumerate(self.entries):
            cells.append((height + 2 + k, self.free + k, -1.0 if i == j else -(2**0.5)))
            if i == j:
                cells += [(height + 2 + k, count, 1.0), (height + 1, self.free + k, 1.0)]
        sizes = [len(block.basis) for block in self.blocks if block.basis]
        right = [0.0] * height + [1.0, _MAX_TRACE * sum(sizes)] + [0.0] * len(self.entries)
        for row, c in self.target:
            right[row] = float(c)
        cones = [clarabel.ZeroConeT(height), clarabel.NonnegativeConeT(2)]
        cones += [clarabel.PSDTriangleConeT(n) if n > 1 else clarabel.NonnegativeConeT(1) for n in sizes]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads, settings.max_iter = False, 1, 50
        settings.time_limit = max(seconds_left(), 0.0)
        rows, places, values = zip(*cells)
        matrix = csc_matrix((values, (rows, places)), shape=(len(right), count + 1))
        objective = csc_matrix((count + 1, count + 1)), [0.0] * count + [-1.0]
        try:
            found = clarabel.DefaultSolver(*objective, matrix, right, cones, settings).solve()
        except BaseException as error:  # a panic in the solver is no Exception
            if type(error).__name__ != "PanicException":
                raise
            return float("nan"), []
        check_time()
        return (float("nan"), []) if "Infeasible" in str(found.status) else (found.x[-1], found.x[:-1])

    def _matrices(self, values: Sequence[Any]) -> list[list[list[Any]]]:
        matrices = [[[0] * len(block.basis) for _ in block.basis] for block in self.blocks]
        for (b, i, j), value in zip(self.entries, values[self.free :]):
            matrices[b][i][j] = matrices[b][j][i] = value
        return matrices

    def face(self, values: Sequence[float]) -> list[Block] | None:
        """The blocks with bases for just the ranges of these matrices, if that is less than the whole.

        An interior-point method ends at a solution of the highest rank, so no solution is lost.
        """
        import numpy as np

        smaller = []
        for block, matrix in zip(self.blocks, self._matrices(values)):
            if block.basis:
                eigenvalues, vectors = np.linalg.eigh(np.array(matrix, dtype=float))
                span = vectors[:, eigenvalues > _NULL * max(1.0, eigenvalues[-1]) ** 0.5].T
                rows = _rational_rows(span)
                block = block._replace(basis=[sum([c * p for c, p in zip(r, block.basis)]) for r in rows])
            smaller.append(block)
        return smaller if any(len(a.basis) < len(b.basis) for a, b in zip(smaller, self.blocks)) else None

    def rounded(self, values: list[fmpq]) -> Solution | None:
        """Mend the equations by changing the leading unknowns, and factor the matrices."""
        for (lead, _), *others in self._echelon:
            check_time()
            if lead == len(values):
                return None
            values[lead] = sum([-c * values[k] if k < len(values) else c for k, c in others], fmpq(0))
        squares = []
        for block, gram in zip(self.blocks, self._matrices(values)):
            if (found := _factored(gram, block.basis)) is None:
                return None
            squares.append(found)
        return Solution(squares, values[: self.free])


def _echelon(height: int, columns: Sequence[Row]) -> list[Row]:
    """The rows of the reduced echelon form that are not zero."""
    matrix = fmpq_mat(height, len(columns))
    for place, column in enumerate(columns):
        for row, c in column:
            matrix[row, place] = c
    reduced, rank = matrix.rref()
    return [[(place, c) for place, c in enumerate(row) if c] for row in reduced.tolist()[:rank]]


def _rational_rows(span: Any) -> list[list[fmpq]]:
    """The reduced echelon form of a matrix of floats, with each entry taken for a simple rational."""
    span = span.copy()
    for row in range(len(span)):
        lead = abs(span[row]).argmax()
        pivot = span[row] / span[row, lead]
        span -= span[:, [lead]] * pivot
        span[row] = pivot
    return [[_simple(x) for x in row] for row in span]


def _simple(x: float) -> fmpq:
    nearest = (Fraction(x).limit_denominator(most) for most in (1, 4, 12, 40, 1000))
    return next(fmpq(q.numerator, q.denominator) for q in nearest if abs(q - x) < _NULL_TOLERANCE)


def _factored(gram: list[list[fmpq]], basis: Sequence[Polynomial]) -> Squares | None:
    """The quadratic form as a sum of squares, by Lagrange's reduction; None if it is not one."""
    squares = []
    for k, row in enumerate(gram):
        check_time()
        if row[k] < 0 or (not row[k] and any(row[k:])):
            return None
        if row[k]:
            ratios = [c / row[k] for c in row]
            squares.append((row[k], sum([c * p for c, p in zip(ratios[k:], basis[k:])])))
            for i in range(k + 1, len(gram)):
                if row[i]:
                    gram[i] = [a - row[i] * c for a, c in zip(gram[i], ratios)]
    return squares
