"""Kernels that touch memory in every way that OpenCL C has, with faults that can be switched on."""
