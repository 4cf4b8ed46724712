# Each .cl file is a test: run.sh hands it to `classert test`.

TEST_EXTENSIONS += .cl
CL_LOG_DRIVER = $(LOG_DRIVER)
CL_LOG_COMPILER = $(top_srcdir)/tests/kernels/run.sh

kernel_tests = \
	tests/kernels/access.cl \
	tests/kernels/assert-calls.cl \
	tests/kernels/assert-operands.cl \
	tests/kernels/atomic-scopes.cl \
	tests/kernels/atomics-c11.cl \
	tests/kernels/axes.cl \
	tests/kernels/barriers.cl \
	tests/kernels/bounds-arrays.cl \
	tests/kernels/bounds-builtins.cl \
	tests/kernels/bounds-origins.cl \
	tests/kernels/bounds-spaces.cl \
	tests/kernels/compilers.cl \
	tests/kernels/declarations.cl \
	tests/kernels/division-lanes.cl \
	tests/kernels/divergence-all.cl \
	tests/kernels/divergence.cl \
	tests/kernels/divergent-calls.cl \
	tests/kernels/division.cl \
	tests/kernels/doubles.cl \
	tests/kernels/events.cl \
	tests/kernels/format-pointers.cl \
	tests/kernels/format-sizes.test \
	tests/kernels/format.cl \
	tests/kernels/full-local.test \
	tests/kernels/generic.cl \
	tests/kernels/group-functions.cl \
	tests/kernels/hang.cl \
	tests/kernels/header-alone.test \
	tests/kernels/images.cl \
	tests/kernels/kept.cl \
	tests/kernels/lockstep.cl \
	tests/kernels/loops-cut.cl \
	tests/kernels/loop-entries.cl \
	tests/kernels/loops.cl \
	tests/kernels/members.cl \
	tests/kernels/nan-fast.cl \
	tests/kernels/nan-sprints.cl \
	tests/kernels/nan.cl \
	tests/kernels/ndebug.cl \
	tests/kernels/nvvm.cl \
	tests/kernels/overflow.cl \
	tests/kernels/print-wrong.cl \
	tests/kernels/print.cl \
	tests/kernels/proofs.cl \
	tests/kernels/ptx.cl \
	tests/kernels/sampler-arguments.cl \
	tests/kernels/samplers.cl \
	tests/kernels/sub-group-barriers.cl \
	tests/kernels/sub-group-bounds.cl \
	tests/kernels/sub-group-forms.cl \
	tests/kernels/sub-group-races.cl \
	tests/kernels/sub-group-uninit.cl \
	tests/kernels/sub-groups.cl \
	tests/kernels/svm.cl \
	tests/kernels/syntax.cl \
	tests/kernels/system-svm.test \
	tests/kernels/together.cl \
	tests/kernels/trials.cl \
	tests/kernels/unannounced.cl \
	tests/kernels/unevaluated.cl \
	tests/kernels/uninit-buffers.test \
	tests/kernels/uninit-wide.cl \
	tests/kernels/uninit.cl \
	tests/kernels/version-1.1.cl

LONG_TESTS += \
	tests/kernels/dialects.test \
	tests/kernels/preprocessing.test \
	tests/kernels/rounding.test
TESTS += $(kernel_tests)
EXTRA_DIST += $(kernel_tests) tests/kernels/run.sh
