# /// part
# label = "dark experience replay"
# kind = "learner"
# reference = "buzzega2020dark"
# aliases = ["logit replay", "replaying logits"]
# does = """\
#   Dark experience replay (DER) stores the logits of each kept example, here as they were at the end of its task, \
#   and penalises the squared change in them on a random batch from the memory. It uses a network with two hidden \
#   layers of rectified linear units (by default 64 each), in batches of 32, \
#   for a fixed number of passes over each task (by default eight)."""
# helps = "It is thought to preserve more of the old function than labels alone do."
# offers = ["gradients", "memory"]
#
# [slots]
# optimiser = { kinds = ["optimiser"], default = "sgd", least = "sgd" }
# buffer = { kinds = ["buffer"], default = "reservoir", least = "reservoir" }
#
# [params]
# width = { type = "int", default = 64, low = 4, high = 1024, tuned = false, phrase = "{}-unit" }
# epochs = { type = "int", default = 8, low = 1, high = 100, tuned = false, phrase = "{}-epoch" }
# alpha = { type = "float", default = 0.5, low = 0.1, high = 2.0, log = true, limits = [0, 100] }
# ///
from typing import Any

from _dark import DarkReplay
from _learner import Learner


def der(seed: int, *, optimiser: Any, buffer: Any, width: int, epochs: int, alpha: float) -> Learner:
    learner = DarkReplay(seed, optimiser, width, epochs, buffer)
    learner.alpha = alpha
    return learner
