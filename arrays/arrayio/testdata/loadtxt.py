"""Prints the seconds that numpy.loadtxt takes on a CSV file, at its best of three."""

import sys
import timeit

import numpy as np

print(min(timeit.repeat(lambda: np.loadtxt(sys.argv[1], delimiter=","), number=1, repeat=3)))
