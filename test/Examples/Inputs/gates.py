"""Writes keys of length 1, slow decays and betas for the gated delta rule.

Usage: gates.py PREFIX HEADS LENGTH
"""

import sys

import numpy as np

prefix, shape = sys.argv[1], tuple(map(int, sys.argv[2:]))
random = np.random.default_rng(0)
# Keys that lean one way make the triangular system matter.
keys = random.normal(0.5, 1, (*shape, 128))
np.save(f"{prefix}.k.npy", keys / np.linalg.norm(keys, axis=-1, keepdims=True))
np.save(f"{prefix}.g.npy", -0.05 * random.random(shape))
np.save(f"{prefix}.beta.npy", random.random(shape))
