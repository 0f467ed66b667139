"""Hyphens at line ends: removed from a split word ("fil-ter"), else kept ("oil-cooled")."""

import polars as pl

from termloom.text.frequencies import zipf

# Marks a hyphen at a line's end. No text holds it, as control characters were removed earlier.
_MARK = "\x00"
# Zipf frequencies. Below FAMILIAR, the lists hold many fragments of words.
FAMILIAR = 3.0
COMMON = 3.3
# A one-word (solid) spelling this much rarer than its halves is a typo, such as "longterm".
TYPO_GAP = 2.0


def mend_hyphens(texts: pl.Series, language: str) -> pl.Series:
    marked = texts.str.replace_all(r"([\p{L}\p{N}])-[ \t]*\n[ \t]*([\p{L}\p{N}])", f"$1{_MARK}$2")
    pieces = pl.DataFrame({"piece": marked.str.split(_MARK)}).with_row_index("row").explode("piece")
    row, piece = pl.col("row"), pl.col("piece")
    halves = pieces.with_columns(
        left=piece.str.tail(40).str.extract(r"([\p{L}\p{N}]+)$"),
        right=pl.when(row == row.shift(-1)).then(piece.shift(-1).str.extract(r"^([\p{L}\p{N}]+)")),
    )
    joints = _joints(halves, marked, language)
    # The line break is moved to before the split word. Joining the two lines would give one of
    # double length, and make its neighbours look short, like the last lines of paragraphs.
    rewrapped = piece.str.replace(r"([^\t\n]{30}\S) (\S+)$", "$1\n$2")
    piece = pl.when(pl.col("right").is_null()).then(piece).otherwise(rewrapped)
    return (
        halves.select(row, text=piece + joints)
        .group_by("row", maintain_order=True)
        .agg(pl.col("text").str.join(""))["text"]
    )


def _joints(halves: pl.DataFrame, texts: pl.Series, language: str) -> pl.Series:
    """What goes between each `left` and `right`."""
    left, right = pl.col("left"), pl.col("right")
    halves = halves.select(
        "row",
        left.str.to_lowercase(),
        right.str.to_lowercase(),
        one_case=(left + "-" + right).str.contains(r"^(?:\p{L}\p{Ll}+-\p{Ll}+|\p{Lu}+-\p{Lu}+)$"),
    ).with_columns(solid=left + right, hyphenated=left + "-" + right)
    words = pl.concat([halves[name] for name in ("left", "right", "solid")]).fill_null("")
    zipfs, size = zipf(words, language), len(halves)
    of_left, of_right, of_solid = (pl.lit(zipfs.slice(n * size, size)) for n in range(3))
    of_rarer = pl.min_horizontal(of_left, of_right)
    shorter = pl.min_horizontal(left.str.len_chars(), right.str.len_chars())

    two_words = (of_rarer >= FAMILIAR) & (shorter >= 2)
    # "warfarin-induced": a rare word, then one too long and common to be an ending.
    two_words |= (of_left > 0) & (of_right >= COMMON) & (right.str.len_chars() >= 5)
    known = (of_solid >= COMMON) | (of_solid > 0) & (of_solid > of_rarer - TYPO_GAP)
    solid_uses, hyphenated_uses = _uses(halves, texts)
    return halves.select(
        pl.when(right.is_null())
        .then(pl.lit(""))
        .when(~pl.col("one_case") | (hyphenated_uses > solid_uses))
        .then(pl.lit("-"))
        .when((solid_uses > hyphenated_uses) | known)
        .then(pl.lit(""))
        .when(right.is_in(["and", "or", "und", "oder", "et", "ou"]) & (of_left >= FAMILIAR))
        .then(pl.lit("- "))  # "pre- and postoperative"
        .when(two_words)
        .then(pl.lit("-"))
        .otherwise(pl.lit(""))
    ).to_series()


def _uses(halves: pl.DataFrame, texts: pl.Series) -> tuple[pl.Expr, pl.Expr]:
    """How often each split word occurs elsewhere in its text: as one word, and with a hyphen."""
    wanted = pl.concat([halves["solid"], halves["hyphenated"]]).drop_nulls().unique()
    counts = (
        pl.DataFrame({"word": texts.str.to_lowercase().str.extract_all(r"\p{L}+(?:-\p{L}+)?")})
        .with_row_index("row")
        .explode("word")
        .filter(pl.col("word").is_in(wanted.implode()))
        .group_by("row", "word")
        .len()
    )

    def uses(spelling: str) -> pl.Expr:
        spelled = halves.select("row", word=spelling)
        found = spelled.join(counts, ["row", "word"], "left", maintain_order="left")
        return pl.lit(found["len"].fill_null(0))

    return uses("solid"), uses("hyphenated")
