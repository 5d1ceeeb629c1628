"""The annotation model and its checks."""
