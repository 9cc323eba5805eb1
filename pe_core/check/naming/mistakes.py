"""The mistakes that the checker names, in words."""

from typing import NamedTuple


class Mistake(NamedTuple):
    cause: str
    fix: str


MISTAKES = {
    "column-as-pair-index": Mistake(
        "column j gets the exponent 2j / d_model, as if j counted pairs",
        "Give both columns of pair i the exponent 2 * i / d_model; interleaved, i = j // 2.",
    ),
    "exponent-doubled": Mistake(
        "the loop steps by 2 and the exponent doubles it again, which squares the base",
        "With i in range(0, d_model, 2), the exponent is i / d_model, not 2 * i / d_model.",
    ),
    "exponent-halved": Mistake(
        "the exponent is i/d where it should be 2i/d",
        "With i counting pairs, the exponent is 2 * i / d_model.",
    ),
    "exponent-over-length": Mistake(
        "the exponent is divided by the length instead of the width",
        "Divide 2 * i by d_model, not by the number of positions.",
    ),
    "log10-for-log": Mistake(
        "exp is paired with log10 instead of the natural logarithm", "Use log, not log10."
    ),
    "log2-for-log": Mistake(
        "exp is paired with log2 instead of the natural logarithm", "Use log, not log2."
    ),
    "exponent-not-divided": Mistake(
        "the exponent is not divided by d_model, so only the first pair moves",
        "Write base ** (2 * i / d_model), with the division inside the brackets.",
    ),
    "sine-cosine-by-row": Mistake(
        "sine and cosine alternate by row instead of by column",
        "Slice the columns, pe[:, 0::2] and pe[:, 1::2], and not the rows.",
    ),
    "columns-left-empty": Mistake(
        "one column of each pair was never filled",
        "Store both waves: the sines in pe[:, 0::2] and the cosines in pe[:, 1::2], or in halves.",
    ),
    "dropout": Mistake(
        "dropout has zeroed some cells and scaled up the rest",
        "Call model.eval(), and save the table again.",
    ),
    "cosine-own-frequency": Mistake(
        "the cosine gets the exponent (2i + 1) / d_model, so it parts from its sine",
        "Give the cosine the same angle as its sine: the exponent is 2 * i / d_model for both.",
    ),
    "integer-division": Mistake(
        "every exponent is floored to 0, so all pairs turn at one speed",
        "Divide in floating point: 2 * i / d_model, not 2 * i // d_model.",
    ),
    "multiplied-not-divided": Mistake(
        "the position is multiplied by base ** (2i / d_model), so later pairs turn faster",
        "Divide by base ** (2 * i / d_model), or multiply by exp(-log(base) * 2 * i / d_model).",
    ),
    "degrees": Mistake(
        "the angles are taken as degrees",
        "The angles are radians already: pass them to sin and cos unconverted.",
    ),
    "pairs-counted-from-one": Mistake(
        "pairs are counted from 1, so the fastest pair is missing", "Start i at 0."
    ),
    "position-over-length": Mistake(
        "the position is divided by the length", "Use the position itself: 0, 1, 2 and so on."
    ),
    "positions-scaled": Mistake(
        "every angle is multiplied by one stray number",
        "The fastest pair must turn by +1 radian from one position to the next.",
    ),
    "sine-only": Mistake(
        "the columns that should hold cosines hold sines", "Use cos for one column of each pair."
    ),
    "cosine-only": Mistake(
        "the columns that should hold sines hold cosines", "Use sin for one column of each pair."
    ),
    "sine-cosine-swapped": Mistake(
        "the sines stand where the cosines should",
        "Exchange them. In an interleaved table, column 2i is the sine.",
    ),
    "same-row-repeated": Mistake(
        "every row is alike, as when a colon is missing or the batch axis is the position",
        "Give each position its own row: assign to pe[pos], and slice pe[:, :n_pos].",
    ),
    "rows-left-empty": Mistake(
        "some rows were never filled", "Let the loop run over every position."
    ),
    "low-precision-positions": Mistake(
        "positions or angles are computed in 16 bits, so later rows drift or merge",
        "Compute positions, frequencies and angles in float32; cast only the finished table.",
    ),
    "low-precision-frequencies": Mistake(
        "the frequencies are held in 16 bits, so the angles drift with position",
        "Keep the frequencies in float32, also when the model is cast to 16 bits.",
    ),
    "lost-precision": Mistake(
        "the angles are right to only two or three digits",
        "Look for a step in 16 bits or a rounded constant, and compute the angles in float32.",
    ),
    "one-axis-twice": Mistake(
        "both halves of the columns follow the same axis of the grid",
        "Encode the patch's row in one half, and its column in the other.",
    ),
    "patches-out-of-order": Mistake(
        "the patches are listed as if the height and the width were exchanged",
        "List them row by row. Check the order of meshgrid's arguments, and its indexing.",
    ),
    "mixed-pairings": Mistake(
        "the sines pair the columns one way and the cosines another",
        "Use one pairing throughout: neighbours, or the two halves.",
    ),
    "axes-differ": Mistake(
        "the grid's two axes have different bases or layouts",
        "Encode the row and the column with the same function.",
    ),
    "bias-sign": Mistake(
        "the bias rewards distance", "Subtract slope * distance from the score; do not add it."
    ),
    "heads-counted-from-zero": Mistake(
        "the slopes start at 1", "Head h, from 0, has the slope 2 ** (-8 * (h + 1) / n_heads)."
    ),
    "wrong-slopes": Mistake(
        "the slopes are not those of ALiBi",
        "Head h, from 0, has the slope 2 ** (-8 * (h + 1) / n_heads).",
    ),
    "slopes-repeated": Mistake(
        "the slopes start again part of the way through the heads",
        "Compute the slopes for all the heads, then give each device its own slice.",
    ),
    "bucket-edges": Mistake(
        "some offsets at the edge of a bucket fall in its neighbour",
        "Take the floor of log(distance / n_exact) / log(max_distance / n_exact) * n_wide.",
    ),
    "buckets-not-clamped": Mistake(
        "far offsets run past the last bucket",
        "Take the minimum of the bucket and the direction's last bucket.",
    ),
    "offset-reversed": Mistake(
        "the offset is query minus key", "T5's offset is the key's position minus the query's."
    ),
    "not-a-rotation": Mistake(
        "pairs of columns are not simply turned, so lengths or scores change with position",
        "Turn (a, b) into (a cos - b sin, a sin + b cos), with one angle for both columns.",
    ),
    "positions-ignored": Mistake(
        "the angles do not follow the positions that are passed in",
        "Compute the angles from `positions`, not from the row's index.",
    ),
    "cache-position-lost": Mistake(
        "new tokens are counted from position 0, whatever came before them",
        "A new token's position is the number of real tokens in the cache.",
    ),
    "padding-counted": Mistake(
        "padding is counted as positions",
        "Count real tokens alone: ids = (mask.cumsum(-1) - 1).clip(0).",
    ),
    "texts-not-restarted": Mistake(
        "a packed text does not start at position 0",
        "Start the ids again at 0 for each text.",
    ),
    "wrong-axis": Mistake(
        "the angles follow another axis than the sequence's",
        "Line the cosines and sines up with the seq axis, and give them size 1 on the head axis.",
    ),
    "query-key-differ": Mistake(
        "the query and the key are not turned alike",
        "Turn each of them with the same cosines and sines.",
    ),
    "batch-shares-positions": Mistake(
        "every item of the batch gets the first item's positions",
        "Keep the batch axis of the positions: padding gives each item its own.",
    ),
    "rotation-sign": Mistake(
        "both sines have the same sign, so a pair is stretched and not turned",
        "Subtract one and add the other: (a cos - b sin, a sin + b cos).",
    ),
    "half-overwritten": Mistake(
        "one column of each pair is turned, and its new value is used to turn the other",
        "Compute both columns from the old values. A slice is a view, and not a copy.",
    ),
    "not-causal": Mistake(
        "a token attends to those after it",
        "Mask each query's later keys.",
    ),
    "cached-differs": Mistake(
        "decoding from the cache does not give the logits of the whole text",
        "Give new tokens the positions that follow the cache, and turn each key only once.",
    ),
    "padded-differs": Mistake(
        "a text has other logits after padding than alone",
        "Take each row's positions from its own position_ids or mask, also while decoding.",
    ),
    "padding-seen": Mistake(
        "real tokens attend to the padding",
        "Apply attention_mask in every layer.",
    ),
    "packed-differs": Mistake(
        "a text has other logits after another text than alone",
        "Apply the 4D attention_mask in every layer, and take positions from position_ids.",
    ),
    "depends-on-size": Mistake(
        "the encoding changes with the size that is asked for",
        "Use n_pos only for the number of rows, and d_model wherever the width appears.",
    ),
    "odd-width": Mistake(
        "it should work at any width", "At an odd width, fill one cosine fewer than sines."
    ),
    "raises": Mistake("the function fails", "Run it with these arguments, and read the traceback."),
    "unlike-reference": Mistake(
        "this is not the encoding of the reference",
        "Use the reference's settings: trained weights expect exactly its numbers.",
    ),
    "wrong-kind": Mistake("this is another kind of encoding", "Check which array was saved."),
    "wrong-base": Mistake(
        "the base is not the one that was meant",
        "Pass the base through to the frequencies, and check the exponent, 2 * i / d_model.",
    ),
    "wrong-shape": Mistake(
        "the shape is not the one that was meant",
        "Return one row for each position, and one column for each dimension.",
    ),
    "wrong-positions": Mistake(
        "the rows are not at the positions that were meant",
        "Check where the positions start, and their order.",
    ),
}
