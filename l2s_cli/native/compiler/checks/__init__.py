"""Checks that a user's function means the same compiled as in Python. Kernels get none of them."""
