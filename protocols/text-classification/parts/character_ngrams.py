# /// part
# label = "character n-grams"
# kind = "tokeniser"
# reference = "zhang2015character"
# aliases = [
#   "char n-grams", "character features", "character-level features", "subword features", "character n-gram features",
# ]
# does = """\
#   With character n-grams, the tokens are the runs of characters within each word, padded by a space at each end, \
#   from three characters up to a given length (by default 4)."""
# helps = "They are thought to cope with misspellings, inflections and rare words."
#
# [params]
# longest = { type = "int", default = 4, low = 3, high = 8, tuned = false }
# ///
from functools import cache

from _classifier import Rewrite


def character_ngrams(seed: int, *, longest: int) -> Rewrite:
    @cache
    def pieces(word: str) -> list[str]:
        padded = f" {word} "
        return [
            padded[start : start + size] for size in range(3, longest + 1) for start in range(len(padded) - size + 1)
        ]

    return lambda found: [piece for word in found for piece in pieces(word)]
