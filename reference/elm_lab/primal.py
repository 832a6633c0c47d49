"""The network behind the kernel: its output weights β, and what they minimise."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.floating]


def output_weights(H: Matrix, W: Matrix) -> Matrix:
    """β = HᵀW of shape (h, k), for hidden outputs H of shape (n, h) and W fitted to Ω = HHᵀ."""
    return H.T @ W


def elm_objective(beta: Matrix, H: Matrix, Y: Matrix, C: float) -> float:
    """J(β) = ½‖β‖² + (C/2)‖Y − Hβ‖², in Frobenius norms, for Y of shape (n, k).

    J is strictly convex, with gradient β − C Hᵀ(Y − Hβ). As (I/C + HHᵀ) W = Y, the residual
    Y − Hβ at β = HᵀW is W/C. So the gradient vanishes there, and that β is the one minimum.
    """
    return float(np.sum(beta**2) + C * np.sum((Y - H @ beta) ** 2)) / 2
