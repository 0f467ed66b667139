"""The two-by-two table of a pair (x, y). All in floats: web-scale products overflow 64 bits."""

import narwhals as nw

_COUNTS = {"o11": "frequency", "x": "left_uses", "y": "right_uses", "w": "all_words"}
O11, X, Y, W, O12, O21, O22 = map(nw.col, [*_COUNTS, "o12", "o21", "o22"])
# Each cell's observed count divided by its expected count; 1 for an empty cell.
R11, R12, R21, R22 = map(nw.col, ["r11", "r12", "r21", "r22"])


def with_cells(pairs: nw.LazyFrame) -> nw.LazyFrame:
    # The cells are stored as columns. If they were expanded inside each formula, Spark would
    # generate code that is too long for Java to compile.
    floats = {cell: nw.col(name).cast(nw.Float64) for cell, name in _COUNTS.items()}
    return (
        pairs.with_columns(**floats)
        .with_columns(o12=(X - O11).clip(lower_bound=0.0), o21=(Y - O11).clip(lower_bound=0.0))
        .with_columns(o22=(W - O11 - O12 - O21).clip(lower_bound=0.0))
        .with_columns(total=O11 + O12 + O21 + O22)
        .with_columns(
            r11=_over_expected(O11, O12, O21),
            r12=_over_expected(O12, O11, O22),
            r21=_over_expected(O21, O22, O11),
            r22=_over_expected(O22, O21, O12),
        )
    )


def _over_expected(cell: nw.Expr, beside: nw.Expr, below: nw.Expr) -> nw.Expr:
    ratio = cell * nw.col("total") / ((cell + beside) * (cell + below))
    return nw.when(cell > 0).then(ratio).otherwise(1.0)
