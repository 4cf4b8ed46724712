launcher_tests = \
	tests/launcher/commands.test \
	tests/launcher/loader.test \
	tests/launcher/process.test \
	tests/launcher/refusals.test \
	tests/launcher/suppressions.test

LONG_TESTS += tests/launcher/limits.test tests/launcher/options.test tests/launcher/text.test
TESTS += $(launcher_tests)
EXTRA_DIST += $(launcher_tests) tests/launcher/common.sh tests/launcher/faults.cl
