"""check.decoder on tiny models with random weights."""

import importlib

import pytest

from pe_core import check

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
faults = importlib.import_module("check.calling.planted_faults")
pytestmark = pytest.mark.slow


def tiny(model_type, **settings):
    torch.manual_seed(0)
    sizes = {"vocab_size": 60, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model(model_type, **sizes | settings)
    return transformers.AutoModelForCausalLM.from_config(config)


MODELS = {
    "a table": lambda: tiny("gpt2", n_positions=32),
    "RoPE": lambda: tiny("llama", intermediate_size=32),
    "RoPE in 16 bits": lambda: tiny("llama", intermediate_size=32).bfloat16(),
    "ALiBi": lambda: tiny("bloom"),
}


@pytest.mark.parametrize(
    ("name", "passed", "padding_needs_ids"),
    [
        ("a table", [True, True, True, False], True),
        ("RoPE", [True, True, True, True], False),
        ("RoPE in 16 bits", [True, True, True, True], False),
        ("ALiBi", [True, True, None, None], False),
    ],
)
def test_a_right_model_passes_with_what_its_caller_must_pass(name, passed, padding_needs_ids):
    found = check.decoder(MODELS[name]())
    assert found, found
    assert [score.passed for score in found.scores] == passed
    assert ("position_ids" in found.scores[1].evidence) == padding_needs_ids


@pytest.mark.parametrize(
    ("name", "fault", "finding"),
    [
        (name, fault, finding)
        for name in MODELS
        for fault, finding in (faults.OF_MASKS | ({} if name == "ALiBi" else faults.OF_IDS)).items()
    ],
)
def test_a_planted_fault_is_named(name, fault, finding):
    model = MODELS[name]()
    with faults.planted(model, fault):
        found = check.decoder(model)
    assert (found.verdict, found.findings[0]) == ("mistake", finding), found


def test_a_rope_that_turns_only_the_query_fails(monkeypatch):
    llama = importlib.import_module("transformers.models.llama.modeling_llama")
    apply = llama.apply_rotary_pos_emb
    monkeypatch.setattr(llama, "apply_rotary_pos_emb", lambda q, k, *cs: (apply(q, k, *cs)[0], k))
    found = check.decoder(MODELS["RoPE"]())
    assert (found.ok, found.offset_only) == (False, False)


def test_an_alibi_that_is_reversed_while_decoding_fails():
    model = MODELS["ALiBi"]()

    def reverse(_, args, given):
        return args, given | {"alibi": given["alibi"].flip(-1)} if args[0].shape[1] == 1 else given

    model.transformer.h[0].register_forward_pre_hook(reverse, with_kwargs=True)
    assert check.decoder(model).findings == ["cached-differs"]


def test_a_model_may_call_its_cache_past_key_values_and_return_a_tuple():
    class Older(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.inner = MODELS["a table"]()

        def forward(self, input_ids, past_key_values=None, position_ids=None, **others):
            out = self.inner(input_ids, cache=past_key_values, position_ids=position_ids, **others)
            return out.logits, out.cache

    assert [score.passed for score in check.decoder(Older()).scores] == [True, True, True, False]


def test_an_encoder_is_not_causal():
    config = transformers.BertConfig(vocab_size=60, hidden_size=24, num_hidden_layers=1)
    config.initializer_range = 0.2
    assert check.decoder(transformers.BertForMaskedLM(config)).findings == ["not-causal"]


def test_the_model_is_left_as_it_was():
    model = MODELS["RoPE in 16 bits"]().train()
    model.lm_head.eval()
    before = {name: value.clone() for name, value in model.state_dict().items()}
    modes, seed = [part.training for part in model.modules()], torch.get_rng_state()
    assert check.decoder(model)
    torch.testing.assert_close(model.state_dict(), before, rtol=0, atol=0)
    assert [part.training for part in model.modules()] == modes
    assert torch.equal(torch.get_rng_state(), seed)
    assert all(each.grad is None and each.requires_grad for each in model.parameters())


@pytest.mark.parametrize(
    "model",
    [
        "gpt2",
        torch.nn.Linear(4, 4),
        torch.nn.Sequential(torch.nn.Embedding(9, 4), torch.nn.Linear(5, 5)),
    ],
)
def test_what_cannot_be_run_gets_an_error_and_no_verdict(model):
    with pytest.raises(ValueError, match="model"):
        check.decoder(model)
