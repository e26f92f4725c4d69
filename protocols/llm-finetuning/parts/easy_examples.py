# /// part
# label = "easy examples"
# kind = "loss-selection"
# reference = "sorscher2022beyond"
# aliases = ["low-loss examples", "small-loss selection", "perplexity filtering", "loss filtering"]
# does = """\
#   Examples are scored by the untuned model's loss until a quarter of the budget is spent, and the easy ones, \
#   with the lowest loss (by default half), are trained on."""
# helps = "They are thought to help when data is scarce, or when some answers are wrong."
#
# [params]
# share = { type = "float", default = 0.5, low = 0.001, high = 1, tuned = false }
# ///
from _selection import by_loss, first_share
from _tuner import Selection


def easy_examples(seed: int, *, share: float) -> Selection:
    return lambda subject, examples: first_share(by_loss(subject, examples), share)
