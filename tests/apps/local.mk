# make check-apps [APPS='NAME ...'] [APPS_FLAGS='OPTION ...']
#
# Other people's programs, with and without classert, on the first device. They are large and slow,
# so `make check` leaves them out. Nothing is installed: a test names the package that it lacks.
# APPS_FLAGS has further options for each `classert run`, such as --checks=all.

# The slowest come first, for make -j.
ALL_APPS = piglit-execute clblast clfft pyopencl viennacl hashcat darktable ffmpeg \
	boost-compute piglit-api
APPS = $(ALL_APPS)

PHONY_TARGETS += check-apps
check-apps: all tests/hosts/launch tests/hosts/refusals.la
	@tests=; for app in $(APPS); do \
		test -f "$(srcdir)/tests/apps/$$app.test" || \
			{ echo "APPS: \"$$app\" is none of: $(ALL_APPS)" >&2; exit 2; }; \
		tests="$$tests tests/apps/$$app.test"; \
	done; \
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS="$$tests" TEST_SUITE_LOG=test-suite-apps.log

CLEANFILES += tests/apps/*.log tests/apps/*.trs test-suite-apps.log

EXTRA_DIST += \
	tests/apps/apps.sh \
	tests/apps/boost-compute.supp \
	tests/apps/boost-compute.test \
	tests/apps/boost_compute_work.cpp \
	tests/apps/build.py \
	tests/apps/clblast.test \
	tests/apps/clfft.supp \
	tests/apps/clfft.test \
	tests/apps/cxx.sh \
	tests/apps/darktable.test \
	tests/apps/ffmpeg.test \
	tests/apps/hashcat.supp \
	tests/apps/hashcat.test \
	tests/apps/known.sh \
	tests/apps/piglit-api.supp \
	tests/apps/piglit-api.test \
	tests/apps/piglit-execute.supp \
	tests/apps/piglit-execute.test \
	tests/apps/piglit.sh \
	tests/apps/pyopencl.supp \
	tests/apps/pyopencl.test \
	tests/apps/pyopencl_work.py \
	tests/apps/results.hpp \
	tests/apps/viennacl.supp \
	tests/apps/viennacl.test \
	tests/apps/viennacl_work.cpp
