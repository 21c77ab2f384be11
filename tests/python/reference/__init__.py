"""Random kernels, and the answers that they must give.

`model`, `interpreter` and `generator` know nothing of the library. `render`, `steps` and `harness`
hand their kernels to it. `python -m reference` searches for failures and shrinks them.
"""
