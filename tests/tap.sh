# shellcheck shell=sh
# What every shell test sources: TAP output, a scratch folder, and ways to run and inspect a command.
#
# `make check` sets top_srcdir and top_builddir. CLASSERT_DEVICE (P:D) chooses the device.

: "${top_srcdir:?run this through make check}" "${top_builddir:?run this through make check}"
classert=$top_builddir/bin/classert
launch=$top_builddir/tests/hosts/launch
export classert launch

scratch=$(mktemp -d) || exit 99
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch" || exit 99
: >stdout
: >stderr
tap_count=0
status=0
run_seconds=300

# run COMMAND...: leaves its output in the files stdout and stderr, and its exit status in $status.
run() {
    timeout "$run_seconds" "$@" >stdout 2>stderr
    status=$?
}

# ok DESCRIPTION COMMAND...: one test, which passes if the command succeeds.
ok() {
    tap_count=$((tap_count + 1))
    tap_description=$1
    shift
    if "$@"; then
        printf 'ok %d - %s\n' "$tap_count" "$tap_description"
    else
        printf 'not ok %d - %s\n' "$tap_count" "$tap_description"
        printf 'failed: %s\nstatus: %s\n' "$*" "$status" | sed 's/^/# /'
        head -n 40 stdout stderr | sed 's/^/# /'
    fi
}

# is DESCRIPTION ACTUAL EXPECTED
is() {
    ok "$1" test "$2" = "$3"
}

# has DESCRIPTION FILE TEXT, and its opposite. TEXT is no pattern.
has() {
    ok "$1" grep -qF -e "$3" "$2"
}

lacks() {
    is "$1" "$(grep -cF -e "$3" "$2")" 0
}

# skip DESCRIPTION REASON
skip() {
    tap_count=$((tap_count + 1))
    printf 'ok %d - %s # SKIP %s\n' "$tap_count" "$1" "$2"
}

# device_has FEATURE: an extension's name, or images, svm, generic, out-of-order or printf.
device_has() {
    "$launch" --has "$1"
    case $? in 0) return 0 ;; 1) return 1 ;; *) exit 99 ;; esac
}

usual_loader() {
    ldd "$launch" | sed -n 's/.*libOpenCL.so.1 => \(.*\) (0x.*/\1/p'
}

# Where the usual loader has no layers, the path of one that has; otherwise nothing.
spare_loader() {
    grep -q OPENCL_LAYERS "$(usual_loader)" && return
    PATH=$PATH:/sbin ldconfig -p | sed -n 's/.*libOpenCL.so.1 .*64.* => //p' |
        xargs grep -l OPENCL_LAYERS | head -n 1
}

done_testing() {
    echo "1..$tap_count"
}
