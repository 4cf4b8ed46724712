#!/bin/sh
# Runs one of the .cl files here with `classert test`, and adds what the driver has to say.
#
# Unless a file chooses, it gets the checks of `classert run`, and no timeout, since both change the
# twins. "// misuses the device" marks a file in which Oclgrind finds faults too.
file=$1
set -- --strict --error-exitcode=0
grep -q '//@ checks:' "$file" || set -- "$@" --checks=default
grep -q '//@ timeout:' "$file" || set -- "$@" --timeout=0

tap=$("${top_builddir:?}/bin/classert" test "$@" "$file" 2>/dev/null) || echo "Bail out! status $?"
printf '%s\n' "$tap"
case $tap in *MESA*) echo "Bail out! the driver warns of something" ;; esac
grep -q '^// misuses the device' "$file" ||
    case $tap in *"	Kernel: "*) echo "Bail out! the driver finds a fault" ;; esac
