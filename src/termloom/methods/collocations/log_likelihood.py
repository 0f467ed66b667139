"""Log-likelihood: 2 Σ O · ln(O/E) over the four cells.

Dunning (1993).
"""

from termloom.methods.collocations.contingency import O11, O12, O21, O22, R11, R12, R21, R22

SCORE = 2 * (O11 * R11.log() + O12 * R12.log() + O21 * R21.log() + O22 * R22.log())
