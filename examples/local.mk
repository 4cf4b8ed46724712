# The examples. CMake builds examples/vector-add against an installed tree, in tests/examples.test.

examples_cppflags = $(AM_CPPFLAGS) -DSOURCE_DIR='"$(abs_top_srcdir)"'
examples_ldflags = $(AM_LDFLAGS) -no-install
# A library that comes after the OpenCL loader never sees the host's calls.
examples_libs = libclassert.la $(OPENCL_LIBS)

noinst_PROGRAMS += example
example_SOURCES = examples/example.c examples/common.h
example_CPPFLAGS = $(examples_cppflags)
example_LDFLAGS = $(examples_ldflags)
example_LDADD = $(examples_libs)

noinst_PROGRAMS += examples/header-alone
examples_header_alone_SOURCES = examples/header-alone.c
examples_header_alone_CPPFLAGS = $(examples_cppflags)
examples_header_alone_LDADD = $(OPENCL_LIBS)

noinst_PROGRAMS += examples/accumulator
examples_accumulator_SOURCES = examples/accumulator.c examples/common.h
examples_accumulator_CPPFLAGS = $(examples_cppflags)
examples_accumulator_LDFLAGS = $(examples_ldflags)
examples_accumulator_LDADD = $(examples_libs)

noinst_PROGRAMS += examples/pipeline
examples_pipeline_SOURCES = examples/pipeline.c examples/common.h
examples_pipeline_CPPFLAGS = $(examples_cppflags)
examples_pipeline_LDFLAGS = $(examples_ldflags) -pthread
examples_pipeline_LDADD = $(examples_libs)

noinst_PROGRAMS += examples/random/random
examples_random_random_SOURCES = examples/random/main.c examples/common.h \
	examples/random/xorshift.c examples/random/xorshift.h
examples_random_random_CPPFLAGS = $(examples_cppflags)
examples_random_random_LDFLAGS = $(examples_ldflags)
examples_random_random_LDADD = $(examples_libs) -lm

TESTS += tests/example.test tests/examples.test

EXTRA_DIST += \
	examples/python/histogram.py \
	examples/python/kernel_faults.py \
	examples/python/test_histogram.py \
	examples/vector-add/CMakeLists.txt \
	examples/vector-add/vector-add.cpp \
	kernel/accumulator.cl \
	kernel/example.cl \
	kernel/histogram.cl \
	kernel/pipeline.cl \
	kernel/vector-add.cl \
	kernel/xorshift.cl \
	tests/example.test \
	tests/examples.test
