# /// part
# label = "pre-norm blocks"
# kind = "placement"
# reference = "xiong2020layer"
# aliases = ["pre-LN", "pre-normalisation", "pre-normalization", "pre-layer normalisation", "pre-layer normalization"]
# does = "Pre-norm (Pre-LN) blocks normalise the input of each sublayer, and leave the residual path as it is."
# helps = "They are thought to train stably even without warm-up."
# ///
from _attention import Placement


def pre_norm(seed: int) -> Placement:
    return lambda features, sublayer, norm: features + sublayer(norm(features))
