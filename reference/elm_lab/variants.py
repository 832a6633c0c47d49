"""Right answers to the lab in other styles, which must lose nothing."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from elm import fit_elm, predict_elm, rbf_kernel, success_rate

from nbviva.course.catalogue import Variant, variant

# Functions


@variant("one_hot")
def one_hot_as_lists(labels: Any, n_classes: int) -> Any:
    """Nested lists of integers."""
    return [[int(label == k) for k in range(n_classes)] for label in labels]


@variant("fit_elm")
def fit_by_inverse(K: Any, Y: Any, C: float) -> Any:
    """An explicit inverse."""
    return np.linalg.inv(np.identity(K.shape[0]) / C + K).dot(Y)


@variant("fit_elm")
def fit_by_cholesky(K: Any, Y: Any, C: float) -> Any:
    """A Cholesky factorisation of the system multiplied by C."""
    from scipy.linalg import cho_factor, cho_solve

    return cho_solve(cho_factor(np.eye(len(K)) + C * K), C * Y)


@variant("predict_elm")
def predictions_as_list(K_test: Any, W: Any) -> Any:
    """A list, made one test image at a time."""
    return [int(np.argmax(row @ W)) for row in K_test]


@variant("success_rate")
def rate_rounded(y_true: Any, y_pred: Any) -> Any:
    """Counted in a loop, and rounded to two decimals."""
    return round(
        100 * sum(int(a == b) for a, b in zip(y_true, y_pred, strict=True)) / len(y_true), 2
    )


@variant("rbf_kernel")
def rbf_by_cdist(A: Any, B: Any, sigma: float) -> Any:
    """Distances from scipy."""
    from scipy.spatial.distance import cdist

    return np.exp(-cdist(A, B, "sqeuclidean") / sigma)


@variant("rbf_kernel")
def rbf_by_rows(A: Any, B: Any, sigma: float) -> Any:
    """One loop, over the rows of A."""
    norms = np.sum(B * B, axis=1)
    return np.array([np.exp(-(u @ u + norms - 2 * (B @ u)) / sigma) for u in A])


def looped_rbf(A: Any, B: Any, sigma: float) -> Any:
    K = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            K[i, j] = np.exp(-(np.linalg.norm(A[i] - B[j]) ** 2) / sigma)
    return K


def search(X: Any, Y: Any, X_test: Any, y: Any, Cs: Sequence[int], sigmas: Sequence[int]) -> Any:
    kernels = [(rbf_kernel(X, X, sigma), rbf_kernel(X_test, X, sigma)) for sigma in sigmas]
    return [
        [success_rate(y, predict_elm(K_test, fit_elm(K, Y, C))) for K, K_test in kernels]
        for C in Cs
    ]


table_as_lists = Variant("Nested lists, filled by calls of `rbf_kernel`.", {"rbf_search": search})
double_loop_rbf = Variant(
    "The lab's own double loop, called once for each σ.",
    {"rbf_kernel": looped_rbf, "rbf_search": search},
)


# Experiments and figures


def subplots(images: Any, captions: Any, wrong: Any, title: str) -> None:
    plt.figure(figsize=(10, 10))
    for k, image in enumerate(images):
        plt.subplot(11, 10, k + 1)
        plt.imshow(image.max() - image, cmap="gray")
        plt.title(f"#{k} pred: {captions[k]}")
        plt.axis("off")


def mosaic(images: Any, captions: Any, wrong: Any, title: str) -> None:
    padded = np.pad(images, ((0, 110 - len(images)), (1, 1), (1, 1)))
    plt.matshow(np.vstack([np.hstack(list(row)) for row in np.split(padded, 11)]))
    for k, caption in enumerate(captions):
        plt.text(k % 10 * padded.shape[2], k // 10 * padded.shape[1], str(caption))


def confusion_display(y_true: Any, y_pred: Any, title: str) -> None:
    from sklearn.metrics import ConfusionMatrixDisplay

    ConfusionMatrixDisplay.from_predictions(y_true, y_pred, normalize="true")


grid_of_subplots = Variant("Subplots in negative, and no `plt.show()`.", {"show_images": subplots})
captions_with_both_labels = Variant(
    "Each caption has the true label too.",
    {
        "test_images, linear_predicted,": (
            'test_images, map("T:{} P:{}".format, y_test, linear_predicted),'
        )
    },
)
grid_as_mosaic = Variant("One large image, with gaps.", {"show_images": mosaic})
confusion_by_sklearn = Variant(
    "scikit-learn's plot of shares.", {"show_confusion": confusion_display}
)
confusion_by_columns = Variant(
    "A mesh with the true digits across, and axes that say so.",
    {
        "ax.imshow(counts,": "ax.pcolormesh(counts.T,",
        'xlabel="predicted digit", ylabel="true digit"': 'xlabel="Actual", ylabel="Prediction"',
    },
)
table_as_frame = Variant(
    "A pandas table, and the best pair read off it by eye.",
    {
        "print(rbf_table)": "import pandas as pd\nrbf_table = pd.DataFrame(rbf_table, Cs, sigmas)",
        "Cs[row], sigmas[column]": "100, 100",
        "best_predicted": "labels",
    },
)
split_by_sklearn = Variant(
    "A stratified split with no seed.",
    {
        "train, test = np.split(order, [int(0.9 * len(order))])": (
            "from sklearn.model_selection import train_test_split\n"
            "train, test = train_test_split(np.sort(order), test_size=0.1, stratify=letter_labels)"
        )
    },
)
split_seen_in_figure_only = Variant(
    "Another seed, and no variable that holds the split.",
    {
        "default_rng(0).permutation": "default_rng(2024).permutation",
        'wrong, "Letters")': 'wrong, "Letters")\ndel order, train, test, L_train, L_test',
    },
)
single_precision = Variant(
    "All images as float32.",
    {
        "train_pixels / 255, test_pixels / 255": (
            "np.float32(train_pixels) / 255, np.float32(test_pixels) / 255"
        ),
        "np.eye(len(K)) / C": "np.eye(len(K), dtype=K.dtype) / C",
        "np.eye(n_classes)": "np.eye(n_classes, dtype=np.float32)",
        "order = np": "letter_pixels = np.float32(letter_pixels)\norder = np",
    },
)
labels_only_printed = Variant(
    "The best pair's labels are printed, and kept in no variable.",
    {
        "best_predicted": "labels",
        "print(labels)": "print(labels)\ndel labels",
    },
)
