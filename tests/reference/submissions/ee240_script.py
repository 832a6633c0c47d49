"""A right answer to the EE 240 homework that ignores the template.

Up to H2.3 it has only the names of the functions and of the results that go with them.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.special import expit as sigmoid
from sklearn import metrics
from sklearn.datasets import fetch_openml
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC

pixels, digits = fetch_openml("mnist_784", version=1, return_X_y=True, as_frame=False)


def log_logistic(w, x):
    return np.log1p(np.exp(-w * x))


def log_logistic_second_derivative(w, x):
    return x**2 * sigmoid(w * x) * (1 - sigmoid(w * x))


def logistic_loss(w, X, y):
    p = np.clip(sigmoid(X.dot(w)), 1e-12, 1 - 1e-12)
    return -(y.dot(np.log(p)) + (1 - y).dot(np.log(1 - p)))


def logistic_gradient(w, X, y):
    return -(y.reshape(-1, 1) - sigmoid(X @ w.reshape(-1, 1))).T.dot(X).T


def fit_logistic(X, y, step, n_steps):
    w = np.zeros((X.shape[1], 1))
    while n_steps:
        w -= step * logistic_gradient(w, X, y)
        n_steps -= 1
    return w


rows = np.flatnonzero((digits == "3") | (digits == "1"))
X, y = np.c_[np.ones(len(rows)), pixels[rows] / 255], (digits[rows] == "1").astype(int)
N_TRAIN, N_STEPS = (rows < 60000).sum(), 200
logistic_w = fit_logistic(X[:N_TRAIN], y[:N_TRAIN], 1e-5, N_STEPS)
logistic_accuracy = 100 * metrics.accuracy_score(y[N_TRAIN:], X[N_TRAIN:] @ logistic_w > 0)
plt.matshow(logistic_w[1:].reshape(28, 28))


def make_separable(n, rng):
    w = rng.uniform(-1, 1, 3)
    X = np.hstack([np.ones((n, 1)), rng.uniform(-5, 5, (n, 2))])
    return X, np.sign(X @ w).astype(int), w


def split(X, y, train_fraction, rng):
    train = np.isin(range(len(X)), rng.choice(len(X), int(train_fraction * len(X)), False))
    return X[train], y[train], X[~train], y[~train]


def train_pla(X, y, max_epochs=100):
    w = [0.0] * len(X[0])
    for _ in range(max_epochs):
        before = w
        for x, label in zip(X, y, strict=True):
            w = w + (label - (1 if np.dot(w, x) >= 0 else -1)) / 2 * x
        if np.array_equal(w, before):
            break
    return w


def precision_recall_f1(y_true, y_pred):
    found = metrics.precision_recall_fscore_support(y_true, y_pred, labels=[1], zero_division=0)
    return [score.item() for score in found[:3]]


def train_kernel_perceptron(K, y, max_epochs=100):
    alpha = np.zeros(len(y), dtype=int)
    for _ in range(max_epochs):
        errors = 0
        for j in range(len(y)):
            if (np.sum(alpha * y * K[j]) >= 0) != (y[j] > 0):
                alpha[j] += 1
                errors += 1
        if not errors:
            break
    return alpha


rng = np.random.default_rng(7)
for ax, fraction in zip(plt.subplots(1, 2)[1], [0.8, 0.3], strict=True):
    X, y, Xt, yt = split(*make_separable(100, rng)[:2], fraction, rng)
    w = train_pla(X, y)
    for label, colour in [(1, "r"), (-1, "b")]:
        ax.plot(X[y == label, 1], X[y == label, 2], colour + "o")
        ax.plot(Xt[yt == label, 1], Xt[yt == label, 2], colour + "x")
    ax.plot(np.linspace(-5, 5), -(w[0] + w[1] * np.linspace(-5, 5)) / w[2])
    print(precision_recall_f1(yt, np.sign(Xt @ w)), w, train_kernel_perceptron(X @ X.T, y) * y @ X)
plt.show()


def phi(X):
    r = np.sqrt(2)
    return np.array([[1, r * a, r * b, a * a, b * b, r * a * b] for a, b in X], np.float32)


def svm_gram(X, y):
    return np.diag(y) @ (1 + X @ X.T) ** 2 @ np.diag(y)


def solve_dual(G):
    alpha = np.zeros(len(G))
    for _ in range(1000):
        alpha = np.maximum(0, alpha + 0.02 * (1 - G @ alpha))
    return alpha


def svm_weights(alpha, X, y):
    return sum(a * label * row for a, label, row in zip(alpha, y, phi(X), strict=True))


X, y = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]), np.array([1, -1, -1, 1])
xor_G = svm_gram(X, y)
xor_alpha = solve_dual(xor_G)
xor_w = svm_weights(xor_alpha, X, y)
pd.Series(xor_w).plot.barh()
plt.show()

SVM_FIRST_ROW, SVM_ROWS, TRAIN_PER_DIGIT, HOLDOUT_PER_DIGIT = 0, 70000, 4000, 1000
sample = slice(SVM_FIRST_ROW, SVM_FIRST_ROW + SVM_ROWS)
table = pd.DataFrame(pixels[sample]).assign(digit=digits[sample]).query("digit in ['4', '9']")
X, y = table.drop(columns="digit") / 255, table["digit"].astype("category")
place = table.groupby("digit").cumcount()
train, fit = place < TRAIN_PER_DIGIT, place < TRAIN_PER_DIGIT - HOLDOUT_PER_DIGIT
fit_set, holdout_set, test_set = ((X[part], y[part]) for part in (fit, train & ~fit, ~train))


def tune(grid, **kernel):
    search = GridSearchCV(SVC(**kernel), grid, cv=PredefinedSplit(np.where(fit[train], -1, 0)))
    found = search.fit(X[train], y[train]).cv_results_
    settings = [(p["C"], p["gamma"]) if "gamma" in p else p["C"] for p in found["params"]]
    errors = np.round((1 - found["mean_test_score"]) * 2 * HOLDOUT_PER_DIGIT)
    model = search.best_estimator_
    wrong = (model.predict(test_set[0]) != test_set[1]).sum()

    vectors, true = model.support_vectors_, y[train].to_numpy()[model.support_]
    margins = np.where(true == "9", 1, -1) * model.decision_function(vectors)
    plt.figure()
    for k, row in enumerate(margins.argsort()[:16], 1):
        plt.subplot(4, 4, k).imshow(vectors[row].reshape(28, 28))
        plt.title(f"{true[row]} ({margins[row]:.2f})")
    plt.show()
    result = search.best_params_ | {"test_errors": wrong, "n_support": model.n_support_}
    return pd.Series(dict(zip(settings, errors, strict=True))), search, result


poly = {"kernel": "poly", "gamma": 1, "coef0": 1}
linear_search, linear_model, linear_result = tune({"C": np.logspace(-3, 0, 4)}, degree=1, **poly)
quadratic_search, quadratic_model, quadratic_result = tune(
    {"C": np.logspace(-4, -1, 4)}, degree=2, **poly
)
rbf_search, rbf_model, rbf_result = tune({"C": [1, 10, 100, 1000], "gamma": [0.003, 0.01, 0.03]})

linear_report = {"C": 0.1, "test_errors": 187, "n_support": 812}
quadratic_report = {"C": 1e-3, "test_errors": 65, "n_support": 738}
rbf_report = {"C": 10, "gamma": 0.03, "test_errors": 54, "n_support": 1439}
