# /// part
# label = "A-GEM"
# kind = "learner"
# reference = "chaudhry2019efficient"
# aliases = ["averaged gradient episodic memory", "gradient episodic memory", "gradient projection"]
# does = """\
#   A-GEM compares each batch's gradient with that of a random batch from the memory. If they conflict, it projects \
#   the first so that the loss on the memory does not rise, to first order. It uses a network with two hidden layers \
#   of rectified linear units (by default 64 each), in batches of 32, \
#   for a fixed number of passes over each task (by default eight)."""
# helps = """\
#   It is thought to protect old tasks without overfitting the memory, but to do little to tell old classes from new \
#   ones."""
# offers = ["gradients", "memory"]
#
# [slots]
# optimiser = { kinds = ["optimiser"], default = "sgd", least = "sgd" }
# buffer = { kinds = ["buffer"], default = "reservoir", least = "reservoir" }
#
# [params]
# width = { type = "int", default = 64, low = 4, high = 1024, tuned = false, phrase = "{}-unit" }
# epochs = { type = "int", default = 8, low = 1, high = 100, tuned = false, phrase = "{}-epoch" }
# ///
from typing import Any

import numpy as np
from _learner import Learner


class Projected(Learner):
    def gradient(self, x: np.ndarray, y: np.ndarray, old_x: np.ndarray, old_y: np.ndarray) -> np.ndarray:
        rows = self.draw(len(old_y), 64)
        own, reference = self.plain(x, y), self.plain(old_x[rows], old_y[rows])
        overlap = own @ reference
        return own if overlap >= 0 else own - overlap / (reference @ reference + 1e-12) * reference


def a_gem(seed: int, *, optimiser: Any, buffer: Any, width: int, epochs: int) -> Learner:
    return Projected(seed, optimiser, width, epochs, buffer)
