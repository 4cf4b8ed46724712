differential_tests = \
	tests/differential-groups.test \
	tests/differential-harmless.test \
	tests/differential-idioms.test \
	tests/differential-partings.test \
	tests/differential-traces.test
TESTS += $(differential_tests)
LONG_TESTS += tests/differential.test

EXTRA_DIST += \
	$(differential_tests) \
	tests/differential/datatypes.py \
	tests/differential/forms/__init__.py \
	tests/differential/forms/builder.py \
	tests/differential/forms/check.py \
	tests/differential/forms/kernels.py \
	tests/differential/forms/pointers.py \
	tests/differential/forms/statements.py \
	tests/differential/groups/__init__.py \
	tests/differential/groups/check.py \
	tests/differential/groups/kernels.py \
	tests/differential/groups/model.py \
	tests/differential/hangs.py \
	tests/differential/harmless.py \
	tests/differential/host.py \
	tests/differential/idioms/__init__.py \
	tests/differential/idioms/kernels.py \
	tests/differential/idioms/model.py \
	tests/differential/idioms/steps.py \
	tests/differential/idioms/tree.py \
	tests/differential/main.py \
	tests/differential/nonfinite.py \
	tests/differential/overflows.py \
	tests/differential/partings.py \
	tests/differential/parts.py \
	tests/differential/proofs/__init__.py \
	tests/differential/proofs/check.py \
	tests/differential/proofs/expressions.py \
	tests/differential/proofs/kernels.py \
	tests/differential/proofs/statements.py \
	tests/differential/races/__init__.py \
	tests/differential/races/catalogue.cl \
	tests/differential/races/catalogue.py \
	tests/differential/races/check.py \
	tests/differential/races/kernels.py \
	tests/differential/samples.py \
	tests/differential/sub_groups/__init__.py \
	tests/differential/sub_groups/check.py \
	tests/differential/sub_groups/kernels.py \
	tests/differential/sub_groups/steps.py \
	tests/differential/traces/__init__.py \
	tests/differential/traces/check.py \
	tests/differential/traces/kernels.py \
	tests/differential/traces/model.py \
	tests/differential/trials.py \
	tests/differential/unwritten.py
