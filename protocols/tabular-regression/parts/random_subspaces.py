# /// part
# label = "random subspaces"
# phrase = "random-subspace ensemble of {members}"
# kind = "wrapper"
# reference = "ho1998random"
# aliases = ["random subspace", "random subspace method", "feature bagging", "attribute bagging"]
# does = """\
#   The random subspace method fits copies of its base learner (by default 25), each to all rows but a random share \
#   of the features, and averages their predictions."""
# helps = "They are thought to help when the signal is spread over many redundant features."
#
# [slots]
# base = { kinds = ["learner", "wrapper"], default = "tree" }
#
# [params]
# members = { type = "int", default = 25, low = 1, high = 500, tuned = false, phrase = "{}-member" }
# share = { type = "float", default = 0.6, low = 0.4, high = 0.9, limits = [0.01, 1], phrase = "share-{}" }
# ///
from sklearn.base import BaseEstimator
from sklearn.ensemble import BaggingRegressor


def random_subspaces(seed: int, *, base: BaseEstimator, members: int, share: float) -> BaseEstimator:
    return BaggingRegressor(base, n_estimators=members, max_features=float(share), bootstrap=False, random_state=seed)
