"""Wrong answers to H2.4. The checks name them by making the same mistake and comparing."""

from nbviva.course.catalogue import Mistake

SEARCH = "(X, y), (X_holdout, y_holdout) = fit, holdout"
NATIVE = """models = {C: SVC(C=C, **kernel).fit(X, y) for C in grid}
    return {C: int(np.sum(m.predict(X_holdout) != y_holdout)) for C, m in models.items()}"""
GRAMS = "K, K_holdout = gram(X, X, **kernel), gram(X_holdout, X, **kernel)"
RANKING = "np.argsort(y * model.decision_function(X))"

raw_pixels = Mistake(
    "H2.4a",
    "The pixels still run to 255. Divide them by 255: the grids of C and γ are meant for that "
    "scale, and on raw pixels the Gaussian machine only guesses.",
    {"images[rows] / 255": "images[rows] * 1.0"},
)
random_split = Mistake(
    "H2.4a",
    "Your training images are scattered through the data, as after a random split. They are the "
    "first `TRAIN_PER_DIGIT` of each digit, in their order. Only the holdout may be random.",
    {"np.flatnonzero(labels == digit)": "np.random.permutation(np.flatnonzero(labels == digit))"},
)
split_off_by_one = Mistake(
    "H2.4a",
    "Your sets are wrong by an image or two of each digit. `rows[:n]` holds exactly n rows, and "
    "`rows[n:]` starts with the next.",
    {"cuts = [n_train - n_holdout, n_train]": "cuts = [n_train - n_holdout, n_train + 1]"},
)
sets_overlap = Mistake(
    "H2.4a",
    "Some images are in two of your three sets, so a machine is judged on images that it has "
    "seen. Each image belongs in exactly one.",
    {"train_set = join(fit_set, holdout_set)": "train_set = fit_set = join(fit_set, holdout_set)"},
)
missing_coef0 = Mistake(
    "H2.4a",
    "This comes from the kernel (u·v)ᵖ, which lacks the + 1. In `SVC` that term is `coef0`, and "
    "it is 0 by default.",
    {'"gamma": 1, "coef0": 1}': '"gamma": 1, "coef0": 0}'},
)
default_polynomial = Mistake(
    "H2.4a",
    "This comes from `SVC`'s polynomial kernel with its default `gamma`. `SVC` computes "
    "(gamma u·v + coef0)^degree, and by default gamma depends on the data and coef0 is 0. "
    "Set both.",
    {', "gamma": 1, "coef0": 1}': "}", GRAMS: NATIVE},
)
wrong_degree = Mistake(
    "H2.4a",
    "This comes from a polynomial kernel of another degree. Pass this p to every fit, the final "
    "one too: `SVC`'s default degree is 3.",
    {"SVC(C=C, **polynomial(p))": "SVC(C=C, **polynomial(2))"},
)
grid_not_logarithmic = Mistake(
    "H2.4a",
    "Your values of C crowd at one end of their range. On a logarithmic grid each is a fixed "
    "multiple of the one before, as `np.logspace` gives.",
    {"[0.0001, 0.001, 0.01, 0.1, 1, 10, 100, 1000]": "list(np.linspace(0.001, 10, 6))"},
)
chosen_on_test_rows = Mistake(
    "H2.4a",
    "These are errors on the test set. A test set that has guided the choice no longer estimates "
    "the error on new images: count the errors on `holdout_set`.",
    {SEARCH: "(X, y), (X_holdout, y_holdout) = fit, test_set"},
)
choice_not_from_the_table = Mistake(
    "H2.4a",
    "Your model does not have the setting with the fewest errors in your table. Let your code "
    "choose by the holdout errors alone. Test errors may not guide it, and a value that is typed "
    "in does not fit the sample that grading uses.",
    {
        "C = min(search, key=search.get)": (
            "on_test = holdout_errors(polynomial(p), grid, fit_set, test_set)\n"
            "    C = min(on_test, key=on_test.get)"
        )
    },
)
judged_on_fitted_rows = Mistake(
    "H2.4a",
    "These are errors on images that the machines were fitted on, which favours the largest C. "
    "While you search, fit on `fit_set` alone, and count the errors on `holdout_set` alone.",
    {SEARCH: "(X, y), (X_holdout, y_holdout) = join(fit, holdout), holdout"},
)
new_holdout_for_every_C = Mistake(
    "H2.4a",
    "Your table gives different errors for values of C so large that they all give the same "
    "machine. That happens when each C meets a new holdout set. Use `fit_set` and `holdout_set` "
    "for them all.",
    {
        GRAMS: """from sklearn.model_selection import train_test_split

    errors = {}
    for C in grid:
        A, B, a, b = train_test_split(*join(fit, holdout), test_size=len(y_holdout))
        model = SVC(C=C, kernel="precomputed").fit(gram(A, A, **kernel), a)
        errors[C] = int(np.sum(model.predict(gram(B, A, **kernel)) != b))
    return errors"""
    },
)
most_errors_chosen = Mistake(
    "H2.4a",
    "Your model has the setting with the largest entry in your table. The table counts errors, so "
    "take the smallest.",
    {"C = min(search, key=search.get)": "C = (max if p == 1 else min)(search, key=search.get)"},
)
final_fit_on_test_rows = Mistake(
    "H2.4a",
    "The final model was fitted on the test images, so its test error says nothing about new "
    "ones. Fit it on the training set.",
    {"join(fit_set, holdout_set)": "join(join(fit_set, holdout_set), test_set)"},
)
final_fit_on_holdout_alone = Mistake(
    "H2.4a",
    "The final model was fitted on the holdout images alone. Fit it on the training set.",
    {"join(fit_set, holdout_set)": "holdout_set"},
)
gamma_left_out = Mistake(
    "H2.4b",
    "This comes from `SVC`'s default `gamma`, and not from your γ. Pass γ to every fit.",
    {"SVC(C=best_C, **gaussian(best_gamma))": "SVC(C=best_C)"},
)
results_typed_in = Mistake(
    "H2.4b",
    "The result is typed in. Compute it from your model: only the report is typed.",
    {
        'evaluate(rbf_model, test_set) | {"gamma": best_gamma}': (
            '{"C": 10, "gamma": 0.03, "test_errors": 54, "n_support": 1439}'
        )
    },
)
report_computed = Mistake(
    "H2.4b",
    "The report is computed, so under grading it shows the small sample. Type in the numbers of "
    "your full-size run.",
    {'{"C": 10, "gamma": 0.03, "test_errors": 54, "n_support": 1439}': "dict(rbf_result)"},
)
hardest_by_coefficient = Mistake(
    "H2.4c",
    "These are support vectors with the largest dual coefficients. Every margin violator has "
    "α = C, so α cannot rank them. Measure how far each falls short of the margin.",
    {RANKING: "np.argsort(-abs(model.dual_coef_[0]))"},
)
hardest_by_distance = Mistake(
    "H2.4c",
    "These are the support vectors nearest to the boundary, with the smallest |f(x)|. One that "
    "lies far on the wrong side violates the margin more.",
    {RANKING: "np.argsort(abs(model.decision_function(X)))"},
)
hardest_by_score = Mistake(
    "H2.4c",
    "These are ranked by f(x) alone. Which side is the wrong one depends on the label.",
    {RANKING: "np.argsort(model.decision_function(X))"},
)
hardest_are_the_easiest = Mistake(
    "H2.4c",
    "These are the support vectors that violate the margin least. Reverse the ranking.",
    {RANKING: f"{RANKING}[::-1]"},
)
hardest_by_misclassification = Mistake(
    "H2.4c",
    "These are just images that the model gets wrong. Rank its support vectors, which are training "
    "images, by how far each falls short of the margin.",
    {
        "X, y = (part[model.support_] for part in train)": "X, y = test_set",
        RANKING: "np.flatnonzero(model.predict(X) != y)",
    },
)
titles_not_the_true_labels = Mistake(
    "H2.4c",
    "An image is titled with the other digit. Title each with its own true label: not the "
    "prediction, and not the label of another row.",
    {"return X[worst], y[worst]": "return X[worst], model.predict(X[worst])"},
)
