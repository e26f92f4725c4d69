# /// part
# label = "diverse examples"
# kind = "selection"
# reference = "sener2018active"
# aliases = ["diversity", "diverse selection", "coreset", "core-set", "coreset selection", "k-center"]
# does = """\
#   A core-set of diverse examples (by default half) is trained on. Each next one is the question whose character \
#   n-grams are least like those of the nearest one already chosen."""
# helps = "They are thought to help when many examples are near copies."
#
# [params]
# share = { type = "float", default = 0.5, low = 0.001, high = 1, tuned = false }
# ///
from typing import Any

import numpy as np
from _tuner import Example, Selection
from sklearn.feature_extraction.text import TfidfVectorizer


def diverse_examples(seed: int, *, share: float) -> Selection:
    def select(_subject: Any, examples: list[Example]) -> list[int]:
        vectoriser = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4))
        vectors = vectoriser.fit_transform([example["question"] for example in examples])
        chosen, likeness = [0], np.zeros(len(examples))
        while len(chosen) < round(share * len(examples)):
            likeness = np.maximum(likeness, (vectors @ vectors[chosen[-1]].T).toarray()[:, 0])
            likeness[chosen[-1]] = np.inf
            chosen.append(int(likeness.argmin()))
        return chosen

    return select
