"""The expected results, computed by scikit-learn and so independent of the handout's solution."""

from sklearn.datasets import load_digits
from sklearn.metrics import confusion_matrix, pairwise_distances_argmin
from sklearn.preprocessing import normalize


def compute(data, parameters):
    pixels, y = load_digits(return_X_y=True)
    X = normalize(pixels)
    centres = [X[:1000][y[:1000] == digit].mean(axis=0) for digit in range(10)]
    counts = confusion_matrix(y[1000:], pairwise_distances_argmin(X[1000:], centres))
    return {"accuracy": float(counts.trace() / counts.sum()), "confusion": counts.tolist()}
