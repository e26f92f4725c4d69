# /// part
# label = "cross-entropy"
# kind = "loss"
# reference = "hastie2009elements"
# aliases = ["cross-entropy loss", "softmax loss", "maximum likelihood"]
# does = "The cross-entropy loss is the negative logarithm of the probability given to the target."
# helps = "It is the usual loss, and its minimum lies at the true probabilities."
# ///
from _trainer import Loss


def cross_entropy(seed: int) -> Loss:
    return lambda logs, wanted: -wanted * logs
