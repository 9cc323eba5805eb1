"""With the right ids and mask, a cache, pads or a packed neighbour change nothing."""

import numpy as np
import pytest

from pe_core import attention, lab
from pe_core.analysis import batches
from pe_core.lab import characters, model, trained

TEXT, OTHER = characters.tokens(lab.PASSAGE[:40]), characters.tokens(lab.PASSAGE[60:73])
every_scheme = pytest.mark.parametrize("scheme", lab.SCHEMES)


def run(scheme, tokens, **options):
    weights = {name: array.astype(float) for name, array in trained.weights(scheme).items()}
    return model.forward(weights, tokens, scheme, **options).log_probabilities


@every_scheme
@pytest.mark.parametrize("ids", [np.arange(40), np.r_[:20, [0] * 20]], ids=["right", "zeros"])
def test_cached_equals_whole(scheme, ids):
    caches = [attention.Cache() for _ in range(model.N_LAYERS)]
    spans = [(0, 20), (20, 21), (21, 22), (22, 39), (39, 40)]
    parts = [run(scheme, TEXT[a:b], ids=ids[:b], caches=caches) for a, b in spans]
    np.testing.assert_allclose(np.concatenate(parts), run(scheme, TEXT, ids=ids), atol=1e-9)


@every_scheme
@pytest.mark.parametrize("pads", [(5, 0), (0, 5), (2, 3)])
def test_padded_equals_single(scheme, pads):
    is_real = np.pad(np.ones(40, bool), pads)
    ids, mask = batches.padded_ids(is_real), batches.padding_mask(is_real)
    padded = run(scheme, np.pad(TEXT, pads), ids=ids, mask=mask)
    np.testing.assert_allclose(padded[is_real], run(scheme, TEXT), atol=1e-9)


@every_scheme
def test_packed_equals_separate(scheme):
    texts = np.repeat([7, 2], [len(OTHER), len(TEXT)])
    ids, mask = batches.packed_ids(texts), batches.packing_mask(texts)
    packed = run(scheme, np.r_[OTHER, TEXT], ids=ids, mask=mask)
    separate = np.concatenate([run(scheme, OTHER), run(scheme, TEXT)])
    np.testing.assert_allclose(packed, separate, atol=1e-9)


def test_ids_and_masks_agree_with_loops_over_a_batch():
    rng = np.random.default_rng(0)
    is_real, texts = rng.integers(0, 2, (20, 9)), np.sort(rng.integers(0, 3, (20, 9)))
    for row, query, key in np.ndindex(20, 9, 9):
        sees = key == query or (key < query and is_real[row, key])
        assert batches.padding_mask(is_real)[row, query, key] == sees
    for row, place in np.ndindex(20, 9):
        assert batches.packed_ids(texts)[row, place] == place - [*texts[row]].index(
            texts[row, place]
        )
    for query, key in np.ndindex(9, 9):
        sees = key in {query, query - 1, query - 2} or key == 1 <= query
        assert batches.window_mask(9, 3, keep=[1])[query, key] == sees


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("is_real", lambda: batches.padded_ids([0, 2])),
        ("texts", lambda: batches.packed_ids([])),
        ("window", lambda: batches.window_mask(4, 0)),
        ("keep", lambda: batches.window_mask(4, 2, keep=[4])),
        ("ids", lambda: run("learned", TEXT, ids=np.arange(40) + 25)),
        ("ids", lambda: run("rope", TEXT, ids=np.arange(39))),
        ("mask", lambda: run("rope", TEXT, mask=np.zeros((40, 40), bool))),
        ("mask", lambda: run("rope", TEXT, mask=np.ones((40, 40)))),
    ],
)
def test_a_bad_argument_is_named(name, call):
    with pytest.raises(ValueError, match=f"^{name}"):
        call()
