# /// part
# label = "maximally interfered retrieval"
# kind = "learner"
# reference = "aljundi2019online"
# aliases = ["interfered retrieval", "interference-based replay"]
# does = """\
#   Maximally interfered retrieval (MIR) tries a gradient step of size 0.1 on the new batch, and replays the 32 of \
#   96 random examples from the memory whose loss that step would raise most. It uses a network with two hidden \
#   layers of rectified linear units (by default 64 each), in batches of 32, \
#   for a fixed number of passes over each task (by default eight)."""
# helps = "It is thought to spend replay where forgetting is about to happen."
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


class Interfered(Learner):
    def gradient(self, x: np.ndarray, y: np.ndarray, old_x: np.ndarray, old_y: np.ndarray) -> np.ndarray:
        own, rows = self.plain(x, y), self.draw(len(old_y), 96)
        old_x, old_y = old_x[rows], old_y[rows]
        rise = self.losses(old_x, old_y, self.network.weights - 0.1 * own) - self.losses(old_x, old_y)
        worst = np.argsort(-rise, kind="stable")[:32]
        return own + self.plain(old_x[worst], old_y[worst])


def mir(seed: int, *, optimiser: Any, buffer: Any, width: int, epochs: int) -> Learner:
    return Interfered(seed, optimiser, width, epochs, buffer)
