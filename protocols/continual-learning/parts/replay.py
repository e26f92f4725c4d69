# /// part
# label = "experience replay"
# kind = "learner"
# reference = "chaudhry2019tiny"
# aliases = ["ER", "replay buffer", "replay buffers", "episodic memory", "memory replay", "simple replay"]
# does = """\
#   Experience replay adds the loss of a random batch from the replay memory to that of each batch of the current \
#   task. It uses a network with two hidden layers of rectified linear units (by default 64 each), in batches of 32, \
#   for a fixed number of passes over each task (by default eight)."""
# helps = "It is thought to be hard to beat, even with a small memory."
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


class Replay(Learner):
    def gradient(self, x: np.ndarray, y: np.ndarray, old_x: np.ndarray, old_y: np.ndarray) -> np.ndarray:
        rows = self.draw(len(old_y))
        return self.plain(x, y) + self.plain(old_x[rows], old_y[rows])


def replay(seed: int, *, optimiser: Any, buffer: Any, width: int, epochs: int) -> Learner:
    return Replay(seed, optimiser, width, epochs, buffer)
