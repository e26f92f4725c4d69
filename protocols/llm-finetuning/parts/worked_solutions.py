# /// part
# label = "worked solutions"
# kind = "targets"
# reference = "zelikman2022star"
# aliases = ["rationales", "chain-of-thought fine-tuning", "reasoning traces", "scratchpad", "scratchpads"]
# does = """\
#   With worked solutions, the model is trained on the rationale that the data set gives, where there is one, \
#   followed by the answer."""
# helps = """\
#   They are thought to help with questions of several steps, though each example costs more tokens and replies grow \
#   longer."""
# ///
from collections.abc import Callable

from _tuner import Example


def worked_solutions(seed: int) -> Callable[[Example], str]:
    return lambda example: (
        f"{example['solution']} Answer: {example['answer']}" if example["solution"] else example["answer"]
    )
