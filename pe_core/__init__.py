"""How transformers know word order. The maths modules need NumPy alone."""

__version__ = "0.2.0"
