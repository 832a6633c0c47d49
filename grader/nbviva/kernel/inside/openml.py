"""Answers `fetch_openml` from the assignment's data, since a kernel has no network."""

from pathlib import Path
from typing import Any

import numpy as np

from nbviva.kernel.setup import Setup


def serve_offline(setup: Setup) -> None:
    if not setup.openml:
        return
    import sklearn.datasets
    from sklearn.utils import Bunch

    def fetch_openml(
        name: str | None = None,
        *,
        data_id: int | None = None,
        return_X_y: bool = False,
        as_frame: bool | str = "auto",
        parser: str = "auto",
        **ignored: object,
    ) -> Any:
        """The types are those that scikit-learn's own parsers give."""
        for known, source in setup.openml.items():
            if known == str(name).lower() or (data_id and int(data_id) == source.id):
                break
        else:
            raise OSError(f"grading is offline, and of OpenML has only {', '.join(setup.openml)}")
        with np.load(Path(setup.data, source.file)) as saved:
            X, y = saved["X"], saved["y"].astype(str).astype(object)
        X = X.astype(int if X.dtype.kind in "iu" and parser != "liac-arff" else float)
        columns, frame = [f"{source.column}{n + 1}" for n in range(X.shape[1])], None
        if as_frame:
            import pandas as pd

            X = pd.DataFrame(X, columns=columns, copy=False)
            y = pd.Series(y, name="class", dtype="category")
            frame = None if return_X_y else pd.concat([X, y], axis=1)
        about = {"DESCR": known, "details": {"name": known}, "categories": None, "url": ""}
        names = {"feature_names": columns, "target_names": ["class"]}
        return (X, y) if return_X_y else Bunch(data=X, target=y, frame=frame, **names, **about)

    sklearn.datasets.fetch_openml = fetch_openml
