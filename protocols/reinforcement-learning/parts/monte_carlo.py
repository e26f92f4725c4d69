# /// part
# label = "Monte Carlo advantages"
# kind = "advantage"
# reference = "sutton2018reinforcement"
# aliases = ["Monte Carlo returns", "n-step returns", "multi-step returns", "full returns"]
# does = """\
#   Monte Carlo advantages use all rewards up to the end of the episode or of the gathered steps, and the critic \
#   only beyond them and as a baseline."""
# helps = "They are thought to depend little on the critic, but to be noisy."
# ///
def monte_carlo(seed: int) -> float:
    return 1.0
