"""Right answers in other styles. None may lose a point."""

from typing import Any

import numpy as np
from logistic import Matrix, Vector, logistic_gradient, sigmoid
from wrong.in_svm import GRAMS, NATIVE
from xor import phi

from nbviva.course.catalogue import Variant, variant

SIGN = "np.where(score >= 0, 1.0, -1.0)"


@variant("log_logistic")
def plain_log_logistic(w: float, x: float) -> Any:
    """It turns to infinity far beyond any input that the handout asks for."""
    return np.log(1 + np.exp(-w * x))


@variant("log_logistic_second_derivative")
def plain_second_derivative(w: float, x: float) -> Any:
    """The formula as the proof leaves it, with `math`."""
    import math

    return x * x * math.exp(w * x) / (1 + math.exp(w * x)) ** 2


@variant("sigmoid")
def plain_sigmoid(z: Vector) -> Any:
    """It warns of overflow for large |z|, and is right all the same."""
    return 1 / (1 + np.exp(-z))


@variant("logistic_loss")
def clipped_loss(w: Vector, X: Matrix, y: Vector) -> Any:
    """The handout's formula, with a small constant that keeps log from 0."""
    p = sigmoid(X @ w)
    return -np.sum(y * np.log(p + 1e-9) + (1 - y) * np.log(1 - p + 1e-9))


@variant("logistic_gradient")
def gradient_by_loop(w: Vector, X: Matrix, y: Vector) -> Any:
    """One sample at a time."""
    return -sum((label - sigmoid(x @ w)) * x for x, label in zip(X, y, strict=True))


def fit_as_column(X: Matrix, y: Vector, step: float, n_steps: int) -> Any:
    w = np.zeros((X.shape[1], 1))
    for _ in range(n_steps):
        w -= step * logistic_gradient(w[:, 0], X, y)[:, None]
    return w


column_weights = Variant(
    "Weights of shape (d, 1).",
    {"fit_logistic": fit_as_column, "(logistic_w, *": "(logistic_w[:, 0], *"},
)
zero_against_one = Variant("The course's other pair.", {"DIGITS = (3, 1)": "DIGITS = (0, 1)"})
another_pair = Variant("A pair of the student's choice.", {"DIGITS = (3, 1)": "DIGITS = [7, 2]"})
single_precision = Variant(
    "The images as float32, and the accuracy rounded.",
    {
        "axis=1) / 255": "axis=1) / np.float32(255)",
        "images[rows] / 255": "images[rows] / np.float32(255)",
        "float(100 * np.mean((X @ w >= 0) == y))": "round(100 * np.mean((X @ w >= 0) == y), 2)",
    },
)
steps_typed = Variant("200 in place of `N_STEPS`.", {"STEP, N_STEPS)": "1e-5, 200)"})
compared_with_scikit_learn = Variant(
    "A ready-made perceptron runs, but only to compare with.",
    {
        "plot_boundary(set_a, w_a)": "from sklearn.linear_model import Perceptron\n\n"
        "print(Perceptron(fit_intercept=False).fit(*set_a[:2]).coef_, w_a)\n"
        "plot_boundary(set_a, w_a)"
    },
)
names_rebound = Variant(
    "A later section uses the names of an earlier one for other things.",
    {"xor_G = svm_gram": "w_a = w_b = set_a = set_b = None\nxor_G = svm_gram"},
)

zero_is_negative = Variant("sign(0) = −1 in both.", {SIGN: "np.where(score > 0, 1.0, -1.0)"})
zero_is_an_error = Variant(
    "The textbooks' test y w·x ≤ 0, and `np.sign` in the dual, which is the same.",
    {
        "if sign(w @ x) != label:": "if label * (w @ x) <= 0:",
        "if sign((alpha * y)": "if np.sign((alpha * y)",
    },
)
zero_is_half_an_error = Variant(
    "`np.sign` in both, and a dual that takes the same half step.",
    {
        SIGN: "np.sign(score)",
        "w += label * x  # on an error, ½ (y − h) is y": "w += (label - sign(w @ x)) / 2 * x",
        "alpha[j] += 1": "alpha[j] += abs(label - sign((alpha * y) @ K[:, j])) / 2",
    },
)


@variant("split")
def split_in_place(X: Matrix, y: Vector, train_fraction: float, rng: Any) -> Any:
    """It shuffles its arguments, and returns views of them."""
    order, n = rng.permutation(len(y)), int(len(y) * train_fraction)
    X[:], y[:] = X[order], y[order]
    return X[:n], y[:n], X[n:], y[n:]


@variant("make_separable")
def points_in_a_square(n: int, rng: np.random.Generator) -> Any:
    """Uniform points, integer labels, and a line through their centre."""
    X, normal = np.c_[np.ones(n), rng.uniform(0, 10, (n, 2))], rng.normal(size=2)
    w = np.append(-normal @ X[:, 1:].mean(axis=0), normal)
    return X, np.where(X @ w >= 0, 1, -1), w


@variant("split")
def split_by_scikit_learn(X: Matrix, y: Vector, train_fraction: float, rng: Any) -> Any:
    """A splitter is no solver."""
    from sklearn.model_selection import train_test_split

    seed = rng.integers(2**31)
    A, B, a, b = train_test_split(X, y, train_size=train_fraction, random_state=seed)
    return A, a, B, b


@variant("precision_recall_f1")
def scores_by_loop(y_true: Vector, y_pred: Vector) -> Any:
    """Counted in lists, and returned as one."""
    pairs = list(zip(y_true, y_pred, strict=True))
    tp, fp, fn = pairs.count((1, 1)), pairs.count((-1, 1)), pairs.count((1, -1))
    return [tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn)] if tp else [0, 0, 0]


BOUNDARY = 'ax.plot(x1, -(w[0] + w[1] * x1) / w[2], "k", label="boundary")'

boundary_as_contour = Variant(
    "The boundary as the contour of the predicted class.",
    {
        BOUNDARY: "a, b = np.meshgrid(*[np.linspace(-3.5, 3.5, 100)] * 2)\n"
        "    ax.contour(a, b, sign(w[0] + w[1] * a + w[2] * b), [0])"
    },
)
boundary_as_regions = Variant(
    "The two predicted classes as shaded regions, and no line.",
    {
        BOUNDARY: "a, b = np.meshgrid(*[np.linspace(-3.5, 3.5, 100)] * 2)\n"
        "    ax.contourf(a, b, sign(w[0] + w[1] * a + w[2] * b), alpha=0.2)"
    },
)
test_points_marked_on_top = Variant(
    "All points coloured by class, and another marker over the test points.",
    {"*X_train[:, 1:].T, c=y_train": "*np.r_[X_train, X_test][:, 1:].T, c=np.r_[y_train, y_test]"},
)
own_names_for_results = Variant(
    "The sets and the weights under other names.",
    {"set_a": "first", "set_b": "second", "w_a": "w1", "w_b": "w2", "scores_a": "first_scores"}
    | {"from nbviva import check": "check = print"},
)
markers_by_plot = Variant(
    "`plot` for the points, `axline` for the boundary, and no `plt.show()`.",
    {
        'ax.scatter(*X_train[:, 1:].T, c=y_train, cmap="coolwarm", marker="o",': (
            'ax.plot(*X_train[:, 1:].T, "go",'
        ),
        'ax.scatter(*X_test[:, 1:].T, c=y_test, cmap="coolwarm", marker="x",': (
            'ax.plot(*X_test[:, 1:].T, "k^",'
        ),
        BOUNDARY: "ax.axline((0, -w[0] / w[2]), slope=-w[1] / w[2])",
        'left")\n    plt.show()': 'left")',
    },
)

homogeneous_kernel = Variant(
    "The kernel (u·v)², whose G is singular, and a maximiser other than the symmetric one.",
    {
        "np.ones(len(X)), root2 * x1, root2 * x2, x1**2": "x1**2",
        '"1", "√2 x₁", "√2 x₂", ': "",
        "xor_alpha = solve_dual(xor_G)": "xor_alpha = solve_dual(xor_G) * [2, 2, 0, 0]",
    },
)


@variant("phi")
def features_reordered(X: Matrix) -> Any:
    """Another order of the features, a point at a time."""
    r = 2**0.5
    return np.array([[a * a, r * a * b, b * b, r * a, r * b, 1] for a, b in X])


features_in_single_precision = Variant(
    "float32.", {"root2 = np.sqrt(2)": "root2 = np.float32(2**0.5)"}
)


@variant("svm_gram")
def gram_by_loop(X: Matrix, y: Vector) -> Any:
    """A double loop."""
    F, n = phi(X), len(y)
    return np.array([[y[i] * y[j] * F[i] @ F[j] for j in range(n)] for i in range(n)])


@variant("solve_dual")
def dual_with_constraints(G: Matrix) -> Any:
    """A numerical optimiser, which imposes the constraints of H2.3c."""
    from scipy.optimize import minimize

    balanced = {"type": "eq", "fun": lambda a: a @ [1, -1, -1, 1]}
    bounds = [(0, None)] * 4
    return minimize(
        lambda a: a @ G @ a / 2 - a.sum(), np.zeros(4), bounds=bounds, constraints=balanced
    ).x


weights_as_stems = Variant("Stems.", {"plt.bar(features, xor_w)": "plt.stem(xor_w)"})

native_search = Variant("`SVC` computes the kernel in every fit.", {GRAMS: NATIVE})
linear_kernel_by_name = Variant(
    "For p = 1 the kernel's + 1 changes nothing, since Σ αᵢyᵢ = 0.",
    {'"gamma": 1, "coef0": 1}': '"gamma": 1, "coef0": 1} if p > 1 else {"kernel": "linear"}'},
)
precomputed_final_model = Variant(
    "The final Gaussian model takes a kernel matrix too.",
    {
        "rbf_model = SVC(C=best_C, **gaussian(best_gamma)).fit(*train_set)": (
            "def on_train(X, y):\n"
            "    return gram(X, train_set[0], **gaussian(best_gamma)), y\n\n\n"
            'rbf_model = SVC(C=best_C, kernel="precomputed").fit(*on_train(*train_set))'
        ),
        "evaluate(rbf_model, test_set)": "evaluate(rbf_model, on_train(*test_set))",
        "model.decision_function(X)": (
            'model.decision_function(on_train(X, y)[0] if model.kernel == "precomputed" else X)'
        ),
    },
)
no_retraining = Variant(
    "The final models are fitted on `fit_set` alone.",
    {
        "train_set = join(fit_set, holdout_set)": "train_set = fit_set",
        '187, "n_support": 812': '179, "n_support": 643',
        '65, "n_support": 738': '78, "n_support": 639',
        '54, "n_support": 1439': '55, "n_support": 1248',
    },
)
ties_to_the_larger = Variant(
    "Of the settings that tie, the one with the largest C; and the ties on the margin reversed.",
    {
        "min(sorted(rbf_search),": "min(sorted(rbf_search, reverse=True),",
        '{"C": 10, "gamma"': '{"C": 1000, "gamma"',
        "np.argsort(y * model.decision_function(X))": (
            "np.argsort(-(y * model.decision_function(X)).round(2), kind='stable')[::-1]"
        ),
    },
)
own_grid = Variant(
    "Powers of 3 for the quadratic kernel, whose reported C the goldens lack.",
    {
        "tune_polynomial(2, C_grid)": "tune_polynomial(2, 3.0 ** np.arange(-8, 1, 2))",
        '{"C": 0.001, "test_errors": 65, "n_support": 738}': (
            '{"C": 0.00137, "test_errors": 66, "n_support": 719}'
        ),
    },
)
digits_as_labels = Variant(
    "The rows of each set shuffled, the digits as labels, and error rates in place of counts.",
    {
        "np.concatenate(pair) for": "np.random.permutation(np.concatenate(pair)) for",
        "np.where(labels[rows] == 9, 1.0, -1.0)": "labels[rows]",
        "int(np.sum(model.predict(K_holdout)": "(np.mean(model.predict(K_holdout)",
        "np.argsort(y * model": "np.argsort(np.where(y == 9, 1, -1) * model",
        '"9" if label > 0 else "4"': 'f"label: {label}"',
    },
)
labels_as_strings = Variant(
    "Labels as `fetch_openml` gives them.",
    {
        "np.where(labels[rows] == 9, 1.0, -1.0)": "labels[rows].astype(str).astype(object)",
        "np.argsort(y * model": 'np.argsort(np.where(y == "9", 1, -1) * model',
        '"9" if label > 0 else "4"': 'f"predicted 9, true {label}"',
    },
)
random_holdout = Variant(
    "A fifth of the training set, drawn at random once.",
    {
        "train_set = join(fit_set, holdout_set)": (
            "from sklearn.model_selection import train_test_split\n\n"
            "train_set = join(fit_set, holdout_set)\n"
            "A, B, a, b = train_test_split(*train_set, test_size=0.2, random_state=1)\n"
            "fit_set, holdout_set = (A, a), (B, b)"
        )
    },
)
search_by_scikit_learn = Variant(
    "`GridSearchCV` with a `PredefinedSplit`, and its accuracies as the table.",
    {
        GRAMS: """from sklearn.model_selection import GridSearchCV, PredefinedSplit

    folds = PredefinedSplit([-1] * len(y) + [0] * len(y_holdout))
    found = GridSearchCV(SVC(**kernel), {"C": grid}, cv=folds, n_jobs=-1).fit(*join(fit, holdout))
    return dict(zip(grid, found.cv_results_["mean_test_score"]))""",
        "min(search,": "max(search,",
        "min(sorted(rbf_search),": "max(sorted(rbf_search),",
    },
)
figure_drawn_early = Variant(
    "A search draws its own figure, beside a picture of its table.",
    {
        'show_hardest(linear_model, "linear")': "",
        'print("p = 1",': """X, y = (part[linear_model.support_] for part in train_set)
plt.matshow([list(linear_search.values())])
_, axes = plt.subplots(4, 4)
for ax, row in zip(axes.flat, np.argsort(y * linear_model.decision_function(X))):
    ax.imshow(X[row].reshape(28, 28))
    ax.set_title(f"#{row} y = {y[row]:+.0f}")
print("p = 1",""",
    },
)
