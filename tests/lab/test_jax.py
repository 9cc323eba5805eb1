"""Training differentiates the app's own forward pass with JAX. Both must compute one function."""

import numpy as np
import pytest

from pe_core import lab
from pe_core.lab import characters, model, trained

pytestmark = pytest.mark.slow

BATCH = characters.tokens(lab.PASSAGE[:82]).reshape(2, 41)  # long enough for the far buckets


@pytest.mark.parametrize("scheme", lab.SCHEMES)
def test_jax_gives_numpys_losses_and_their_slope(scheme):
    import jax  # slow to load, so not at collection

    def loss(weights, batch):
        run = model.forward(weights, batch[:, :-1], scheme)
        losses = model.surprise(run.log_probabilities, batch[:, 1:])
        return losses.mean(), losses

    weights = trained.weights(scheme)
    gradients, losses = jax.jit(jax.grad(loss, has_aux=True))(weights, BATCH)
    np.testing.assert_allclose(losses, loss(weights, BATCH)[1], atol=2e-3)

    # Step each array a little along JAX's gradient, and measure the slope with NumPy in float64.
    exact = {name: array.astype(np.float64) for name, array in weights.items()}
    for name, gradient in gradients.items():
        size = np.linalg.norm(gradient)
        step = 1e-6 * np.asarray(gradient, np.float64) / size
        above, below = (loss(exact | {name: exact[name] + s}, BATCH)[0] for s in (step, -step))
        assert (above - below) / 2e-6 == pytest.approx(size, rel=0.01), name
