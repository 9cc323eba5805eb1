KEYS = {
    "GPT-2's table has 1,024 rows of 768": lambda values: 2048 * 768 - 1024 * 768,
    # Vaswani et al. 2017, Table 3, row E.
    "Which paper compared": lambda values: "The first transformer's",
    "Another ViT cuts an image 384": lambda values: len(range(0, 384, 16)),
}
