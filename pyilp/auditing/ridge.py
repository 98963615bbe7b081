"""Kernel ridge regression, whose leave-one-out predictions cost no further fit."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from pyilp.features.aggregates import Floats
from pyilp.features.entities import Indices
from pyilp.features.steps import Matrix

Kernel = Callable[[Indices, Indices], NDArray[np.float32]]
"""The similarity of some examples (rows) to some others."""

EXACT_EXAMPLES, CENTRES = 3_000, 1_000
"""With more examples than the first number, they are compared with so many of them (Nystroem's method)."""

FITTED_EXAMPLES = 20_000
"""Enough for that many centres. The regression has seen no label of any further example."""

_INTERCEPT = 10.0
_FLAT = 1e-4
_BLOCK = 2_000
_COMMON = 0.05
"""A sparse column with more than this share filled is quicker to multiply as a dense one."""
_SINGLE_PRECISION_PENALTY, _SINGLE_PRECISION_SHARE = 0.5, 0.02
"""The rounding of 32-bit floats is lost in a penalty that reaches the first, and this share of the kernel's size."""


def gaussian_kernel(matrix: NDArray[np.float32]) -> Kernel:
    """Of centred rows. Its width is their mean squared distance."""
    squares = np.einsum("ij,ij->i", matrix, matrix)

    def kernel(rows: Indices, columns: Indices) -> NDArray[np.float32]:
        found: NDArray[np.float32] = matrix[rows] @ (2 * matrix[columns].T)
        found -= squares[rows, None]
        found -= squares[columns]
        found /= 2 * squares.mean()
        return np.exp(found, out=found)

    return kernel


class LinearKernel:
    """The products of dense or sparse rows."""

    def __init__(self, matrix: Matrix):
        self._common, self._rare = matrix, None
        if sparse.issparse(matrix):
            common = np.bincount(matrix.indices, minlength=matrix.shape[1]) > _COMMON * matrix.shape[0]
            self._common, self._rare = matrix[:, common], matrix[:, ~common]
        self.matrix = matrix

    def __call__(self, rows: Indices, columns: Indices) -> NDArray[np.float32]:
        found: NDArray[np.float32] = _dense(self._common[rows]) @ _dense(self._common[columns]).T
        if self._rare is not None:
            found += (self._rare[rows] @ self._rare[columns].T).toarray()
        return found

    def with_intercept(self, rows: Indices) -> NDArray[np.float32]:
        return np.hstack([_dense(self.matrix[rows]), np.ones((len(rows), 1), dtype=np.float32)])


def _dense(matrix: Matrix) -> NDArray[np.float32]:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


def tanimoto_kernel(matrix: Matrix) -> Kernel:
    """What two sparse rows share, as a part of what either has."""
    products, squares = LinearKernel(matrix), matrix.multiply(matrix).sum(axis=1)

    def kernel(rows: Indices, columns: Indices) -> NDArray[np.float32]:
        shared = products(rows, columns)
        shared /= np.maximum(squares[rows, None] + squares[columns] - shared, 1e-9)
        return shared

    return kernel


def left_out(
    kernel: Kernel, targets: Floats, penalty: float, rng: np.random.Generator, weights: Floats | None = None
) -> Floats | None:
    """Each row of `targets` as the other rows predict it, or None if the kernel tells no examples apart.

    The kernel is scaled to unit variance, so `penalty` is the ratio of the noise's variance to the signal's.
    A row's weight divides its noise.
    """
    n, weights = len(targets), np.ones(len(targets)) if weights is None else weights
    shuffled = rng.permutation(n)
    centres = np.sort(shuffled[: n if n <= EXACT_EXAMPLES else CENTRES])
    if isinstance(kernel, LinearKernel) and kernel.matrix.shape[1] <= min(CENTRES, n // 2):
        # A few columns serve as features, with no need for centres.
        some = _dense(kernel.matrix[centres])
        variance, size = some.var(axis=0, dtype=float).sum(), np.square(some).sum() / len(some)
        if variance <= _FLAT * size:
            return None
        basis = np.diag(np.r_[np.full(some.shape[1], variance**-0.5), np.sqrt(_INTERCEPT)])
        kind = _precision(penalty, size / variance)
        return _on_features(kernel.with_intercept, basis, targets, penalty, weights, shuffled, kind)

    between = kernel(centres, centres)
    mean, size = between.mean(dtype=float), between.diagonal().mean(dtype=float)
    if size - mean <= _FLAT * size:
        return None

    def scaled(block: NDArray[np.float32]) -> NDArray[np.float32]:
        block /= np.float32(size - mean)
        block += np.float32(_INTERCEPT)
        return block

    if len(centres) == n:
        kind = _precision(penalty / weights.max(), size / (size - mean))
        return _exactly(scaled(between).astype(kind, copy=False), targets, penalty / weights)
    spreads, axes = np.linalg.eigh(scaled(between).astype(float))
    basis = axes[:, spreads > 1e-3] / np.sqrt(spreads[spreads > 1e-3])
    kind = _precision(penalty, size / (size - mean))
    return _on_features(
        lambda rows: scaled(kernel(rows, centres)), basis, targets, penalty, weights, shuffled, kind
    )


def _precision(penalty: float, size: float) -> type[np.floating]:
    """`size` is the mean of the scaled kernel's diagonal, which is large where nearly all examples are alike."""
    return (
        np.float32
        if penalty >= max(_SINGLE_PRECISION_PENALTY, _SINGLE_PRECISION_SHARE * size)
        else np.float64
    )


def _exactly(system: NDArray[np.floating], targets: Floats, penalties: Floats) -> Floats:
    """`system` comes as the kernel's matrix, and is overwritten."""
    system[np.diag_indices(len(system))] += penalties
    root = linalg.cholesky(system.T, overwrite_a=True, check_finite=False)
    root, _ = linalg.get_lapack_funcs("trtri", [root])(root, overwrite_c=True)
    solved = root @ (root.T @ targets.astype(root.dtype))
    return np.asarray(targets - solved / np.einsum("ij,ij->i", root, root)[:, None])


def _on_features(
    columns: Callable[[Indices], NDArray[np.float32]],
    basis: Floats,
    targets: Floats,
    penalty: float,
    weights: Floats,
    shuffled: Indices,
    kind: type[np.floating],
) -> Floats:
    """The features of some examples are their `columns` times `basis`."""
    roots = np.sqrt(weights)[:, None]
    fitted = [
        (rows, columns(rows) @ basis.astype(kind) * roots[rows].astype(kind))
        for rows in _blocks(shuffled[:FITTED_EXAMPLES])
    ]
    scatter, moments = penalty * np.eye(basis.shape[1]), np.zeros((basis.shape[1], targets.shape[1]))
    for rows, features in fitted:
        scatter += features.T @ features
        moments += features.T @ (targets[rows] * roots[rows]).astype(kind)
    inverse, found = np.linalg.inv(scatter), np.empty_like(targets)
    coefficients = inverse @ moments
    for rows, features in fitted:
        leverages = np.einsum("ij,ij->i", features @ inverse.astype(kind), features)[:, None]
        found[rows] = (features @ coefficients.astype(kind) / roots[rows] - leverages * targets[rows]) / (
            1 - leverages
        )
    for rows in _blocks(shuffled[FITTED_EXAMPLES:]):
        found[rows] = columns(rows) @ (basis @ coefficients)
    return found


def _blocks(rows: Indices) -> Iterator[Indices]:
    return (rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK))
