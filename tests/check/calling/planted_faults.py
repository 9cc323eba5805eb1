"""Faults to plant in a transformers model. Each changes the arguments of a call, in place."""

import torch


def n_cached(given):
    cache = given.get("cache")
    return 0 if cache is None else cache.get_seq_length()


def restarts_when_decoding(tokens, given):
    if n_cached(given):
        given["position_ids"] = torch.arange(tokens.shape[1])[None]


def one_late_when_decoding(tokens, given):
    if start := n_cached(given):
        given["position_ids"] = start + 1 + torch.arange(tokens.shape[1])[None]


def counts_padding_when_decoding(tokens, given):
    if n_cached(given):
        given["position_ids"] = None


def drops_the_ids(tokens, given):
    given["position_ids"] = None


def drops_the_mask(tokens, given):
    given["attention_mask"] = None


def drops_the_cache(tokens, given):
    if n_cached(given):
        given["cache"] = given["attention_mask"] = None


def drops_what_parts_packed_texts(tokens, given):
    if given.get("attention_mask") is None or given["attention_mask"].ndim == 4:
        given["attention_mask"] = torch.ones(len(tokens), n_cached(given) + tokens.shape[1]).long()


# The finding for a model that takes position_ids. One with ALiBi has only the faults of masks.
OF_IDS = {
    restarts_when_decoding: "cache-position-lost",
    one_late_when_decoding: "cached-differs",
    counts_padding_when_decoding: "padded-differs",
    drops_the_ids: "positions-ignored",
    drops_what_parts_packed_texts: "packed-differs",
}
OF_MASKS = {drops_the_mask: "padding-seen", drops_the_cache: "cached-differs"}


def planted(model, fault):
    """Return a context in which the model has the fault."""

    def hook(_, args, given):
        fault(args[0], given)
        return args, given

    return model.register_forward_pre_hook(hook, with_kwargs=True)
