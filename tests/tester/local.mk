# `classert test` and captures.

tester_tests = \
	tests/tester/capture.test \
	tests/tester/format.test \
	tests/tester/passing.test \
	tests/tester/runner.test \
	tests/tester/wrapping.test

TESTS += $(tester_tests)
EXTRA_DIST += $(tester_tests) tests/tester/common.sh tests/tester/captured.py \
	tests/tester/arguments.cl tests/tester/images.cl
