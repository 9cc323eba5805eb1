import math

KEYS = {
    "At d_model 4, what is entry 0": lambda values: math.sin(1),
    # MAE does (He et al. 2022), and ViT does not (Dosovitskiy et al. 2021).
    "Do vision transformers use sinusoids?": lambda values: "Some",
    "How many times a second": lambda values: 1500 / 30 / math.tau,
}
