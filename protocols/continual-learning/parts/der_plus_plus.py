# /// part
# label = "DER++"
# kind = "learner"
# reference = "buzzega2020dark"
# aliases = ["DERpp", "dark experience replay plus plus"]
# does = """\
#   DER++ penalises the squared change in the logits that kept examples had at the end of their task, and also \
#   replays their labels on a second batch from the memory. It uses a network with two hidden layers of rectified \
#   linear units (by default 64 each), in batches of 32, \
#   for a fixed number of passes over each task (by default eight)."""
# helps = "It is thought to combine the strengths of replaying logits and labels."
# offers = ["gradients", "memory"]
#
# [slots]
# optimiser = { kinds = ["optimiser"], default = "sgd", least = "sgd" }
# buffer = { kinds = ["buffer"], default = "reservoir", least = "reservoir" }
#
# [params]
# width = { type = "int", default = 64, low = 4, high = 1024, tuned = false, phrase = "{}-unit" }
# epochs = { type = "int", default = 8, low = 1, high = 100, tuned = false, phrase = "{}-epoch" }
# alpha = { type = "float", default = 0.2, low = 0.03, high = 1.0, log = true, limits = [0, 100] }
# beta = { type = "float", default = 1.0, low = 0.3, high = 2.0, log = true, limits = [0, 100] }
# ///
from typing import Any

from _dark import DarkReplay
from _learner import Learner


def der_plus_plus(
    seed: int, *, optimiser: Any, buffer: Any, width: int, epochs: int, alpha: float, beta: float
) -> Learner:
    learner = DarkReplay(seed, optimiser, width, epochs, buffer)
    learner.alpha, learner.beta = alpha, beta
    return learner
