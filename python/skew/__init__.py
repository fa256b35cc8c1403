"""Runs skew's programs inside PyTorch's process and reports what they did. It judges nothing."""
