# %% [markdown]
# # EE 240, homework 2
#
# **Logistic regression, the perceptron, XOR and support vector machines.** 200 points.
#
# After homework 2 of EE 240, Pattern Recognition and Machine Learning, UC Riverside, spring 2023.
#
# - Work on your own, and hand in this one notebook through Canvas. Each late day costs 25%.
# - It must run from top to bottom without an error on Python 3.11. Restart the kernel and run
#   all cells before you hand it in: it is run afresh, and saved outputs do not count.
# - Keep the names and the order of the arguments. Add any cells and helpers that you like.
# - Your functions are tried on other inputs too, so they must work from their arguments alone.
#   A vector has shape `(n,)`, and a data matrix has one row for each sample.
# - Names in `CAPITALS` are settings. Use the names and not their values: grading changes some of
#   them. Compute each result, unless a task asks you to type it in.
# - The `check` cell under a task runs its public checks. Grading adds hidden ones, and a person
#   reads the written answers.
#
# The next cell loads MNIST (LeCun, Cortes and Burges; CC BY-SA 3.0): 70,000 handwritten digits,
# each a row of 28 × 28 = 784 pixels from 0 to 255. Pick the rows that you need before you turn
# them into floats.

# %%
import matplotlib.pyplot as plt
import numpy as np

from nbviva import check

Vector = Matrix = Bytes = np.ndarray  # for the type hints

with np.load("data/mnist.npz") as mnist:
    images, labels = mnist["X"], mnist["y"]

# %% [markdown]
# ## H2.1 Logistic regression (50 points)
#
# ### H2.1a The logistic loss is convex (10 points)
#
# For a fixed number $x$, let
#
# $$f(w) = \log\left(1 + e^{-wx}\right),$$
#
# with the natural logarithm. Prove that $f$ is convex in $w$ for every $x$. Then code $f$ and the
# second derivative $f''$ that your proof finds.

# %% [markdown] tags=["answer"]
# Write $\sigma(z) = 1/(1 + e^{-z})$, so that $\sigma' = \sigma(1 - \sigma)$. By the chain rule,
#
# $$f'(w) = \frac{-x e^{-wx}}{1 + e^{-wx}} = -x\,(1 - \sigma(wx)), \qquad
# f''(w) = x^2\,\sigma(wx)\,(1 - \sigma(wx)).$$
#
# Since $x^2 \ge 0$ and $0 < \sigma < 1$, we have $f''(w) \ge 0$ for all $w$, and a twice
# differentiable function with $f'' \ge 0$ is convex. The inequality is strict only for $x \ne 0$:
# at $x = 0$, $f$ is the constant $\log 2$, which is convex too.

# %%
from logistic import log_logistic, log_logistic_second_derivative

# %%
check("H2.1a")

# %% [markdown]
# ### H2.1b Logistic regression by gradient descent (40 points)
#
# For labels $y_i \in \{0, 1\}$, logistic regression takes $\sigma(w^T x)$, with
# $\sigma(z) = 1/(1 + e^{-z})$, as the probability of class 1. It minimises the negative
# log-likelihood, **summed** over the samples:
#
# $$J(w) = -\sum_i \left[y_i \log \sigma(w^T x_i) + (1 - y_i) \log(1 - \sigma(w^T x_i))\right],
# \qquad \nabla J(w) = -\sum_i \left(y_i - \sigma(w^T x_i)\right) x_i.$$
#
# Code these, and gradient descent with a fixed step: start at $w = 0$ and make exactly `n_steps`
# updates $w \leftarrow w - \text{step} \cdot \nabla J(w)$, each from all the samples. The functions
# take `X` as it is and add no column to it.
#
# Your functions may not call a ready-made solver, such as those of scikit-learn or
# `scipy.optimize`. You are welcome to compare your answer with one, outside these functions.

# %%
from logistic import sigmoid, logistic_loss, logistic_gradient, fit_logistic

# %% [markdown]
# Now tell two digits apart. `DIGITS[0]` is class 0 and `DIGITS[1]` is class 1. Any other
# pair, such as `(0, 1)`, is accepted too.
#
# 1. Train on the images of these digits among the first 60,000 rows of `images`, and test on those
#    among the last 10,000.
# 2. Divide the pixels by 255, then put a 1 in front of each row, so that there are 785 weights.
# 3. Set `logistic_w` to the weights after `N_STEPS` steps of size `STEP`.
# 4. Predict class 1 where $\sigma(w^T x) \ge 1/2$. Set `logistic_accuracy` to the accuracy on the
#    test images, **in percent**.
#
# A high accuracy proves little here, as a single step scores over 95%. See that $J$ falls.

# %%
DIGITS = (3, 1)
STEP = 1e-5
N_STEPS = 200

# %%
# BEGIN SOLUTION: set logistic_w and logistic_accuracy
from logistic import two_digits, percent_right

train_digits = two_digits(images[:60_000], labels[:60_000], DIGITS)
test_digits = two_digits(images[60_000:], labels[60_000:], DIGITS)

logistic_w = fit_logistic(*train_digits, STEP, N_STEPS)
logistic_accuracy = percent_right(logistic_w, *test_digits)
print(f"J = {logistic_loss(logistic_w, *train_digits):.4f}, accuracy {logistic_accuracy:.2f}%")
# END SOLUTION

# %%
check("H2.1b")

# %% [markdown]
# ## H2.2 The perceptron (50 points)
#
# A point is a row $x = (1, x_1, x_2)$, its label is $y = \pm 1$, and weights $w$ predict
# $h(x) = \operatorname{sign}(w^T x)$. Throughout, **sign(0) = +1**. `np.sign(0)` is 0, so use the
# `sign` below. As before, your functions may not call a ready-made perceptron or other solver.

# %% tags=["given"]
from perceptron import sign

MAX_EPOCHS = 1000

# %% [markdown]
# ### H2.2a Two separable sets (10 points)
#
# Write `make_separable`, which draws random points and a random $w$ and labels the points with
# that $w$, and `split`, which divides a set at random into training and test rows. Draw every
# random number from the generator `rng`, so that a run can be repeated.
#
# Make **two different** sets of 100 points. Split the first into 80 training and 20 test points,
# and the second into 30 and 70. Keep what `split` returns, the tuple
# `(X_train, y_train, X_test, y_test)`, as `set_a` and `set_b`. If the line of your $w$ misses the
# points, a set has only one class and there is nothing to learn: draw it again.

# %%
from perceptron import make_separable, split

# %%
rng = np.random.default_rng(44)

# BEGIN SOLUTION: set set_a and set_b
X_a, y_a, target_a = make_separable(100, rng)
X_b, y_b, target_b = make_separable(100, rng)
set_a = split(X_a, y_a, 0.8, rng)
set_b = split(X_b, y_b, 0.3, rng)
# END SOLUTION

# %%
check("H2.2a")

# %% [markdown]
# ### H2.2b The perceptron (10 points)
#
# Start at $w = 0$. Visit the rows in order, and at each one update
#
# $$w \leftarrow w + \tfrac12 \left(y_i - h(x_i)\right) x_i,$$
#
# which changes $w$ only if the row is misclassified. One pass over the rows is an *epoch*. Stop
# after an epoch with no error, or after `max_epochs` epochs, and return the last $w$.

# %%
from perceptron import train_pla

# %%
check("H2.2b")

# %% [markdown]
# ### H2.2c The learnt boundaries (10 points)
#
# Train on the training rows of each set, for at most `MAX_EPOCHS` epochs, and call the weights
# `w_a` and `w_b`. Draw one plot for each set, with $x_1$ across and $x_2$ up. Show the training
# points, the test points with another marker, and the line $w^T x = 0$ that the perceptron learnt.

# %%
# BEGIN SOLUTION: set w_a and w_b, and draw the two plots
w_a = train_pla(set_a[0], set_a[1], MAX_EPOCHS)
w_b = train_pla(set_b[0], set_b[1], MAX_EPOCHS)


def plot_boundary(parts, w):
    X_train, y_train, X_test, y_test = parts
    _, ax = plt.subplots(figsize=(6, 4.5))
    ax.scatter(*X_train[:, 1:].T, c=y_train, cmap="coolwarm", marker="o", label="training")
    ax.scatter(*X_test[:, 1:].T, c=y_test, cmap="coolwarm", marker="x", label="test")
    x1 = np.array([-3.5, 3.5])
    ax.plot(x1, -(w[0] + w[1] * x1) / w[2], "k", label="boundary")
    ax.set(xlim=x1, ylim=x1, xlabel="x₁", ylabel="x₂")
    ax.set_title(f"{len(y_train)} training and {len(y_test)} test points; red is +1")
    ax.legend(loc="upper left")
    plt.show()


plot_boundary(set_a, w_a)
plot_boundary(set_b, w_b)
# END SOLUTION

# %%
check("H2.2c")

# %% [markdown]
# ### H2.2d Precision, recall and f1 (10 points)
#
# With $+1$ as the positive class, count the true positives $TP$, the false positives $FP$ and the
# false negatives $FN$. Then
#
# $$\text{precision} = \frac{TP}{TP + FP}, \qquad \text{recall} = \frac{TP}{TP + FN}, \qquad
# f_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}}.$$
#
# Each lies between 0 and 1, and a ratio $0/0$ counts as 0. Write the function, and set `scores_a`
# and `scores_b` to the three scores, in this order, of `w_a` and `w_b` on their **test** rows.

# %%
from perceptron import precision_recall_f1

# %%
# BEGIN SOLUTION: set scores_a and scores_b
scores_a = precision_recall_f1(set_a[3], sign(set_a[2] @ w_a))
scores_b = precision_recall_f1(set_b[3], sign(set_b[2] @ w_b))
print("precision, recall, f1:", np.round(scores_a, 3), "and", np.round(scores_b, 3))
# END SOLUTION

# %%
check("H2.2d")

# %% [markdown]
# ### H2.2e The dual perceptron (10 points)
#
# The perceptron only ever adds $y_i x_i$ to $w$. So $w = \sum_i \alpha_i y_i x_i$, where $\alpha_i$
# counts the errors made on row $i$, and predicting needs only inner products, which any kernel
# matrix $K_{ij} = k(x_i, x_j)$ can replace:
#
# $$h(x_j) = \operatorname{sign}\left(\sum_i \alpha_i y_i K_{ij}\right).$$
#
# Start at $\alpha = 0$, visit the rows in order, and add 1 to $\alpha_j$ whenever
# $h(x_j) \ne y_j$. Stop as in H2.2b. Then show on both training sets that, for $K = XX^T$, the sum
# $\sum_i \alpha_i y_i x_i$ is the $w$ of `train_pla`. If they differ, look at how each treats a
# score of exactly 0.

# %%
from perceptron import train_kernel_perceptron

# %%
# BEGIN SOLUTION: compare the two perceptrons
for X, y in (set_a[:2], set_b[:2]):
    alpha = train_kernel_perceptron(X @ X.T, y, MAX_EPOCHS)
    print("dual:", (alpha * y) @ X, " primal:", train_pla(X, y, MAX_EPOCHS))
# END SOLUTION

# %%
check("H2.2e")

# %% [markdown]
# ## H2.3 XOR (40 points)
#
# No line separates these four points by their labels. A support vector machine with the kernel
# $k(u, v) = (1 + u^T v)^2$ does, and it is small enough to solve exactly.

# %%
xor_X = np.array([[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]])
xor_y = np.array([1.0, -1.0, -1.0, 1.0])

# %% [markdown]
# ### H2.3a A feature map for XOR (10 points)
#
# The kernel is an inner product of features, $k(u, v) = \varphi(u)^T \varphi(v)$, with
#
# $$\varphi(x) = \left(1,\ \sqrt2\,x_1,\ \sqrt2\,x_2,\ x_1^2,\ x_2^2,\ \sqrt2\,x_1 x_2\right).$$
#
# Code $\varphi$ for any points of the plane, print the images of the four points, and show in
# writing that a hyperplane separates them.
#
# The features may come in any order. You may also do all of H2.3 with the kernel $(u^T v)^2$ and
# $\varphi(x) = (x_1^2, x_2^2, \sqrt2\,x_1 x_2)$. Then $G$ below is singular and $\alpha$ is not
# unique; any maximiser with no negative entry will do.

# %%
from xor import phi

# %%
# BEGIN SOLUTION: print the images
print(phi(xor_X).round(3))
# END SOLUTION

# %% [markdown] tags=["answer"]
# The last feature, $\sqrt2\,x_1 x_2$, is $+\sqrt2$ at $(-1, -1)$ and $(1, 1)$, whose label is $+1$,
# and $-\sqrt2$ at the other two points, whose label is $-1$. So $v = (0, 0, 0, 0, 0, 1)$ gives
# $y_i\, v^T \varphi(x_i) = \sqrt2 > 0$ for all four: the hyperplane $v^T \varphi = 0$ separates the
# images.

# %%
check("H2.3a")

# %% [markdown]
# ### H2.3b The dual problem (10 points)
#
# With $G_{ij} = y_i y_j\, \varphi(x_i)^T \varphi(x_j)$, the machine's dual objective is
#
# $$L(\alpha) = -\tfrac12\, \alpha^T G \alpha + \sum_i \alpha_i.$$
#
# Write `svm_gram`, and `solve_dual`, which maximises $L$. Leave the constraints aside until H2.3c:
# $L$ is concave, so ask where its gradient vanishes. `np.linalg` and `scipy` are allowed. Both
# functions are tried on other inputs of this size. Call them to set `xor_G` and `xor_alpha`.

# %%
from xor import svm_gram, solve_dual

# %%
# BEGIN SOLUTION: set xor_G and xor_alpha
xor_G = svm_gram(xor_X, xor_y)
xor_alpha = solve_dual(xor_G)
print(xor_G.round(3), xor_alpha, sep="\n")
# END SOLUTION

# %%
check("H2.3b")

# %% [markdown]
# ### H2.3c The constraints (10 points)
#
# The dual of a support vector machine also demands $\alpha_i \ge 0$ for every $i$, and
# $\sum_i \alpha_i y_i = 0$. Show that `xor_alpha` meets both, and say why it therefore solves the
# constrained problem too.

# %%
# BEGIN SOLUTION: print the smallest α and Σ αᵢyᵢ
print(f"smallest α = {xor_alpha.min():.3f}, |Σ αᵢyᵢ| = {abs(xor_alpha @ xor_y):.3f}")
# END SOLUTION

# %% [markdown] tags=["answer"]
# Every $\alpha_i$ is $1/8 > 0$, and $\sum_i \alpha_i y_i = (1 - 1 - 1 + 1)/8 = 0$. This $\alpha$
# maximises $L$ over all of $\mathbb{R}^4$ and lies in the feasible set, so no feasible point does
# better. As no $\alpha_i$ is 0, all four points are support vectors.

# %%
check("H2.3c")

# %% [markdown]
# ### H2.3d The classifier (10 points)
#
# The weights are $w = \sum_i \alpha_i y_i \varphi(x_i)$, and the classifier is the sign of
# $h(x) = w^T \varphi(x)$. Write `svm_weights`, use it to set `xor_w`, and print $h$ at the four
# points. Plot the entries of `xor_w` in order, as bars or stems. Then write $h$ as a formula in
# $x_1$ and $x_2$, and say which feature decides the class and why the others cannot.

# %%
from xor import svm_weights

# %%
# BEGIN SOLUTION: set xor_w, print h and plot the weights
xor_w = svm_weights(xor_alpha, xor_X, xor_y)
print("h =", phi(xor_X) @ xor_w)

features = ["1", "√2 x₁", "√2 x₂", "x₁²", "x₂²", "√2 x₁x₂"]
plt.figure(figsize=(6, 3))
plt.bar(features, xor_w)
plt.ylabel("weight")
plt.title("The weights of the XOR machine")
plt.show()
# END SOLUTION

# %% [markdown] tags=["answer"]
# $w = (0, 0, 0, 0, 0, 1/\sqrt2)$, so $h(x) = x_1 x_2$. The product feature alone decides: it is
# positive exactly when the two coordinates have the same sign. The features $1$, $x_1^2$ and
# $x_2^2$ are the same at all four points, and $x_1$ and $x_2$ each take both their values in both
# classes, so their terms cancel in $\sum_i \alpha_i y_i \varphi(x_i)$.

# %%
check("H2.3d")

# %% [markdown]
# ## H2.4 Support vector machines on MNIST (60 points)
#
# Tell 4 from 9 with scikit-learn's `SVC`. A soft-margin machine has a penalty $C$, and its kernel
# may have parameters too. They are chosen on a *holdout* part of the training set. The test set
# is used once, at the end: an error rate that has guided a choice no longer estimates the error
# on new images.
#
# Grading runs your code on a smaller, secret sample by changing the four settings below. So take
# the data from `svm_images` and `svm_labels`, use `TRAIN_PER_DIGIT` and `HOLDOUT_PER_DIGIT` by
# name, and let your code, not your eye, pick the best values. There, a cell may take 60 seconds.

# %%
from sklearn.svm import SVC

SVM_FIRST_ROW = 0
SVM_ROWS = 70_000
TRAIN_PER_DIGIT = 4000
HOLDOUT_PER_DIGIT = 1000  # out of those

svm_images = images[SVM_FIRST_ROW : SVM_FIRST_ROW + SVM_ROWS]
svm_labels = labels[SVM_FIRST_ROW : SVM_FIRST_ROW + SVM_ROWS]

# %% [markdown]
# ### H2.4a Polynomial kernels (25 points)
#
# **Split.** Take the images of each digit in the order in which they come, with no shuffling.
#
# | name | images of each digit | at full size |
# |---|---|---|
# | `fit_set` | the first `TRAIN_PER_DIGIT - HOLDOUT_PER_DIGIT` | 6,000 rows |
# | `holdout_set` | the next `HOLDOUT_PER_DIGIT` | 2,000 rows |
# | `test_set` | all the rest | 5,782 rows |
#
# Each is a pair `(X, y)`. `X` holds the pixels **divided by 255**, with no leading 1, and `y` is
# $-1$ for a 4 and $+1$ for a 9; any other two labels will do. The first two sets together are the
# training set. You may instead draw the holdout images at random from it, once for all searches.

# %%
# BEGIN SOLUTION: set fit_set, holdout_set and test_set
from typing import Any

Examples = tuple[Matrix, Vector]

from svm import split_digits, join

sizes = TRAIN_PER_DIGIT, HOLDOUT_PER_DIGIT
fit_set, holdout_set, test_set = split_digits(svm_images, svm_labels, *sizes)
train_set = join(fit_set, holdout_set)
# END SOLUTION

# %% [markdown]
# **Search.** Use the kernel $k(u, v) = (u^T v + 1)^p$, for $p = 1$ (*linear*) and $p = 2$
# (*quadratic*). Read in the documentation of `SVC` what its `"poly"` kernel computes: the defaults
# give another one. For each $p$:
#
# 1. Take a logarithmic grid of at least four values of $C$, the largest at least 1,000 times the
#    smallest. The powers of ten from $10^{-4}$ to $10^3$ will do. For $p = 1$ stop at 10, beyond
#    which the solver crawls.
# 2. For each $C$, fit on `fit_set` and count the errors on `holdout_set`.
# 3. Choose a $C$ with the fewest errors. If several tie, any of them is right.
# 4. Fit the final model with that $C$: on the whole training set, or again on `fit_set` alone.
# 5. Only now, count its errors on `test_set`, and its support vectors.
#
# | name, and the same with `quadratic_` | holds |
# |---|---|
# | `linear_search` | a dict from each $C$ to its **number** of holdout errors |
# | `linear_model` | the final, fitted `SVC` |
# | `linear_result` | `{"C": …, "test_errors": …, "n_support": …}`, computed from that model |
#
# A search takes some minutes if every fit computes the kernel anew. To take seconds, compute the
# kernel matrix once and give it to `SVC(kernel="precomputed")` for every $C$. Both ways are right.

# %%
# BEGIN SOLUTION: search, choose, fit and test for p = 1 and p = 2
from collections.abc import Iterable

from sklearn.metrics import pairwise_kernels

from svm import polynomial, gram, holdout_errors, evaluate

C_grid = [0.0001, 0.001, 0.01, 0.1, 1, 10, 100, 1000]


def tune_polynomial(p, grid):
    search = holdout_errors(polynomial(p), grid, fit_set, holdout_set)
    C = min(search, key=search.get)
    model = SVC(C=C, **polynomial(p)).fit(*train_set)
    return search, model, evaluate(model, test_set)


linear_search, linear_model, linear_result = tune_polynomial(1, C_grid[:6])
quadratic_search, quadratic_model, quadratic_result = tune_polynomial(2, C_grid)
print("p = 1", linear_search, linear_result, sep="\n")
print("p = 2", quadratic_search, quadratic_result, sep="\n")
# END SOLUTION

# %% [markdown]
# **Report.** Grading does not repeat your full-size run, so **type in** the numbers that it gave,
# as `linear_report = {"C": 1, "test_errors": 123, "n_support": 456}`, and `quadratic_report`
# likewise. They are verified by a full-size fit at your $C$.

# %%
# BEGIN SOLUTION: type in linear_report and quadratic_report
linear_report = {"C": 0.1, "test_errors": 187, "n_support": 812}
quadratic_report = {"C": 0.001, "test_errors": 65, "n_support": 738}
# END SOLUTION

# %%
check("H2.4a")

# %% [markdown]
# ### H2.4b The Gaussian kernel (20 points)
#
# Do the same, on the same three sets, for $k(u, v) = \exp\left(-\gamma \|u - v\|^2\right)$. Now
# choose $C$ and $\gamma$ together. Take at least three values of $\gamma$, the largest at least 10
# times the smallest, such as 0.001, 0.003, 0.01, 0.03 and 0.1, and a grid of $C$ as before.
#
# | name | holds |
# |---|---|
# | `rbf_search` | a dict from each pair `(C, gamma)` to its number of holdout errors |
# | `rbf_model` | the final, fitted `SVC` |
# | `rbf_result` | `{"C": …, "gamma": …, "test_errors": …, "n_support": …}`, computed |
# | `rbf_report` | the same four numbers of your full-size run, typed in |

# %%
# BEGIN SOLUTION: set rbf_search, rbf_model and rbf_result
from svm import gaussian

gamma_grid = [0.001, 0.003, 0.01, 0.03, 0.1]
rbf_search = {
    (C, gamma): errors
    for gamma in gamma_grid
    for C, errors in holdout_errors(gaussian(gamma), C_grid, fit_set, holdout_set).items()
}
best_C, best_gamma = min(sorted(rbf_search), key=rbf_search.get)
rbf_model = SVC(C=best_C, **gaussian(best_gamma)).fit(*train_set)
rbf_result = evaluate(rbf_model, test_set) | {"gamma": best_gamma}
print(rbf_result, "with", rbf_search[best_C, best_gamma], "holdout errors")
# END SOLUTION

# %%
# BEGIN SOLUTION: type in rbf_report
rbf_report = {"C": 10, "gamma": 0.03, "test_errors": 54, "n_support": 1439}
# END SOLUTION

# %%
check("H2.4b")

# %% [markdown]
# ### H2.4c The hardest examples (15 points)
#
# A machine with the decision function $f$ would like every training image to have
# $y f(x) \ge 1$. For each of your three final models, find the 16 support vectors that violate
# this margin most. Show them in a figure of 4 × 4 subplots, one image in each, **titled with its
# true digit**. Where support vectors tie, any of them will do.
#
# Explain how you found them, and what you see for the Gaussian kernel.

# %%
# BEGIN SOLUTION: draw three figures
from svm import hardest


def show_hardest(model, name):
    X, y = hardest(model, train_set)
    figure, axes = plt.subplots(4, 4, figsize=(5, 5.5), gridspec_kw={"hspace": 0.4})
    for ax, image, label in zip(axes.flat, X, y, strict=False):
        ax.imshow(image.reshape(28, 28), cmap="gray_r")
        ax.set_title("9" if label > 0 else "4", y=1)
        ax.axis("off")
    figure.suptitle(f"The hardest examples for the {name} kernel")
    plt.show()


show_hardest(linear_model, "linear")
show_hardest(quadratic_model, "quadratic")
show_hardest(rbf_model, "Gaussian")
# END SOLUTION

# %% [markdown] tags=["answer"]
# A point violates the margin by its slack $\xi = \max(0, 1 - y f(x))$. So I computed $y f(x)$ for
# each support vector with `decision_function`, and took the 16 smallest values. Negative ones are
# misclassified. The dual coefficients cannot rank the violators, since all of them have
# $\alpha = C$; nor can $|f(x)|$, which is large for a point that lies far on the wrong side.
#
# The smallest $y f(x)$ is $-4.0$ for $p = 1$ and $-0.31$ for $p = 2$. For the Gaussian kernel it is
# 1: that machine separates the training set with no violation, all its support vectors tie on the
# margin, and the 16 shown differ from the rest only within the solver's tolerance.

# %%
check("H2.4c")
