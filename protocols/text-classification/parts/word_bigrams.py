# /// part
# label = "word bigrams"
# kind = "tokeniser"
# reference = "wang2012baselines"
# aliases = ["bigrams", "word n-grams", "word pairs", "bigram features"]
# does = """\
#   With word bigrams, the tokens are the words, and every run of adjacent words up to a given length (by default \
#   2)."""
# helps = "They are thought to help with sentiment and intent, where short phrases matter."
#
# [params]
# longest = { type = "int", default = 2, low = 2, high = 5, tuned = false }
# ///
from _classifier import Rewrite


def word_bigrams(seed: int, *, longest: int) -> Rewrite:
    return lambda found: [
        " ".join(found[start : start + size])
        for size in range(1, longest + 1)
        for start in range(len(found) - size + 1)
    ]
