# /// part
# label = "post-norm blocks"
# kind = "placement"
# reference = "xiong2020layer"
# aliases = [
#   "post-LN", "post-normalisation", "post-normalization", "post-layer normalisation", "post-layer normalization",
# ]
# does = "Post-norm (Post-LN) blocks normalise the sum of each sublayer's input and output."
# helps = "They are the original design, and are thought to need warm-up."
# ///
from _attention import Placement


def post_norm(seed: int) -> Placement:
    return lambda features, sublayer, norm: norm(features + sublayer(features))
