"""What a model does about position, read from its Hugging Face config.json. Nothing is downloaded.

>>> model = describe({"model_type": "llama", "head_dim": 4, "rope_theta": 100})
>>> model.scheme, model.groups[0].frequencies().tolist()
('rope', [1.0, 0.1])
"""

from pe_core.configs.files import read
from pe_core.configs.model import Model, Rope
from pe_core.configs.schemes import describe

__all__ = ["Model", "Rope", "describe", "read"]
