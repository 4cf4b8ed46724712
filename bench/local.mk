# make bench BENCH_FLAGS='--only kernels --kernels matmul,spmv'; BENCH_FLAGS=--help lists the rest.

EXTRA_PROGRAMS += bench/bench-host
bench_bench_host_SOURCES = \
	bench/common.h \
	bench/host/job.c \
	bench/host/job.h \
	bench/host/main.c \
	bench/host/observer.h \
	bench/host/workloads.c \
	bench/host/workloads.h
bench_bench_host_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS)
bench_bench_host_LDADD = $(OPENCL_LIBS) -ldl

# Not a libtool module, so that it lies beside the host and can be copied with it.
bench/observer.so: $(srcdir)/bench/host/observer.c $(srcdir)/bench/host/observer.h \
	$(srcdir)/tests/hosts/layer.c $(srcdir)/tests/hosts/layer.h
	$(AM_V_CCLD)$(MKDIR_P) bench && $(COMPILE) $(OPENCL_CFLAGS) -fPIC -fvisibility=default \
	    -shared $(LDFLAGS) -o $@ $(filter %.c,$^)

# The real programs. Debian's libclblast1 and hashcat are measured too, if they are installed.
bench/venv/ready: $(srcdir)/bench/programs/requirements.txt
	$(AM_V_GEN)python3 -m venv $(@D) && $(@D)/bin/pip install --quiet --requirement $< && touch $@

PHONY_TARGETS += bench
bench: all bench/bench-host$(EXEEXT) bench/observer.so bench/venv/ready
	$(AM_V_at)python3 -B $(srcdir)/bench/driver --classert $(builddir)/bin/classert \
	    --host bench/bench-host$(EXEEXT) --include $(srcdir)/OpenCL \
	    --python bench/venv/bin/python $(BENCH_FLAGS)

distclean-local:
	rm -rf bench/venv

CLEANFILES += bench/bench-host$(EXEEXT) bench/observer.so
EXTRA_DIST += \
	bench/cuda/twins.cu \
	bench/driver/__main__.py \
	bench/driver/builds.py \
	bench/driver/kernel_time.py \
	bench/driver/launches.py \
	bench/driver/measure.py \
	bench/driver/peers.py \
	bench/driver/process.py \
	bench/driver/programs.py \
	bench/driver/setting.py \
	bench/driver/table.py \
	bench/driver/traces.py \
	bench/host/observer.c \
	bench/kernels/allpairs.cl \
	bench/kernels/blur.cl \
	bench/kernels/chase.cl \
	bench/kernels/chase_by_hand.cl \
	bench/kernels/flood.cl \
	bench/kernels/hash.cl \
	bench/kernels/histogram.cl \
	bench/kernels/matmul.cl \
	bench/kernels/reduce.cl \
	bench/kernels/scan.cl \
	bench/kernels/search.cl \
	bench/kernels/search_by_hand.cl \
	bench/kernels/spmv.cl \
	bench/kernels/spmv_by_hand.cl \
	bench/kernels/stencil.cl \
	bench/kernels/stream.cl \
	bench/kernels/tiny_by_hand.cl \
	bench/kernels/tiny_checked.cl \
	bench/kernels/tiny_proved.cl \
	bench/kernels/votes.cl \
	bench/programs/requirements.txt \
	bench/programs/workloads.py \
	bench/ruff.toml
