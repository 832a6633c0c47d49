# %% [markdown]
# # Lab: the kernel extreme learning machine
#
# In this lab you build a classifier whose whole training is one linear system, and use it to read
# handwritten digits and letters. It is worth 100 points.
#
# | task | you build | points |
# |---|---|---|
# | ELM.1 | the machine, with a linear kernel | 30 |
# | ELM.2 | a polynomial kernel | 20 |
# | ELM.3 | an RBF kernel, and a search for its two constants | 30 |
# | ELM.4 | a reader of letters | 20 |
#
# **How to work**
#
# - Keep the names and the order of arguments given here: your work is found by name. Add any
#   cells, helpers and variables that you like.
# - A function must work on its arguments alone, whatever their sizes. It is tried on other data.
# - Results must be computed by your code. A number that is typed in earns nothing.
# - Loops are allowed, and cost no points. Whole-array numpy is much faster.
# - The `check` cell under each task runs the public checks on the saved notebook, so save first.
#   Grading adds hidden checks of the same statements, and reads your figures.
# - Before you hand in this notebook, restart the kernel and run all cells.
#
# The lab follows the one of the Numerical Computation course at the University of Oviedo.

# %% tags=["given"]
import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

from nbviva import check

from elm import Labels, Matrix

# %% [markdown]
# ## The method
#
# An extreme learning machine (ELM) is a network with one hidden layer that is never trained. The
# layer maps an image $x$ to a row of features $h(x)$, and only the output weights $\beta$ are
# learnt. Stack the features of the $n$ training images as the rows of $H$. Write their labels as
# the rows of $Y$ in *one-hot* form: a 1 in the column of the class, and 0 elsewhere. Training
# minimises
#
# $$J(\beta) = \tfrac12 \|\beta\|^2 + \tfrac{C}{2} \|Y - H\beta\|^2 ,$$
#
# where $\|\cdot\|^2$ is the sum of the squared entries. A large $C > 0$ asks for a close fit, and a
# small one for small weights. The minimum is at $\beta = H^\top W$, where $W$ solves
#
# $$\left(\frac{I}{C} + \Omega\right) W = Y , \qquad \Omega = H H^\top .$$
#
# A new image $x$ gets one score for each class, $h(x)\beta = h(x) H^\top W$, and the class with the
# highest score wins.
#
# Both steps use the features only through the products $h(u) \cdot h(v)$. So we need not build $h$
# at all: it is enough to choose a **kernel** $k(u, v)$ that stands for that product.
#
# | matrix | shape | entry $(i, j)$ |
# |---|---|---|
# | $\Omega$ | $n \times n$ | $k$(training image $i$, training image $j$) |
# | $\Omega_\text{test}$ | $m \times n$ | $k$(test image $i$, training image $j$) |
# | $Y$ | $n \times$ classes | 1 if training image $i$ is of class $j$, else 0 |
# | $\Omega_\text{test} W$ | $m \times$ classes | the score of test image $i$ for class $j$ |
#
# ## The digits
#
# There are 900 training and 100 test images from MNIST. Each row of a data file is one image of
# 28×28 pixels, row by row, with grey levels from 0 to 255.

# %% tags=["given"]
train_pixels = np.loadtxt("data/data_train1.txt")
test_pixels = np.loadtxt("data/data_test1.txt")
y_train = np.loadtxt("data/labels_train1.txt", dtype=int)
y_test = np.loadtxt("data/labels_test1.txt", dtype=int)
train_pixels.shape, test_pixels.shape

# %% [markdown]
# ## ELM.1 The linear kernel (30 points)
#
# **a.** Write the five parts of the machine. The linear kernel is $k(u, v) = u \cdot v$. A kernel
# function takes two matrices with one image in each row, and returns $k$ for every pair of rows.
# In the code, $\Omega$ is called `K`.

# %%
from elm import one_hot, linear_kernel, fit_elm, predict_elm, success_rate

# %% [markdown]
# **b.** Divide the pixels by 255, so that they lie between 0 and 1, and use these scaled digits
# in ELM.1 to ELM.3. Train with the linear kernel and $C = 1$, and predict the 100 test labels.
# Store the success rate on the test images, in percent, as `linear_success`.

# %%
# BEGIN SOLUTION: scale, train, predict, and set linear_success
X_train, X_test = train_pixels / 255, test_pixels / 255
Y_train = one_hot(y_train, 10)

W = fit_elm(linear_kernel(X_train, X_train), Y_train, C=1)
linear_predicted = predict_elm(linear_kernel(X_test, X_train), W)
linear_success = success_rate(y_test, linear_predicted)
print(f"Linear kernel: {linear_success:.0f}% right")
# END SOLUTION

# %% [markdown]
# **c.** Compute the 10×10 **confusion matrix** of the test images: the entry in row $i$ and
# column $j$ counts the images of digit $i$ that were predicted as $j$. Draw it as an image, for
# instance with `plt.imshow`, and say on the axes which is the true digit and which the predicted.


# %%
# BEGIN SOLUTION: compute and draw the confusion matrix
def show_confusion(y_true, y_pred, title):
    counts = np.zeros((10, 10), dtype=int)
    np.add.at(counts, (y_true, y_pred), 1)
    _, ax = plt.subplots(figsize=(4, 4))
    ax.imshow(counts, cmap="Blues")
    for i, j in np.argwhere(counts):
        colour = "white" if counts[i, j] > 5 else "black"
        ax.text(j, i, counts[i, j], ha="center", va="center", color=colour)
    ax.set(xticks=range(10), yticks=range(10), title=title)
    ax.set(xlabel="predicted digit", ylabel="true digit")
    plt.show()


show_confusion(y_test, linear_predicted, "Linear kernel")
# END SOLUTION

# %% [markdown]
# **d.** Draw all 100 test images in a grid, each with its **predicted** label. One way is
# `plt.subplots(10, 10)`, with `imshow` and `set_title` on each of the axes. Look at the images
# that the machine gets wrong: would you have?


# %%
# BEGIN SOLUTION: draw the test images with their predicted labels
def show_images(images, captions, wrong, title, columns=15):
    """All images share one pair of axes, which draws much faster than a hundred subplots."""
    rows = -(-len(images) // columns)
    _, ax = plt.subplots(figsize=(0.55 * columns, 0.8 * rows))
    for k, (image, caption) in enumerate(zip(images, captions, strict=True)):
        top, left = divmod(k, columns)
        box = (left + 0.1, left + 0.9, top + 0.85, top + 0.3)
        ax.imshow(image, cmap="gray_r", extent=box, aspect="auto", interpolation="nearest")
        ax.text(left + 0.5, top + 0.25, caption, ha="center", color="red" if wrong[k] else "black")
    ax.set(xlim=(0, columns), ylim=(rows, 0), title=f"{title}: predicted labels, errors in red")
    ax.set_axis_off()
    plt.show()


test_images = test_pixels.reshape(-1, 28, 28)
show_images(test_images, linear_predicted, linear_predicted != y_test, "Linear kernel")
# END SOLUTION

# %%
check("ELM.1")

# %% [markdown]
# ### Going further (no points)
#
# With the linear kernel the features are the pixels themselves, so $H$ is the matrix of training
# images and $\beta = H^\top W$ can be computed. Do so for $C = 1$. Confirm that the gradient
# $\nabla J = \beta - C H^\top (Y - H\beta)$ vanishes there, and that a small random step away from
# $\beta$ makes $J$ larger.

# %%
# BEGIN SOLUTION: if you like
from primal import elm_objective, output_weights

H, Y = X_train, Y_train
beta = output_weights(H, fit_elm(H @ H.T, Y, C=1))
step = np.random.default_rng(0).normal(scale=1e-3, size=beta.shape)
print(f"largest entry of the gradient: {np.abs(beta - H.T @ (Y - H @ beta)).max():.0e}")
print(f"J at β: {elm_objective(beta, H, Y, C=1):.3f}")
print(f"J a step away: {elm_objective(beta + step, H, Y, C=1):.3f}")
# END SOLUTION

# %% [markdown]
# ## ELM.2 The polynomial kernel (20 points)
#
# The kernel $k(u, v) = (u \cdot v + a)^b$ stands for features that are products of up to $b$
# pixels. For $b = 3$ there are 81 million of them, and yet $\Omega$ is still 900×900.
#
# **a.** Write the kernel, for any $a \ge 0$ and any whole $b \ge 1$.

# %%
from elm import polynomial_kernel

# %% [markdown]
# **b.** Train with $a = 1$, $b = 3$ and $C = 1$. Store the success rate on the test images, in
# percent, as `polynomial_success`.

# %%
# BEGIN SOLUTION: train, predict, and set polynomial_success
W = fit_elm(polynomial_kernel(X_train, X_train, a=1, b=3), Y_train, C=1)
polynomial_predicted = predict_elm(polynomial_kernel(X_test, X_train, a=1, b=3), W)
polynomial_success = success_rate(y_test, polynomial_predicted)
print(f"Polynomial kernel: {polynomial_success:.0f}% right")
# END SOLUTION

# %% [markdown]
# **c.** As before, draw the confusion matrix, and the 100 test images with their predicted labels.

# %%
# BEGIN SOLUTION: draw the two figures
show_confusion(y_test, polynomial_predicted, "Polynomial kernel")
show_images(test_images, polynomial_predicted, polynomial_predicted != y_test, "Polynomial kernel")
# END SOLUTION

# %%
check("ELM.2")

# %% [markdown]
# ## ELM.3 The RBF kernel (30 points)
#
# The radial basis function (RBF) kernel is
#
# $$k(u, v) = \exp\left(-\frac{\|u - v\|^2}{\sigma}\right) .$$
#
# It is 1 for equal images, and falls towards 0 as they differ. Note that the divisor is $\sigma$
# itself, where many books have $2\sigma^2$.
#
# **a.** Write the kernel. A double loop over the rows earns full marks. For a faster way, expand
# $\|u - v\|^2 = u \cdot u + v \cdot v - 2\, u \cdot v$.

# %%
# BEGIN SOLUTION: helpers, if you want any
from elm import squared_distances
# END SOLUTION

from elm import rbf_kernel

# %% [markdown]
# **b.** Try all 16 pairs of $C$ and $\sigma$ from $\{1, 10, 100, 1000\}$. Store the success rates
# on the test images, in percent, in the 4×4 array `rbf_table`: **one row for each $C$** and one
# column for each $\sigma$, both in rising order. Print it. The kernel does not depend on $C$, so
# you can save time by computing it once for each $\sigma$.

# %%
# BEGIN SOLUTION: set rbf_table
from collections.abc import Sequence

from elm import rbf_search

Cs = sigmas = [1, 10, 100, 1000]
rbf_table = rbf_search(X_train, Y_train, X_test, y_test, Cs, sigmas)
print(rbf_table)
# END SOLUTION

# %% [markdown]
# **c.** Store the pair with the highest success rate as `best_C` and `best_sigma`. Train with that
# pair, store its 100 predicted labels as `best_predicted`, and print them.

# %%
# BEGIN SOLUTION: set best_C, best_sigma and best_predicted
row, column = np.unravel_index(np.argmax(rbf_table), (4, 4))
best_C, best_sigma = Cs[row], sigmas[column]

W = fit_elm(rbf_kernel(X_train, X_train, best_sigma), Y_train, best_C)
best_predicted = predict_elm(rbf_kernel(X_test, X_train, best_sigma), W)
print(f"C = {best_C}, σ = {best_sigma}: {success_rate(y_test, best_predicted):.0f}% right")
print(best_predicted)
# END SOLUTION

# %% [markdown]
# **A warning.** To keep the lab short, we chose $C$ and $\sigma$ on the test images. They have now
# helped to build the model, so the best of the 16 rates is too hopeful an estimate of the rate on
# new digits: a part of its lead is luck on these 100 images. To report an honest rate, choose on a
# holdout part of the training set and use the test set once, at the end. That is why the SVM task
# of the pattern recognition homework (H2.4) forbids what we did here.

# %%
check("ELM.3")

# %% [markdown]
# ## ELM.4 Letters (20 points)
#
# Each row of `data_char.txt` is a capital letter of 20×16 pixels (20 rows of 16), and its label
# runs from 0 for A to 25 for Z. Two things differ from the digits: the pixels are already 0 or 1,
# and the file is sorted by letter.
#
# Unless your course has supplied handwritten letters, these are **synthetic**: a program drew them
# with an unsteady hand. `data/README.txt` says which you have.

# %% tags=["given"]
letter_pixels = np.loadtxt("data/data_char.txt")
letter_labels = np.loadtxt("data/labels_char.txt", dtype=int)
letter_pixels.shape

# %% [markdown]
# **a.** Split the letters **at random**: 90% to train on, and the other 10% to test on. Any seed
# will do, since you are graded on your own split. Keep the test images in a variable, so that the
# grader can tell which they are. Train with the RBF kernel, $\sigma = 100$ and $C = 1$. Store the
# success rate on your test images, in percent, as `letters_success`.

# %%
# BEGIN SOLUTION: split, train, predict, and set letters_success
order = np.random.default_rng(0).permutation(len(letter_labels))
train, test = np.split(order, [int(0.9 * len(order))])
L_train, L_test = letter_pixels[train], letter_pixels[test]

W = fit_elm(rbf_kernel(L_train, L_train, sigma=100), one_hot(letter_labels[train], 26), C=1)
letters_predicted = predict_elm(rbf_kernel(L_test, L_train, sigma=100), W)
letters_success = success_rate(letter_labels[test], letters_predicted)
print(f"Letters: {letters_success:.1f}% right")
# END SOLUTION

# %% [markdown]
# **b.** Draw all your test images in a grid, each with its predicted **letter**, A to Z.

# %%
# BEGIN SOLUTION: draw the test images with their predicted letters
captions = [chr(ord("A") + label) for label in letters_predicted]
wrong = letters_predicted != letter_labels[test]
show_images(L_test.reshape(-1, 20, 16), captions, wrong, "Letters")
# END SOLUTION

# %%
check("ELM.4")
