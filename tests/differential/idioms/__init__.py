"""Correct kernels, made of the ways in which real programs share work within a group: broadcasts,
reductions, tiles and job queues, in loops, conditions and helpers.

Their twins are the hardest for a CPU driver, which has to turn each barrier into loops.
"""
