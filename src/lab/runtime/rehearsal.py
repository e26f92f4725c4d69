"""Does once, in the warm parent, what the libraries would otherwise do anew on their first use in every trial.

It has only made-up rows, and runs nothing that uses OpenMP, whose threads do not survive a fork.
"""

import contextlib
import sys

import numpy as np


def rehearse() -> None:
    # A lab's own environment may hold any version. Where this fails, trials are only slower.
    with contextlib.suppress(Exception):
        if "sklearn.pipeline" in sys.modules:
            _use_scikit_learn()


def _use_scikit_learn() -> None:
    from sklearn.impute import SimpleImputer
    from sklearn.naive_bayes import GaussianNB
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.utils import parallel

    features, targets = np.arange(24.0).reshape(8, 3), np.arange(8) % 2
    # Python specialises a function's bytecode after eight calls, and a trial would copy each page that this rewrites.
    for _ in range(10):
        model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), GaussianNB())
        model.fit(features, targets).predict_proba(features)
    # It looks at every library that is loaded.
    parallel._get_threadpool_controller()
