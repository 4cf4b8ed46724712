# --record, and --compare with its folder.

LONG_TESTS += tests/recording/recordings.test
EXTRA_DIST += tests/recording/hosts.py tests/recording/kernels.cl
