"""Pointwise mutual information: log2(c(x, y) · W / (c(x) · c(y))).

Church and Hanks (1990).
"""

from termloom.methods.collocations.contingency import O11, W, X, Y

SCORE = (O11 * W / (X * Y)).log(2)
