"""Known wrong answers to the lab, each with what to tell the student."""

from typing import Any

import numpy as np
from elm import squared_distances

from nbviva.course.catalogue import Mistake, mistake

# Wrong functions


@mistake("ELM.1", "one_hot")
def classes_counted_from_one(labels: Any, n_classes: int) -> Any:
    """Your 1 stands one column too far left. Labels start at 0, and so do Python's columns."""
    return np.eye(n_classes)[labels - 1]


@mistake("ELM.1", "one_hot")
def n_classes_ignored(labels: Any, n_classes: int) -> Any:
    """You take the width from the largest label. Y needs `n_classes` columns, even empty ones."""
    return np.eye(labels.max() + 1)[labels]


@mistake("ELM.1", "one_hot")
def minus_one_for_other_classes(labels: Any, n_classes: int) -> Any:
    """You mark the other classes with −1. In this lab they get 0."""
    return 2 * np.eye(n_classes)[labels] - 1


@mistake("ELM.1", "linear_kernel")
def kernel_transposed(A: Any, B: Any) -> Any:
    """Your matrix is transposed. It needs a row for each row of A, a column for each row of B."""
    return B @ A.T


@mistake("ELM.1", "fit_elm")
def identity_times_c(K: Any, Y: Any, C: float) -> Any:
    """You multiply the identity by C. The system divides it by C; the two agree only at C = 1."""
    return np.linalg.solve(np.eye(len(K)) * C + K, Y)


@mistake("ELM.1", "fit_elm")
def c_ignored(K: Any, Y: Any, C: float) -> Any:
    """Your W is the one for C = 1, whatever C is passed. Use the argument."""
    return np.linalg.solve(np.eye(len(K)) + K, Y)


@mistake("ELM.1", "fit_elm")
def whole_sum_divided_by_c(K: Any, Y: Any, C: float) -> Any:
    """You divide the whole of I + K by C. Only the identity is divided."""
    return np.linalg.solve((np.eye(len(K)) + K) / C, Y)


@mistake("ELM.1", "fit_elm")
def no_regularisation(K: Any, Y: Any, C: float) -> Any:
    """You solve K W = Y. The term I/C is missing, so nothing keeps the weights small."""
    return np.linalg.pinv(K) @ Y


@mistake("ELM.1", "predict_elm")
def lowest_score_wins(K_test: Any, W: Any) -> Any:
    """You pick the class with the lowest score. The highest wins."""
    return (K_test @ W).argmin(axis=1)


@mistake("ELM.1", "predict_elm")
def labels_counted_from_one(K_test: Any, W: Any) -> Any:
    """Your labels are all 1 too high. Column 0 of the scores is class 0."""
    return (K_test @ W).argmax(axis=1) + 1


@mistake("ELM.1", "success_rate")
def rate_as_fraction(y_true: Any, y_pred: Any) -> Any:
    """Your rate is a fraction between 0 and 1. The lab asks for it in percent."""
    return np.mean(y_true == y_pred)


@mistake("ELM.1", "success_rate")
def rate_as_count(y_true: Any, y_pred: Any) -> Any:
    """You return the number of right labels. That is a percentage only when there are 100."""
    return np.sum(y_true == y_pred)


@mistake("ELM.1", "success_rate")
def error_rate(y_true: Any, y_pred: Any) -> Any:
    """You return the percentage of wrong labels. The success rate counts the right ones."""
    return 100 * np.mean(y_true != y_pred)


@mistake("ELM.2", "polynomial_kernel")
def a_outside_the_power(A: Any, B: Any, a: float, b: int) -> Any:
    """You add a after raising to the power b. It belongs inside the bracket."""
    return (A @ B.T) ** b + a


@mistake("ELM.2", "polynomial_kernel")
def a_left_out(A: Any, B: Any, a: float, b: int) -> Any:
    """Your kernel is (u·v)ᵇ. The constant a is missing."""
    return (A @ B.T) ** b


@mistake("ELM.2", "polynomial_kernel")
def constants_fixed(A: Any, B: Any, a: float, b: int) -> Any:
    """Your kernel always uses a = 1 and b = 3. Use the arguments."""
    return (A @ B.T + 1) ** 3


@mistake("ELM.3", "rbf_kernel")
def two_sigma_squared(A: Any, B: Any, sigma: float) -> Any:
    """You divide by 2σ², as many books do. This lab divides by σ itself."""
    return np.exp(-squared_distances(A, B) / (2 * sigma**2))


@mistake("ELM.3", "rbf_kernel")
def sigma_squared(A: Any, B: Any, sigma: float) -> Any:
    """You divide by σ². This lab divides by σ itself."""
    return np.exp(-squared_distances(A, B) / sigma**2)


@mistake("ELM.3", "rbf_kernel")
def sigma_as_gamma(A: Any, B: Any, sigma: float) -> Any:
    """You multiply by σ, as scikit-learn does by its γ. This lab divides by σ."""
    return np.exp(-squared_distances(A, B) * sigma)


@mistake("ELM.3", "rbf_kernel")
def distance_not_squared(A: Any, B: Any, sigma: float) -> Any:
    """Your exponent has the distance ‖u − v‖. The kernel needs its square."""
    return np.exp(-np.sqrt(np.abs(squared_distances(A, B))) / sigma)


# Wrong experiments and figures

raw_pixels = Mistake(
    "ELM.1",
    "This is the result for pixels from 0 to 255. Divide the training and test pixels by 255.",
    {"train_pixels / 255, test_pixels / 255": "train_pixels, test_pixels"},
)
typed_in_result = Mistake(
    "ELM.1",
    "This result is typed in, which earns nothing. Compute it with your functions.",
    {"success_rate(y_test, linear_predicted)": "76.0"},
)
confusion_transposed = Mistake(
    "ELM.1",
    "Your confusion matrix is transposed: the axis that you call true holds the predicted digits. "
    "Check the order of the true and the predicted labels where you count them.",
    {"(y_true, y_pred), 1)": "(y_pred, y_true), 1)"},
)
true_labels_as_captions = Mistake(
    "ELM.1",
    "Your images carry their true labels in place of the predicted ones, so no error can be seen.",
    {
        "test_images, linear_predicted,": (
            'test_images, map("pred {}, true {}".format, y_test, linear_predicted),'
        )
    },
)
images_transposed = Mistake(
    "ELM.1",
    "Your images are mirrored along the diagonal. The files hold them row by row, so a plain "
    "`reshape` is all that they need.",
    {"reshape(-1, 28, 28)": "reshape(-1, 28, 28).transpose(0, 2, 1)"},
)
table_transposed = Mistake(
    "ELM.3",
    "Your table has a row for each σ. It needs a row for each C, and a column for each σ.",
    {"y_test, Cs, sigmas)": "y_test, Cs, sigmas).T"},
)
labels_of_another_pair = Mistake(
    "ELM.3",
    "`best_predicted` is not what the machine predicts with `best_C` and `best_sigma`. Train once "
    "more with that pair: after a search, the last fit is seldom the best.",
    {"X_train, best_sigma)": "X_train, sigmas[-1])"},
)
letters_divided_by_255 = Mistake(
    "ELM.4",
    "You divide the letters by 255, but their pixels are already 0 or 1. That makes all images "
    "look alike to the kernel, and leaves the machine at chance.",
    {"pixels[train]": "pixels[train] / 255", "pixels[test]": "pixels[test] / 255"},
)
letters_not_shuffled = Mistake(
    "ELM.4",
    "Your test images are one block of the file, which is sorted by letter. So you test on letters "
    "that the machine has hardly seen. Shuffle the rows before you split.",
    {"np.random.default_rng(0).permutation(": "np.arange("},
)
letters_tested_on_training = Mistake(
    "ELM.4",
    "Your test images are among those that you train on, so the rate is too high. Train on the "
    "other 90% alone.",
    {"L_train, L_test =": "train = order\nL_train, L_test ="},
)
letters_reshaped_wrongly = Mistake(
    "ELM.4",
    "You draw the letters as 16 rows of 20 pixels, which scrambles them. They are 20 rows of 16.",
    {"reshape(-1, 20, 16)": "reshape(-1, 16, 20)"},
)
