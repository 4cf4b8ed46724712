# --compare.

compare_tests = tests/compare/references.test
TESTS += $(compare_tests)
LONG_TESTS += \
	tests/compare/devices.test \
	tests/compare/places.test \
	tests/compare/noise.test \
	tests/compare/reports.test
EXTRA_DIST += $(compare_tests) tests/compare/alike.cl tests/compare/common.sh \
	tests/compare/digits.cl tests/compare/failures.cl tests/compare/hosts.py \
	tests/compare/partings.cl
