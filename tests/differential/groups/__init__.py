"""Kernels whose work-groups pass barriers in conditions, loops and helpers, and return early.

Drivers miscompile some of these even without classert, so a model says what each must give.
"""
