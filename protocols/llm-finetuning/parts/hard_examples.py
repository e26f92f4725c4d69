# /// part
# label = "hard examples"
# kind = "loss-selection"
# reference = "sorscher2022beyond"
# aliases = ["high-loss examples", "hard example mining", "difficult examples", "loss-based selection"]
# does = """\
#   Examples are scored by the untuned model's loss until a quarter of the budget is spent, and the hard ones, \
#   with the highest loss (by default half), are trained on."""
# helps = "They are thought to help when data is plentiful and clean."
#
# [params]
# share = { type = "float", default = 0.5, low = 0.001, high = 1, tuned = false }
# ///
from _selection import by_loss, first_share
from _tuner import Selection


def hard_examples(seed: int, *, share: float) -> Selection:
    return lambda subject, examples: first_share(by_loss(subject, examples)[::-1], share)
