"""The subject's terms, each defined once, with a link to the scene that shows it."""

import re
from functools import lru_cache
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    meaning: str  # plain text, one or two sentences
    link: str
    pattern: str = ""  # how a text uses it, where that is not the name or its plural


# fmt: off
TERMS = (
    # What a model does with words
    Term("transformer",
         "The kind of model behind today's chatbots. It reads all the words of a text at once.",
         "./Start?scene=words", r"transformers?(?! library)"),
    Term("attention sink",
         "A token, usually the first, on which heads put the attention that they do not need.",
         "./Generating?scene=window"),
    Term("attention",
         "The step in which each word takes a mix of the words around it, with more of those "
         "that match it well.",
         "./Start?scene=attention", r"(?<!pay )attention"),
    Term("vector",
         "A list of numbers. You can picture it as an arrow, or as a point.",
         "./Course?scene=matrix"),
    Term("embedding",
         "The list of numbers that stands for one word inside a model.",
         "./Adding_to_words?scene=one_vector"),
    Term("token",
         "One piece of text as a model reads it: a word, a part of a word or one character. "
         "Each token has one position, counted from 0.",
         "./Wavelengths?scene=clocks"),
    Term("query",
         "The list of numbers with which a word asks what to look at. It is compared with the "
         "key of each word.",
         "./Why_order?scene=attention", r"quer(?:y|ies)"),
    Term("key",
         "The list of numbers by which a word is found. A word gets much attention when its key "
         "matches the query.",
         "./Why_order?scene=attention",
         r"(?<!answer )(?<!arrow )(?<!config )(?<!teacher's )(?<!room )(?<!the tab )"
         r"keys?(?! (?:idea|point|step)s?\b)"),
    Term("score",
         "How well one word's query matches another word's key: their dot product. A higher "
         "score gets a larger share of the attention.",
         "./Why_order?scene=attention", r"(?<!your )(?<!to )(?<!can )scores?(?! (?:it|them)\b)"),
    Term("softmax",
         "The rule that turns scores into shares that are positive and add up to 1.",
         "./Course?scene=share"),
    Term("weights",
         "A model's weights are the numbers that training sets. Attention weights are another "
         "thing: the shares in one word's mix, which add up to 1.",
         "./Why_order?scene=attention", r"weights"),
    Term("head",
         "One copy of attention, with its own queries. A layer runs several side by side, counted "
         "from 0, and in many models a group of heads shares its keys.",
         "./Attention_bias?scene=slopes", r"(?<!your )heads?(?! (?:for|to|towards|start)\b)"),
    Term("layer",
         "One round of attention, and the arithmetic after it. A model is a stack of layers, "
         "and we count them from 0.",
         "./Adding_to_words?scene=depth"),
    Term("mask",
         "A rule for which tokens each token may look at. A causal mask, which models that write "
         "text use, hides all later tokens.",
         "./Why_order?scene=mask", r"causal(?: mask)?|mask"),
    Term("decoder",
         "A model that writes one token after another. Each token sees only those before it.",
         "./Why_order?scene=mask"),
    Term("encoder",
         "A model that reads its whole input at once. Each token sees those on both sides.",
         "./Images_and_audio?scene=whisper"),
    Term("recurrent network",
         "An older kind of model. It reads one word after another, so it always knows the order.",
         "./Why_order?scene=recurrence", r"recurrent(?: networks?)?|recurrence"),
    Term("context",
         "The tokens that a model can see at one time.",
         "./Wavelengths?scene=ladder"),

    # The sinusoid
    Term("positional encoding",
         "Numbers that tell a model the position of each word.",
         "./Start?scene=table", r"(?:position(?:al)? )?encodings?"),
    Term("sinusoid",
         "A wave with the shape of a sine. “The sinusoid” is the positional encoding of 2017, "
         "a table of such waves.",
         "./Start?scene=table", r"sinusoid(?:s|al)?"),
    Term("clock hand",
         "Our picture of two columns: a hand that turns by a fixed angle for each position. Its "
         "tip is at (sine, cosine).",
         "./Start?scene=hand", r"(?:clock|fast|slow|fastest|slowest) hands?"),
    Term("radian",
         "A unit of angle, about 57 degrees. A whole turn is 2π, or about 6.28, radians.",
         "./Start?scene=hand"),
    Term("sine",
         "How far to the right of the centre the tip of a clock hand is, from −1 to 1.",
         "./Start?scene=shadows"),
    Term("cosine",
         "How far above the centre the tip of a clock hand is, from −1 to 1. The cosine of two "
         "vectors is that of the angle between them: 1 when they point the same way.",
         "./Start?scene=shadows"),
    Term("pair",
         "Two columns that make one clock hand: a sine and a cosine in the sinusoid, or two "
         "numbers of a query or key in RoPE. Pair 0 is the fastest.",
         "./Wavelengths?scene=clocks",
         r"pair(?= \d)|(?:(?<=each )|(?<=fastest )|(?<=slowest )|(?<=slow )|(?<=fast ))"
         r"pairs?(?! of (?:positions|words|rows|patches))"),
    Term("wavelength",
         "How many tokens a clock hand takes to make one whole turn.",
         "./Wavelengths?scene=ladder"),
    Term("frequency",
         "The speed of a clock hand: the angle that it turns for each token.",
         "./Wavelengths?scene=clocks", r"frequenc(?:y|ies)"),
    Term("d_model",
         "How many numbers stand for each word, and so how many columns the table has.",
         "./Start?scene=formula"),
    Term("n_pos",
         "How many positions, and so how many rows, the table has.",
         "./Wavelengths?scene=heatmap"),
    Term("base",
         "The number that sets the range of speeds: the slowest clock hand is up to this many "
         "times slower than the fastest. The 2017 paper uses 10,000.",
         "./Course?scene=base", r"bases?(?! (?:model|path|url)\b)"),
    Term("heatmap",
         "A table drawn in colours. Here orange is above 0 and blue is below 0.",
         "./Start?scene=table"),
    Term("interleaved",
         "With the two columns of each pair side by side: columns 0 and 1 make one clock hand, "
         "and columns 2 and 3 the next.",
         "./RoPE?scene=pairings"),

    # Comparing and moving rows
    Term("dot product",
         "Multiply two lists number by number, then add up the results. It is large when the "
         "lists are alike.",
         "./Start?scene=dot"),
    Term("offset",
         "The gap from one position to another. From position 20 to position 23 it is 3.",
         "./Start?scene=dot"),
    Term("matrix",
         "A table of numbers that makes a new list from an old one. Each new number is the dot "
         "product of one row of the table with the old list.",
         "./Course?scene=matrix", r"(?:rotation )?matri(?:x|ces)"),
    Term("absolute position",
         "Where a word is, counted from the start of the text.",
         "./RoPE?scene=shift"),
    Term("relative position",
         "Where a word is, counted from another word. It stays the same when both words move "
         "together.",
         "./RoPE?scene=shift"),
    Term("concatenate",
         "To join two lists end to end, making one longer list.",
         "./Adding_to_words?scene=concatenate", r"concatenat(?:e[sd]?|ing|ion)"),

    # What came after
    Term("RoPE",
         "Rotary position embedding. It adds nothing to a word: in every layer it turns the "
         "queries and keys, two numbers at a time, like clock hands.",
         "./Course?scene=rope", r"RoPE|rotary(?: position)?(?: embeddings?)?"),
    Term("d_head",
         "How many numbers one head has in each query and each key.",
         "./RoPE?scene=decay"),
    Term("half-split",
         "With each column of the first half paired with the same column of the second half.",
         "./RoPE?scene=pairings"),
    Term("linear stretching",
         "Slowing all of RoPE's clock hands by one factor, so that a longer text fits the angles "
         "seen in training.",
         "./RoPE?scene=stretch", r"linear stretching|position interpolation"),
    Term("stretching",
         "Slowing RoPE's clock hands, so that a model can read a longer text than it learned on.",
         "./RoPE?scene=stretch", r"stretch(?:ing|ed)"),
    Term("NTK scaling",
         "Fitting RoPE to a longer text by raising the base, which slows the slow hands most. "
         "The dynamic kind raises it further as the text grows.",
         "./RoPE?scene=stretch", r"(?:dynamic )?NTK(?: scaling)?"),
    Term("YaRN",
         "Fitting RoPE to a longer text by slowing the slow hands and leaving the fast ones.",
         "./RoPE?scene=stretch"),
    Term("bias",
         "A number that is added to a score. Here it depends on how far apart the two words are.",
         "./Attention_bias?scene=slopes", r"bias(?:es)?"),
    Term("ALiBi",
         "Attention with linear biases. The further away a word is, the more is taken off its "
         "score.",
         "./Attention_bias?scene=slopes"),
    Term("T5",
         "A language model of 2019. It learns a number to add to the score for each group of "
         "offsets.",
         "./Attention_bias?scene=t5"),
    Term("bucket",
         "A group of offsets that share one learned number.",
         "./Attention_bias?scene=t5"),
    Term("Shaw's vectors",
         "One learned vector for each offset, added to the key. All offsets past a limit share "
         "one vector.",
         "./Attention_bias?scene=shaw", r"Shaw(?:['’]s(?: vectors)?)?(?! et al)"),
    Term("learned table",
         "A positional encoding with no formula. Training sets one row for each position, up to "
         "a fixed last row.",
         "./Learned_tables?scene=heatmap"),
    Term("M-RoPE",
         "RoPE with three ids for each token: time, row and column. Each id turns some of the "
         "pairs.",
         "./Images_and_audio?scene=mrope"),

    # While a model writes
    Term("KV cache",
         "The keys of the tokens so far, and the values that attention mixes. A model that writes "
         "keeps them, so as not to compute them again.",
         "./Generating?scene=cache", r"KV cache|(?<=the )cache"),
    Term("position id",
         "The position that a model is told for a token. It is usually 0, 1, 2 and so on, but the "
         "program chooses it.",
         "./Generating?scene=cache", r"(?:position )?ids?"),
    Term("padding",
         "Empty tokens, called pads, that bring texts to one length so that they can be run "
         "together.",
         "./Generating?scene=padding", r"padding|pads?"),
    Term("packing",
         "Putting several texts into one row of tokens, so that no room is wasted.",
         "./Generating?scene=packing", r"packing|packs"),
    Term("sliding window",
         "A rule that lets each token see only the latest few tokens.",
         "./Generating?scene=window"),

    # Real models
    Term("GPT-2",
         "A language model of 2019 that writes text. It has a learned table of 1,024 positions.",
         "./Learned_tables?scene=heatmap"),
    Term("BERT",
         "A language model of 2018 that fills in missing words. It has a learned table of 512 "
         "positions.",
         "./Learned_tables?scene=heatmap&model=BERT"),
    Term("Llama",
         "A family of language models, from 2023 on, that use RoPE.",
         "./Real_models?scene=layers"),
    Term("SmolLM2",
         "A small language model of 2024 that uses RoPE.",
         "./Real_models?scene=broken"),
    Term("config",
         "The file config.json, which comes with a model and lists its sizes and settings.",
         "./Real_models?scene=wavelengths", r"config(?:s|\.json)?"),
    Term("ViT",
         "The vision transformer. It reads an image as a list of small squares.",
         "./Images_and_audio?scene=vit", r"ViT|vision transformers?"),
    Term("MAE",
         "Masked autoencoder: a vision transformer that learns by filling in hidden patches.",
         "./Images_and_audio?scene=halves"),
    Term("patch",
         "A small square of an image. A vision transformer treats it as one token.",
         "./Images_and_audio?scene=patch", r"patch(?:es)?"),
    Term("class token",
         "An extra token at position 0, whose output stands for the whole input.",
         "./Learned_tables?scene=heatmap&model=ViT"),
    Term("Whisper",
         "A model that writes down speech. Each of its positions is 20 milliseconds of sound.",
         "./Images_and_audio?scene=whisper"),

    # Measuring
    Term("training length",
         "The length of the texts on which a model did its main training. A stretched model is "
         "often trained further on longer ones.",
         "./Longer_than_training?scene=edge"),
    Term("training",
         "How a model learns: it makes guesses about many examples, and after each guess its "
         "numbers change a little, to do better.",
         "./Course?scene=training", r"training|(?:un)?trained"),
    Term("perplexity",
         "How unsure a model is about the next token. Perplexity 5 is as unsure as a choice "
         "among 5, so lower is better.",
         "./Longer_than_training?scene=edge", r"perplexit(?:y|ies)"),
    Term("nat",
         "A unit of surprise. A token to which the model gave the chance p costs −ln p nats.",
         "./Longer_than_training?scene=text"),
    Term("BLEU",
         "A mark from 0 to 100 for how close a model's translation is to a person's.",
         "./Longer_than_training?scene=published"),
    Term("variance",
         "How much numbers spread out: their mean squared distance from their average.",
         "./Learned_tables?scene=helix"),
    Term("standard deviation",
         "The typical distance of numbers from their average: the square root of the variance.",
         "./Adding_to_words?scene=drowning"),
    Term("principal component",
         "One of the directions in which the rows of a table differ most.",
         "./Learned_tables?scene=helix", r"(?:principal )?components?"),
    Term("helix",
         "A curve that goes round a circle while it moves forward, like a spring.",
         "./Learned_tables?scene=helix"),
    Term("random walk",
         "A path in which each step is chosen by chance. It shows what a table with no plan "
         "would look like.",
         "./Learned_tables?scene=waves"),
    Term("spectrum",
         "How much of each wavelength a signal holds.",
         "./Learned_tables?scene=waves", r"spectr(?:um|a)"),
    Term("probe",
         "A simple formula, fitted to read one fact, such as position, from a model's numbers.",
         "./Adding_to_words?scene=depth"),
    Term("log scale",
         "An axis on which each equal step multiplies the value: 1, 10, 100, 1,000.",
         "./Wavelengths?scene=ladder", r"log (?:scale|axis)"),
    Term("float",
         "A number as a computer stores it, in 16, 32 or 64 bits. Fewer bits keep fewer digits: "
         "bfloat16 cannot tell 256 from 257.",
         "./Rotation?scene=error", r"b?float(?:16|32|64|s)?"),
)
# fmt: on

# One group for each term. A hyphen joins a name, as in "bert-base", so it does not end a word.
_USE = re.compile(
    r"(?<![\w-])(?:"
    + "|".join(f"({term.pattern or re.escape(term.name) + 's?'})" for term in TERMS)
    + r")(?![\w-])",
    re.IGNORECASE,
)


@lru_cache(maxsize=2048)  # the words between a caption's numbers seldom change
def uses(text: str) -> tuple[tuple[re.Match[str], Term], ...]:
    """Return each use of a term in a run of plain text, in order.

    >>> [(use[0], term.name) for use, term in uses("The answer key lists queries and keys.")]
    [('queries', 'query'), ('keys', 'key')]
    """
    return tuple((use, TERMS[(use.lastindex or 0) - 1]) for use in _USE.finditer(text))
