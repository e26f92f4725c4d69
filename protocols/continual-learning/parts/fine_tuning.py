# /// part
# label = "fine-tuning"
# kind = "learner"
# reference = "goodfellow2014empirical"
# aliases = ["naive fine-tuning", "sequential fine-tuning", "sequential training", "plain fine-tuning", "no replay"]
# does = """\
#   Fine-tuning trains on each task in turn, with cross-entropy over the classes seen so far, and keeps no examples. \
#   It uses a network with two hidden layers of rectified linear units (by default 64 each), in batches of 32, \
#   for a fixed number of passes over each task (by default eight)."""
# helps = "It shows how much is forgotten when nothing is done about it."
# offers = ["gradients"]
#
# [slots]
# optimiser = { kinds = ["optimiser"], default = "sgd", least = "sgd" }
#
# [params]
# width = { type = "int", default = 64, low = 4, high = 1024, tuned = false, phrase = "{}-unit" }
# epochs = { type = "int", default = 8, low = 1, high = 100, tuned = false, phrase = "{}-epoch" }
# ///
from typing import Any

from _learner import Learner


def fine_tuning(seed: int, *, optimiser: Any, width: int, epochs: int) -> Learner:
    return Learner(seed, optimiser, width, epochs)
