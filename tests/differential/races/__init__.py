"""The race check: a catalogue of its forms, and random kernels against a model."""
