TESTS += tests/release/bootstrap.test tests/release/manual.test
LONG_TESTS += tests/release/tarball.test

EXTRA_DIST += \
	tests/release/bootstrap.test \
	tests/release/host.c \
	tests/release/manual.test
