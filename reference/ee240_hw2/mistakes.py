"""Known wrong answers, a module for each problem. The right ones are in `variants.py`."""

from wrong.in_logistic import *  # noqa: F403
from wrong.in_perceptron import *  # noqa: F403
from wrong.in_svm import *  # noqa: F403
from wrong.in_xor import *  # noqa: F403
