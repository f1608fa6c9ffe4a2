"""Everyday Python for numba: rewrites of a user's functions, each into code that means the same and that compiles.

`rewriter` applies them. `syntax` rewrites expressions into calls of `operations` and `spelling`, and `constants` turns
the containers at the top of a file into data. The interpreter always runs the function as it was written.
"""
