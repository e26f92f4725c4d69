# /// part
# label = "ER-ACE"
# kind = "learner"
# reference = "caccia2022new"
# aliases = ["asymmetric cross-entropy", "asymmetric replay", "replay with asymmetric cross-entropy"]
# does = """\
#   ER-ACE is experience replay in which the loss on a new batch counts only the classes present in that batch. The \
#   replayed batch, of which a fifth is here taken from the current task, counts all classes seen so far. It uses a \
#   network with two hidden layers of rectified linear units (by default 64 each), in batches of 32, \
#   for a fixed number of passes over each task (by default eight)."""
# helps = "It is thought to stop new classes from pushing old ones aside."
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


class Asymmetric(Learner):
    def gradient(self, x: np.ndarray, y: np.ndarray, old_x: np.ndarray, old_y: np.ndarray) -> np.ndarray:
        rows = self.draw(len(old_y))
        present = np.bincount(y, minlength=len(self.seen)) > 0
        # The memory changes only between tasks, so some new examples stand in for those that it would hold by now.
        fresh = self.draw(len(y), max(1, len(rows) // 4))
        mixed = self.plain(np.concatenate([old_x[rows], x[fresh]]), np.concatenate([old_y[rows], y[fresh]]))
        return self.plain(x, y, present) + mixed


def er_ace(seed: int, *, optimiser: Any, buffer: Any, width: int, epochs: int) -> Learner:
    return Asymmetric(seed, optimiser, width, epochs, buffer)
