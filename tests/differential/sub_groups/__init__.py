"""Random kernels that use sub-groups, each with one fault that an argument turns on."""
