"""Times crowd-kit's Dawid-Skene on a file of judgements. It runs in crowd-kit's own environment."""

import sys
import time

import pandas as pd
from crowdkit.aggregation import DawidSkene

if __name__ == "__main__":
    judgements = pd.read_csv(sys.argv[1])
    times = []
    for _ in range(int(sys.argv[2])):
        start = time.process_time()
        DawidSkene().fit(judgements)
        times.append(time.process_time() - start)
    print(min(times))
