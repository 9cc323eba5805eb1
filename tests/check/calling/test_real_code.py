"""Right code, in PyTorch and JAX as people write it, passes at the first call."""

import importlib
import math

import pytest

from pe_core import check

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
rope_code = importlib.import_module("check.calling.rope_code")
pytestmark = pytest.mark.slow


def model(name):
    return importlib.import_module(f"transformers.models.{name}.modeling_{name}")


@pytest.mark.parametrize("name", rope_code.RIGHT)
def test_a_right_rotation_passes(name):
    f, pairing, base, d_head, axes = rope_code.RIGHT[name]
    found = check.rotation(f)
    assert (found.ok, found.pairing, found.base, found.d_model) == (True, pairing, base, d_head)
    assert f"({axes})" in str(found)
    assert check.rotation(f, axes=axes, d_head=d_head)


@pytest.mark.parametrize(
    "scaling",
    [
        {"rope_type": "linear"},
        {"rope_type": "yarn"},
        {"rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 4.0},
    ],
)
def test_a_stretched_model_agrees_with_its_own_config_alone(scaling):
    def config(factor):
        settings = {"factor": factor, "rope_theta": 5e5, "original_max_position_embeddings": 2048}
        return transformers.LlamaConfig(head_dim=128, rope_parameters=scaling | settings)

    apply, rotary = (
        rope_code.hugging_face(config(8.0)),
        model("llama").LlamaRotaryEmbedding(config(8.0)),
    )
    for run, f in ((check.rotation, apply), (check.function, rotary)):
        assert run(f, like=config(8.0).to_dict())
        assert not run(f, like=config(32.0).to_dict())


class Tutorial(torch.nn.Module):
    def __init__(self, d_model, dropout, max_len=100, seq_first=False):
        super().__init__()
        self.dropout, self.seq_first = torch.nn.Dropout(dropout), seq_first
        speeds = torch.exp(torch.arange(0, d_model, 2) * -math.log(1e4) / d_model)
        angles, pe = torch.arange(max_len)[:, None] * speeds, torch.zeros(max_len, d_model)
        pe[:, 0::2], pe[:, 1::2] = angles.sin(), angles.cos()
        self.register_buffer("pe", pe)

    def forward(self, x):
        pe = self.pe[: x.size(0), None] if self.seq_first else self.pe[None, : x.size(1)]
        return self.dropout(x * math.sqrt(x.size(-1)) + pe)


class Timesteps(torch.nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.dim = dim

    def forward(self, time):
        speeds = torch.exp(torch.arange(self.dim // 2) * -math.log(1e4) / (self.dim // 2 - 1))
        angles = time[:, None] * speeds[None, :]
        return torch.cat([angles.sin(), angles.cos()], -1)


TABLES = {
    "a class": (lambda: Tutorial, "sinusoid"),
    "a module in training": (lambda: Tutorial(48, 0.5), "sinusoid"),
    "seq first": (lambda: Tutorial(512, 0.1, 5000, seq_first=True), "sinusoid"),
    "a wrapped module": (
        lambda: (lambda module: lambda x: module(x))(Tutorial(24, 0.5)),
        "sinusoid",
    ),
    "a factory": (lambda: lambda n, d: Tutorial(d, 0.1, n), "sinusoid"),
    "timesteps": (lambda: Timesteps(20), "sinusoid"),
    "timesteps' class": (lambda: Timesteps, "sinusoid"),
    "Whisper": (lambda: model("whisper").sinusoids, "sinusoid"),
    "GPT-J": (lambda: model("gptj").create_sinusoidal_positions, "sinusoid"),
    "M2M100": (
        lambda: model("m2m_100").M2M100SinusoidalPositionalEmbedding.get_embedding,
        "sinusoid",
    ),
    "Llama": (lambda: model("llama").LlamaRotaryEmbedding(transformers.LlamaConfig()), "rope"),
    "T5": (lambda: model("t5").T5Attention._relative_position_bucket, "t5"),
    "MPT": (lambda: model("mpt").build_mpt_alibi_tensor, "alibi"),
}


@pytest.mark.parametrize("name", TABLES)
def test_a_right_table_passes(name):
    make, kind = TABLES[name]
    found = check.function(make())
    assert (found.ok, found.kind) == (True, kind), found


def test_a_module_is_left_in_training():
    module = Tutorial(16, 0.5)
    assert check.function(module)
    assert module.training
    assert module.dropout.training


class Torchtune(torch.nn.Module):
    """Its `view` lets some wrong widths through, and nothing but its cache shows the right one."""

    def __init__(self, dim):
        super().__init__()
        angles = torch.outer(torch.arange(512.0), 1e4 ** -(torch.arange(0, dim, 2) / dim))
        self.register_buffer("cache", torch.stack([angles.cos(), angles.sin()], -1))

    def forward(self, x, input_pos):
        a, b = x.reshape(*x.shape[:-1], -1, 2).unbind(-1)
        cos, sin = self.cache[input_pos].view(-1, a.size(1), 1, a.size(3), 2).unbind(-1)
        return torch.stack([a * cos - b * sin, b * cos + a * sin], -1).flatten(3)


@pytest.mark.parametrize("axes", [None, "batch seq head dim"])
@pytest.mark.parametrize(("d_head", "is_hidden"), [(72, False), (80, True), (96, True)])
def test_a_guessed_width_accuses_no_right_code(d_head, is_hidden, axes):
    module = Torchtune(d_head)
    held = [module]
    found = check.rotation((lambda x, pos: held[0](x, pos)) if is_hidden else module, axes=axes)
    assert (found.ok, found.d_model) == (True, d_head), found


def test_a_failure_at_a_guessed_width_says_so():
    assert "d_head=" in str(check.rotation(lambda x, positions: x))
    assert "d_head=" not in str(check.rotation(lambda x, positions: x, d_head=64))


def test_a_module_may_take_x_and_its_length():
    class Rotary(torch.nn.Module):
        def __init__(self, dim):
            super().__init__()
            self.register_buffer("inv_freq", 1e4 ** -(torch.arange(0, dim, 2) / dim))

        def forward(self, x, seq_len=None):
            angles = torch.outer(torch.arange(seq_len), self.inv_freq).repeat(1, 2)
            return angles.cos().to(x.dtype), angles.sin().to(x.dtype)

    assert check.function(Rotary)
    assert check.function(Rotary(80))


def test_a_refusal_starts_with_the_codes_own_error():
    module = Tutorial(32, 0.1)
    with pytest.raises(ValueError, match=r"checked.\n.*PyTorch.*must match the size") as refusal:
        check.function(lambda x: x.float() + module.pe[: x.size(1), None])
    assert "NumPy" not in str(refusal.value)
