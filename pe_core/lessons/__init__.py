"""What one lesson alone computes. Each module is named after its page."""
