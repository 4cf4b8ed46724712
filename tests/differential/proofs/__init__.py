"""Kernels whose one access has a computed index, to catch a proof that drops a needed check.

Every expression and statement is made as OpenCL C and as a Python function that means the same. The
functions are the oracle: they share nothing with classert, and give each index that a launch uses.
"""
