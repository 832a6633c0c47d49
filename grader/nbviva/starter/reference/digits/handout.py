# %% [markdown]
# # Reading digits by their nearest centroid
#
# You will build one of the simplest classifiers there is: average the training images of each
# digit, and give a new image the digit whose average is nearest. The assignment has 30 points.
#
# Keep the names given here, since your work is found by name. Write the functions with numpy, for
# inputs of any size. Each `check` cell puts the public checks to what you have run.
#
# The data are scikit-learn's 1,797 handwritten digits. Each row of `pixels` is an 8×8 image.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_digits

from nbviva import check

pixels, labels = load_digits(return_X_y=True)

# %% [markdown]
# ## Q1 Preparing the data (6 points)
#
# Some people press harder on the pen than others. Scaling each image to length 1 takes that
# difference away. Write the two functions.


# %%
def normalise(X):
    """X with each row divided by its Euclidean length. No row is all zeros."""
    # BEGIN SOLUTION
    return X / np.linalg.norm(X, axis=1, keepdims=True)
    # END SOLUTION


def split(X, y, n_train):
    """X_train, y_train, X_test, y_test: the first n_train rows, and the rest, in their order."""
    # BEGIN SOLUTION
    return X[:n_train], y[:n_train], X[n_train:], y[n_train:]
    # END SOLUTION


# %% [markdown]
# Normalise the images. Keep the first 1,000 for training and the rest for testing.

# %%
# BEGIN SOLUTION: set X_train, y_train, X_test and y_test
X_train, y_train, X_test, y_test = split(normalise(pixels), labels, 1000)
# END SOLUTION

# %%
check("Q1")

# %% [markdown]
# ## Q2 The classifier (12 points)
#
# The **centroid** of a class is the mean of its training images. Write the three functions.


# %%
def centroids(X, y, n_classes):
    """Shape (n_classes, d): row k is the mean of the rows of X whose label is k."""
    # BEGIN SOLUTION
    return np.array([X[y == k].mean(axis=0) for k in range(n_classes)])
    # END SOLUTION


def squared_distances(A, B):
    """Shape (n, m): entry (i, j) is ‖Aᵢ − Bⱼ‖², for A of shape (n, d) and B of shape (m, d)."""
    # BEGIN SOLUTION
    return np.sum((A[:, None] - B) ** 2, axis=2)
    # END SOLUTION


def predict(X, centres):
    """For each row of X, the number of the nearest row of centres."""
    # BEGIN SOLUTION
    return np.argmin(squared_distances(X, centres), axis=1)
    # END SOLUTION


# %% [markdown]
# Compute the ten centroids of the training set. Draw them as 8×8 images, from 0 to 9, side by side.

# %%
# BEGIN SOLUTION: set centres, and draw them
centres = centroids(X_train, y_train, 10)
plt.figure(figsize=(6, 1))
plt.imshow(np.hstack(centres.reshape(10, 8, 8)), cmap="gray_r")
plt.axis("off")
plt.show()
# END SOLUTION

# %%
check("Q2")

# %% [markdown]
# ## Q3 How good is it? (12 points)
#
# Write the two measures.


# %%
def accuracy(y_true, y_pred):
    """The fraction of the labels that are predicted rightly, from 0 to 1."""
    # BEGIN SOLUTION
    return np.mean(y_true == y_pred)
    # END SOLUTION


def confusion_matrix(y_true, y_pred, n_classes):
    """Shape (n_classes, n_classes): entry (i, j) counts the labels i that are predicted as j."""
    # BEGIN SOLUTION
    counts = np.zeros((n_classes, n_classes), dtype=int)
    for true, guess in zip(y_true, y_pred, strict=True):
        counts[true, guess] += 1
    return counts
    # END SOLUTION


# %% [markdown]
# Predict the labels of the test images, and compute their accuracy. Draw their confusion matrix
# with `plt.imshow`.

# %%
# BEGIN SOLUTION: set predicted and test_accuracy, and draw the confusion matrix
predicted = predict(X_test, centres)
test_accuracy = accuracy(y_test, predicted)

plt.figure(figsize=(3, 3))
plt.imshow(confusion_matrix(y_test, predicted, 10), cmap="Blues")
plt.title(f"{test_accuracy:.1%} right")
plt.xlabel("predicted digit")
plt.ylabel("true digit")
plt.show()
# END SOLUTION

# %% [markdown]
# The classifier misses many of the 1s. Why can one centroid be too few for a digit?

# %% [markdown] tags=["answer"]
# People write a 1 in several ways: upright or slanted, with a foot or without. The mean of these
# shapes is a blur that is like none of them, so an unusual 1 can lie nearer to the centroid of
# another digit.

# %%
check("Q3")
