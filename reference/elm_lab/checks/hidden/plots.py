"""Judges the lab's two kinds of figure by the data that they show."""

from collections import defaultdict

import experiments as lab
import numpy as np
from checks.hidden.pictures import Album, everywhere, pictures, review_if_unreadable

from nbviva.checks import needs_review, suspect

TRUE, PREDICTED = ("true", "actual", "real", "target", "truth"), ("pred",)


def matrices(figures):
    """Each 10×10 image, as a matrix whose rows are the true digits as far as its axes say."""
    for axes in (axes for figure in figures for axes in figure.axes):
        x, y = axes.xlabel.lower(), axes.ylabel.lower()
        true_across = any(w in x for w in TRUE) or any(w in y for w in PREDICTED)
        true_down = any(w in y for w in TRUE) or any(w in x for w in PREDICTED)
        for image in axes.images:
            if image.shape == (10, 10):
                counts = np.nan_to_num(image)  # zeros may be masked
                yield from [counts] if true_down or not true_across else []
                yield from [counts.T] if true_across or not true_down else []


def shows(image, counts):
    """Whether the image is these counts, or their shares of all, of each row or of each column."""
    by_column = counts / np.maximum(counts.sum(axis=0), 1)
    forms = (counts, by_column, np.log1p(counts))
    return image.sum() > 0 and any(
        np.allclose(image / image.sum(), form / form.sum(), atol=1e-3) for form in forms
    )


def assert_confusion_matrix(notebook, y_true, predictions, shares_the_error):
    """`predictions` are the acceptable ones, the right ones first."""
    right = lab.confusion(y_true, next(predictions))
    drawn = list(matrices(notebook.figures()))
    if any(shows(image, right) for image in drawn):
        return
    if any(shows(image, right) for image in matrices(everywhere(notebook))):
        return
    if not drawn:
        review_if_unreadable(notebook.figures(), "The confusion matrix")
    assert drawn, "No figure shows a 10×10 matrix. Draw the confusion matrix with `plt.imshow`."
    suspect("confusion_transposed", any(shows(image.T, right) for image in drawn))
    for image in drawn:
        rows_add_up = np.array_equal(image.sum(axis=1), right.sum(axis=1))
        if rows_add_up and shares_the_error(100 * image.trace() / image.sum()):
            return
    own = (lab.confusion(y_true, labels) for labels in predictions)
    assert any(shows(image, counts) for counts in own for image in drawn), (
        "The matrix in your figure is not the confusion matrix of this task's predictions. Each "
        "test image must add 1 in the row of its true digit and the column of its predicted digit."
    )


def captioned(figures, split, shape):
    """For each test image that is drawn, its pictures."""
    album, found = Album(split.X_test), defaultdict(list)
    for picture in pictures(figures, shape, album):
        for row in album.find(picture.pixels) if picture.pixels.shape == shape else []:
            found[row].append(picture)
    return found


def assert_images_are_drawn(figures, split, shape):
    drawn, n = captioned(figures, split, shape), len(split.y_test)
    if not drawn:
        album = Album(split.X_test)
        others = [picture.pixels for picture in pictures(figures, shape, album)]
        suspect("images_transposed", any(album.find(image.T) for image in others))
        misshapen = [image for image in others if image.shape != shape]
        suspect("letters_reshaped_wrongly", any(map(album.find, misshapen)))
        review_if_unreadable(figures, "The grid of test images")
        assert others, "No figure shows the test images. Draw each with `imshow`, in a grid."
    assert len(drawn) == n, f"Your grid shows {len(drawn)} of the {n} test images. Draw them all."
    return drawn


def assert_labelled_images(notebook, split, shape, names, predictions, shares_the_error):
    """`names` are those of the classes; `predictions` the acceptable ones, the right ones first."""
    name_of = dict(enumerate(names))

    def agreeing(drawn, labels):
        words = [name_of.get(label) for label in labels]
        return sum(any(picture.says(words[row]) for picture in drawn[row]) for row in drawn)

    right, n = next(predictions), len(split.y_test)
    if agreeing(captioned(notebook.figures(), split, shape), right) == n:
        return
    if agreeing(captioned(everywhere(notebook), split, shape), right) == n:
        return
    drawn = assert_images_are_drawn(notebook.figures(), split, shape)
    shown = [picture for row in drawn for picture in drawn[row]]
    if not any(picture.caption for picture in shown):
        needs_review("Your images have no captions, so a person will look for the labels.")
    true = agreeing(drawn, split.y_test)
    if shares_the_error(100 * true / n) or any(agreeing(drawn, own) == n for own in predictions):
        return
    suspect("true_labels_as_captions", true == n)
    if any(picture.in_mosaic for picture in shown):
        needs_review("The labels could not be paired with your images, so a person will look.")
    assert any(picture.says(name) for picture in shown for name in names), (
        f"Your captions, such as `{shown[0].caption}`, name no class. "
        f"Caption each image with its predicted label, {names[0]} to {names[-1]}."
    )
    raise AssertionError(
        f"{n - agreeing(drawn, right)} of the {n} images do not carry the label that this task's "
        "machine predicts. Check that you use this task's predictions, in the order of the images."
    )
