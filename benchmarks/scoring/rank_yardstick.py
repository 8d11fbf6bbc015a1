"""Fits evalica's Bradley-Terry model with bootstrap intervals. It runs in the yardsticks' own environment."""

import json
import sys
import time

import evalica
import numpy as np

if __name__ == "__main__":
    table = np.load(sys.argv[1])
    apart = table["pair"][:, 0] != table["pair"][:, 1]
    first, second = table["pair"][apart].T.tolist()
    meanings = {1.0: evalica.Winner.X, 0.0: evalica.Winner.Y, 0.5: evalica.Winner.Draw}
    winners = [meanings[each] for each in table["outcome"][apart].tolist()]
    start = time.process_time()
    fit = evalica.bootstrap(
        evalica.bradley_terry, first, second, winners, bootstrap_method="percentile", random_state=0
    )
    seconds = time.process_time() - start
    strengths = np.log(fit.result.scores.sort_index().to_numpy())
    print(json.dumps({"seconds": seconds, "strengths": (strengths - strengths.mean()).tolist()}))
