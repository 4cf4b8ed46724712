#!/bin/sh
# What `make check-threads` runs. Fails if ThreadSanitizer sees a race or a scene goes wrong.
# The results also go to check-threads.trs in the build tree, in Automake's form, for CI's totals.

# shellcheck source=tests/runtime/common.sh
. "${top_srcdir:?}/tests/runtime/common.sh"

export CLASSERT_OPTIONS='--json records.json --log report.txt'
# The drivers are not instrumented, so what happens inside them would only be false alarms.
export TSAN_OPTIONS="ignore_noninstrumented_modules=1:suppressions=$scratch/known"
# Jansson counts references atomically, after a plain read that only tells constants apart.
printf 'race_top:%s\n' json_incref json_decref >known

for scene in threads waits; do
    # ThreadSanitizer cannot cope with the wide address randomisation of newer kernels.
    run setarch "$(uname -m)" -R "$top_builddir/bin/scenes-tsan" $scene
    relay $scene
    sed 's/^/# /' stderr
    lacks "$scene: ThreadSanitizer reports nothing" stderr ThreadSanitizer
    ok "$scene: it was not skipped whole" grep -q '^is|' expectations
done >results
cat results
sed -n -e 's/^not ok /FAIL /p' -e 's/^ok \(.* # SKIP\)/SKIP \1/p' -e 's/^ok /PASS /p' results |
    sed 's/^/:test-result: /' >"$top_builddir/check-threads.trs"
! grep -q '^not ok' results
