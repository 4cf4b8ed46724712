#!/bin/sh
# Runs one of the .cl files here with `classert test`, and fails it if the driver refuses a twin or
# prints anything that it does not print of the original.
#
# Unless a file chooses, it gets the checks of `classert run`, and no timeout, since both change the
# twins. "// misuses the device" marks a file in which Oclgrind finds faults too.
file=$1
classert=${top_builddir:?}/bin/classert
set -- --strict --error-exitcode=0
grep -q '//@ checks:' "$file" || set -- "$@" --checks=default
grep -q '//@ timeout:' "$file" || set -- "$@" --timeout=0

# The layer that is named first is nearest to the driver.
layers=$top_builddir/tests/hosts/.libs/refusals.so
layers=$layers:$("$classert" run -- printenv OPENCL_LAYERS 2>/dev/null)

tap=$(OPENCL_LAYERS=$layers "$classert" test "$@" "$file" 2>/dev/null) || echo "Bail out! status $?"
printf '%s\n' "$tap"
printf '%s\n' "$tap" | grep -q '^not ok' && exit 0

# Tests that pass have no comments of their own, so all but the totals are the driver's.
stray=$(printf '%s\n' "$tap" | grep '^# .' | grep -v '^# [0-9]* passed, ')
# Each of Oclgrind's reports is one line, and then indented ones.
if grep -q '^// misuses the device' "$file"; then
    stray=$(printf '%s\n' "$stray" | awk '
        /^# \t/ { held = ""; next }
        held { print held }
        { held = $0 }
        END { if (held) print held }')
fi
# Some drivers ignore -w, and count the warnings of the original.
case $stray in *warning*)
    alone=$(POCL_KERNEL_CACHE=0 "$classert" test --skip-kernel=. --timeout=1 "$file" 2>/dev/null)
    stray=$(printf '%s\n' "$stray" | ALONE=$alone awk '
        BEGIN { for (n = split(ENVIRON["ALONE"], lines, "\n"); n; n--) allowed[lines[n]]++ }
        allowed[$0]-- <= 0')
    ;;
esac
[ -z "$stray" ] || printf 'Bail out! from the driver: %s\n' "$(printf '%s\n' "$stray" | sed 's/^# //;q')"
