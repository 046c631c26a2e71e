"""Set ravel's large ops beside the machine's copy bandwidth, and show how their time grows at ten times the size."""

from __future__ import annotations

import argparse
import math
import statistics
import time

import numpy as np
from kernels import Kernel
from race import Runner
from workloads import Workload, large

# Enough that a cell's first results, which land in new pages, do not decide its time.
FEWEST_TURNS = 20

# Each thread copies its share between two buffers that already exist, which no op that makes a new result can beat by much.
COPY = """
from, to := make([]byte, {bytes}), make([]byte, {bytes})
for i := range 4096 {{ from[i] = byte(i) }}
for n := 4096; n < len(from); n *= 2 {{ copy(from[n:], from[:n]) }}
func copyAll(turns int) time.Duration {{
    start, share := time.Now(), len(from) / arrays.Threads()
    var threads sync.WaitGroup
    for i := range arrays.Threads() {{
        threads.Go(func() {{
            for range turns {{ copy(to[i*share:], from[i*share:(i+1)*share]) }}
        }})
    }}
    threads.Wait()
    return time.Since(start)
}}
turns := 500_000_000/len(from) + 1
fmt.Println(min(copyAll(turns), copyAll(turns), copyAll(turns)).Seconds() / float64(turns))
"""


def measure(runner: Runner, work: Workload) -> tuple[float, str]:
    """Return an op's seconds, and as text its megabytes and its bandwidth beside that of a copy."""
    runner.load(work)
    count = max(runner.calibrate(work), FEWEST_TURNS)
    rounds = []
    for _ in range(5):
        time.sleep(0.25)  # as in the race, the session has time to collect between cells
        rounds.append(runner.seconds(work, count) / count)
    took = statistics.median(rounds)
    moved = int(runner.run("fmt.Println(r.Nbytes())"))
    moved += sum(math.prod(x.shape) * np.dtype(x.dtype).itemsize for x in work.inputs.values())
    copy = float(runner.run(COPY.format(bytes=moved // 2)))
    return took, f"{moved / 1e6:8.1f}{moved / took / 1e9:8.0f}{moved / copy / 1e9:8.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ravel", required=True, help="the binary")
    with Kernel.ravel(parser.parse_args().ravel) as kernel:
        runner = Runner("ravel", kernel)
        columns = f"{'MB':>8}{'GB/s':>8}{'copy':>8}"
        print(f"{'':16}{columns}   at 10x:{columns}{'time':>8}")
        for work, tenfold in zip(large(), large(10_000_000, 6325)):
            (took, row), (longer, larger) = measure(runner, work), measure(runner, tenfold)
            print(f"{work.name:16}{row}{'':10}{larger}{longer / took:7.1f}x", flush=True)


if __name__ == "__main__":
    main()
