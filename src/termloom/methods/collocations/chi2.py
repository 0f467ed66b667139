"""Pearson's chi-squared: W (O11·O22 − O12·O21)² over the product of the table's four margins."""

import narwhals as nw

from termloom.methods.collocations.contingency import O11, O12, O21, O22, W

_cross = O11 * O22 - O12 * O21
_margins = (O11 + O12) * (O11 + O21) * (O12 + O22) * (O21 + O22)

SCORE = nw.when(_margins > 0).then(W * _cross * _cross / _margins).otherwise(0.0)
