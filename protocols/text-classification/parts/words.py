# /// part
# label = "single words"
# kind = "tokeniser"
# reference = "manning2008introduction"
# aliases = ["unigrams", "word unigrams", "bag of words", "word features", "word tokens", "word-level features"]
# does = "With single words, each word and each punctuation mark is a token, and their order is ignored."
# helps = "They are thought to be enough where the class shows in the choice of words."
# ///
from _classifier import Rewrite


def words(seed: int) -> Rewrite:
    return list
