"""Random kernels whose every step a model can work out. A trace must have just those steps."""
