"""H2.3: XOR, solved by a support vector machine with the kernel (1 + u·v)²."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]


def phi(X: Matrix) -> Matrix:
    """φ(x) = (1, √2 x₁, √2 x₂, x₁², x₂², √2 x₁x₂), one row for each row of X, of shape (n, 2)."""
    x1, x2 = X.T
    root2 = np.sqrt(2)
    return np.column_stack([np.ones(len(X)), root2 * x1, root2 * x2, x1**2, x2**2, root2 * x1 * x2])


def svm_gram(X: Matrix, y: Vector) -> Matrix:
    """G of shape (n, n), with Gᵢⱼ = yᵢ yⱼ φ(xᵢ)·φ(xⱼ), for X of shape (n, 2) and labels ±1."""
    features = phi(X)
    return np.outer(y, y) * (features @ features.T)


def solve_dual(G: Matrix) -> Vector:
    """An α of shape (n,) that maximises −½ αᵀGα + Σ αᵢ, for G of shape (n, n)."""
    # The gradient 1 − Gα vanishes there. Least squares copes with a singular G too.
    return np.linalg.lstsq(G, np.ones(len(G)))[0].astype(float)


def svm_weights(alpha: Vector, X: Matrix, y: Vector) -> Vector:
    """w = Σ αᵢ yᵢ φ(xᵢ), one weight for each feature, for α and y of shape (n,)."""
    return (alpha * y) @ phi(X)
