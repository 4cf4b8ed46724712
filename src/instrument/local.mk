# The instrumenter, and the device code that it puts in front of every twin.

pkglibexec_PROGRAMS = libexec/classert/classert-instrument
libexec_classert_classert_instrument_SOURCES = \
	src/instrument/analysis/calls.c \
	src/instrument/analysis/calls.h \
	src/instrument/analysis/data_free.c \
	src/instrument/analysis/data_free.h \
	src/instrument/analysis/dependence.c \
	src/instrument/analysis/dependence.h \
	src/instrument/analysis/flows.c \
	src/instrument/analysis/flows.h \
	src/instrument/analysis/initialisers.c \
	src/instrument/analysis/initialisers.h \
	src/instrument/analysis/intervals.c \
	src/instrument/analysis/intervals.h \
	src/instrument/analysis/lanes.c \
	src/instrument/analysis/lanes.h \
	src/instrument/analysis/lvalue.c \
	src/instrument/analysis/lvalue.h \
	src/instrument/analysis/origin.c \
	src/instrument/analysis/origin.h \
	src/instrument/analysis/repeats.c \
	src/instrument/analysis/repeats.h \
	src/instrument/analysis/splits.c \
	src/instrument/analysis/splits.h \
	src/instrument/analysis/statements.c \
	src/instrument/analysis/statements.h \
	src/instrument/analysis/uniform.c \
	src/instrument/analysis/uniform.h \
	src/instrument/analysis/world.c \
	src/instrument/analysis/world.h \
	src/instrument/checks/assertion.c \
	src/instrument/checks/barriers/apart.c \
	src/instrument/checks/barriers/barriers.h \
	src/instrument/checks/barriers/votes.c \
	src/instrument/checks/bounds.c \
	src/instrument/checks/checks.c \
	src/instrument/checks/checks.h \
	src/instrument/checks/conversion.c \
	src/instrument/checks/division.c \
	src/instrument/checks/events.c \
	src/instrument/checks/events.h \
	src/instrument/checks/footprints.c \
	src/instrument/checks/format.c \
	src/instrument/checks/format.h \
	src/instrument/checks/hang/hang.c \
	src/instrument/checks/hang/hang.h \
	src/instrument/checks/images.c \
	src/instrument/checks/launches.c \
	src/instrument/checks/loops.c \
	src/instrument/checks/loops.h \
	src/instrument/checks/memory/access.c \
	src/instrument/checks/memory/access.h \
	src/instrument/checks/memory/ahead.c \
	src/instrument/checks/memory/ahead.h \
	src/instrument/checks/memory/async.c \
	src/instrument/checks/memory/builtins.c \
	src/instrument/checks/memory/lvalues.c \
	src/instrument/checks/memory/operands.c \
	src/instrument/checks/memory/operands.h \
	src/instrument/checks/nan/holders.c \
	src/instrument/checks/nan/holders.h \
	src/instrument/checks/nan/nan.c \
	src/instrument/checks/nan/nan.h \
	src/instrument/checks/nan/pure.c \
	src/instrument/checks/nan/pure.h \
	src/instrument/checks/nan/reruns.c \
	src/instrument/checks/nan/routes.c \
	src/instrument/checks/nan/routes.h \
	src/instrument/checks/nan/sprints.c \
	src/instrument/checks/nan/sprints.h \
	src/instrument/checks/nan/steps.c \
	src/instrument/checks/nan/steps.h \
	src/instrument/checks/nan/uses.c \
	src/instrument/checks/nan/uses.h \
	src/instrument/checks/overflow.c \
	src/instrument/checks/overflow.h \
	src/instrument/checks/peers/fates.c \
	src/instrument/checks/peers/peers.c \
	src/instrument/checks/peers/peers.h \
	src/instrument/checks/print.c \
	src/instrument/checks/printf.c \
	src/instrument/checks/race/accesses.c \
	src/instrument/checks/race/bytes.c \
	src/instrument/checks/race/bytes.h \
	src/instrument/checks/race/copies.c \
	src/instrument/checks/race/frame.c \
	src/instrument/checks/race/order.c \
	src/instrument/checks/race/own_index.c \
	src/instrument/checks/race/own_index.h \
	src/instrument/checks/race/plan.c \
	src/instrument/checks/race/pretests.c \
	src/instrument/checks/race/pretests.h \
	src/instrument/checks/race/race.h \
	src/instrument/checks/race/scopes.c \
	src/instrument/checks/race/unused.c \
	src/instrument/checks/race/unused.h \
	src/instrument/checks/rounding.c \
	src/instrument/checks/shown.c \
	src/instrument/checks/shown.h \
	src/instrument/checks/stores.c \
	src/instrument/checks/trace/names.c \
	src/instrument/checks/trace/names.h \
	src/instrument/checks/trace/plan.c \
	src/instrument/checks/trace/plan.h \
	src/instrument/checks/trace/trace.h \
	src/instrument/checks/trace/write.c \
	src/instrument/checks/uninit/accesses.c \
	src/instrument/checks/uninit/accesses.h \
	src/instrument/checks/uninit/exchanges.c \
	src/instrument/checks/uninit/exchanges.h \
	src/instrument/checks/uninit/flow.c \
	src/instrument/checks/uninit/flow.h \
	src/instrument/checks/uninit/frames.c \
	src/instrument/checks/uninit/frames.h \
	src/instrument/checks/uninit/marks.c \
	src/instrument/checks/uninit/marks.h \
	src/instrument/checks/uninit/rows.c \
	src/instrument/checks/uninit/rows.h \
	src/instrument/checks/uninit/scalars.c \
	src/instrument/checks/uninit/scalars.h \
	src/instrument/checks/uninit/uninit.c \
	src/instrument/checks/uninit/uninit.h \
	src/instrument/checks/uninit/uses.c \
	src/instrument/checks/uninit/uses.h \
	src/instrument/frontend/ahead.c \
	src/instrument/frontend/ahead.h \
	src/instrument/frontend/assembly.c \
	src/instrument/frontend/assembly.h \
	src/instrument/frontend/body.c \
	src/instrument/frontend/body.h \
	src/instrument/frontend/dialect.c \
	src/instrument/frontend/dialect.h \
	src/instrument/frontend/expanded.c \
	src/instrument/frontend/expanded.h \
	src/instrument/frontend/linked.c \
	src/instrument/frontend/linked.h \
	src/instrument/frontend/macros.c \
	src/instrument/frontend/macros.h \
	src/instrument/frontend/parse.c \
	src/instrument/frontend/parse.h \
	src/instrument/frontend/preprocess.c \
	src/instrument/frontend/preprocess.h \
	src/instrument/frontend/samplers.c \
	src/instrument/frontend/samplers.h \
	src/instrument/insert/edits.c \
	src/instrument/insert/edits.h \
	src/instrument/insert/effects.c \
	src/instrument/insert/effects.h \
	src/instrument/insert/expand.c \
	src/instrument/insert/expand.h \
	src/instrument/insert/insert.c \
	src/instrument/insert/insert.h \
	src/instrument/insert/markers.c \
	src/instrument/insert/markers.h \
	src/instrument/insert/places.c \
	src/instrument/insert/places.h \
	src/instrument/instrument.c \
	src/instrument/instrument.h \
	src/instrument/main.c \
	src/instrument/model/arena.c \
	src/instrument/model/arena.h \
	src/instrument/model/builtins.c \
	src/instrument/model/builtins.h \
	src/instrument/model/check.h \
	src/instrument/model/guard.c \
	src/instrument/model/guard.h \
	src/instrument/model/layouts.c \
	src/instrument/model/layouts.h \
	src/instrument/model/names.c \
	src/instrument/model/names.h \
	src/instrument/model/scan.c \
	src/instrument/model/scan.h \
	src/instrument/model/tree.c \
	src/instrument/model/tree.h \
	src/instrument/model/types.c \
	src/instrument/model/types.h \
	src/instrument/model/unit.c \
	src/instrument/model/unit.h \
	src/instrument/output/joins.c \
	src/instrument/output/joins.h \
	src/instrument/output/lockstep.c \
	src/instrument/output/lockstep.h \
	src/instrument/output/size.c \
	src/instrument/output/size.h \
	src/instrument/output/source.c \
	src/instrument/output/source.h \
	src/instrument/output/table.c \
	src/instrument/output/table.h \
	src/instrument/writer/companions.c \
	src/instrument/writer/companions.h \
	src/instrument/writer/follow.c \
	src/instrument/writer/follow.h \
	src/instrument/writer/frames.c \
	src/instrument/writer/frames.h \
	src/instrument/writer/kept.c \
	src/instrument/writer/kept.h \
	src/instrument/writer/outline.c \
	src/instrument/writer/outline.h \
	src/instrument/writer/writer.c \
	src/instrument/writer/writer.h
libexec_classert_classert_instrument_SHORTNAME = i
libexec_classert_classert_instrument_CPPFLAGS = $(AM_CPPFLAGS) $(LIBCLANG_CFLAGS)
libexec_classert_classert_instrument_LDADD = src/libcommon.la $(LIBCLANG_LIBS) -lm

# Each becomes the string device_NAME.
device_parts = first core loops overflow hang events_state events votes_state votes race_state race \
	intel_builtins peers_state peers uninit_state uninit nan_state nan trace_state trace rounding_state rounding
device_first = src/sites/layout.h OpenCL/quirks.cl
device_core = OpenCL/lanes.cl OpenCL/pictures.cl OpenCL/record.cl OpenCL/bounds.cl OpenCL/kept.cl \
	OpenCL/images.cl
device_loops = OpenCL/loops.cl
device_overflow = OpenCL/overflow.cl
device_hang = OpenCL/hang/layout.h OpenCL/hang/hang.cl
device_events_state = OpenCL/events/state.cl
device_events = OpenCL/events/events.cl
device_intel_builtins = OpenCL/intel_builtins.cl
device_peers_state = OpenCL/peers/state.cl
device_peers = OpenCL/peers/peers.cl
device_votes_state = OpenCL/votes/state.cl
device_votes = OpenCL/votes/votes.cl OpenCL/votes/sub_groups.cl
device_race_state = OpenCL/race/layout.h OpenCL/race/state.cl
device_race = OpenCL/race/race.cl OpenCL/race/accesses.cl \
	OpenCL/race/sub_groups.cl OpenCL/race/scopes.cl \
	OpenCL/race/order.cl OpenCL/race/copies.cl
device_uninit_state = OpenCL/uninit/layout.h OpenCL/uninit/state.cl
device_uninit = OpenCL/uninit/uninit.cl
device_nan_state = OpenCL/nan/layout.h OpenCL/nan/state.cl
device_nan = OpenCL/nan/nan.cl OpenCL/nan/sprints.cl
device_trace_state = OpenCL/trace/layout.h OpenCL/trace/state.cl
device_trace = OpenCL/trace/trace.cl OpenCL/trace/doubled.cl
device_rounding_state = OpenCL/rounding/layout.h OpenCL/rounding/state.cl
device_rounding = OpenCL/rounding/rounding.cl
device_files = $(foreach part,$(device_parts),$(device_$(part)))

generated/device.h: $(device_files) Makefile
	$(AM_V_GEN)$(MKDIR_P) generated && { $(foreach part,$(device_parts), \
		$(call embed,device_$(part),$(device_$(part))) &&) true; } >$@.tmp && mv $@.tmp $@
BUILT_SOURCES += generated/device.h
EXTRA_DIST += $(device_files)

include src/instrument/analysis/prover/local.mk
