# /// part
# label = "one-step advantages"
# kind = "advantage"
# reference = "sutton2018reinforcement"
# aliases = ["one-step TD", "TD errors", "temporal-difference errors", "TD(0)"]
# does = """\
#   One-step advantages are the reward plus the critic's discounted value of the next state, less its value of this \
#   one."""
# helps = "They are thought to have little variance, but to mislead while the critic is poor."
# ///
def td_error(seed: int) -> float:
    return 0.0
