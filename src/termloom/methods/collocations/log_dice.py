"""logDice: 14 + log2(2 · c(x, y) / (c(x) + c(y))).

Rychlý (2008).
"""

from termloom.methods.collocations.contingency import O11, X, Y

SCORE = 14 + (2 * O11 / (X + Y)).log(2)
