# /// part
# label = "raw observations"
# kind = "features"
# reference = "sutton2018reinforcement"
# aliases = ["raw features", "linear features", "raw inputs"]
# does = "The features are the observations themselves and a constant. Integer states get a table instead."
# helps = "They are thought to be enough for some policies, but seldom for values."
# ///
from _features import Features


def raw_observations(seed: int) -> Features:
    return Features()
