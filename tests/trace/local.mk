# Traces, and the other ways to look inside a kernel.

trace_tests = \
	tests/trace/chosen.test \
	tests/trace/faults.test \
	tests/trace/hosts.test \
	tests/trace/insertions.test

TESTS += $(trace_tests)
EXTRA_DIST += $(trace_tests) tests/trace/common.sh tests/trace/embedded.py tests/trace/hosts.py \
	tests/trace/pixels.cl tests/trace/places.cl tests/trace/steps.cl
