# shellcheck shell=sh
# What every test of somebody else's program sources: it runs the program alone and checked, and
# compares. A script may redefine `results` and `launches_kernels` after sourcing this.

# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"

export apps="$top_srcdir/tests/apps"
# With all checks, a CPU driver takes minutes to build a large twin.
run_seconds=1800

# shellcheck source=tests/apps/known.sh
. "$apps/known.sh"

# The first run of each script must be cold, and must leave nothing in the user's home.
export HOME="$scratch/home"
export XDG_CACHE_HOME="$HOME/.cache" XDG_DATA_HOME="$HOME/.local/share"
mkdir -p "$XDG_CACHE_HOME" "$XDG_DATA_HOME" || exit 99

# needs PACKAGE COMMAND...: gives up, naming the Debian package, unless the command succeeds.
needs() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 && return
    echo "Bail out! This test needs the package $package: sudo apt-get install $package"
    exit 1
}

# Filters a run's standard output down to what must not change.
results() {
    cat
}

# Whether the run whose outcome is in the file `alone` is one that launches kernels.
launches_kernels() {
    true
}

outcome() {
    results <stdout
    echo "exit status $status"
}

same_outcome() {
    outcome | diff alone - >difference && return
    head -n 20 difference | cut -c 1-200 | sed 's/^/# /'
    return 1
}

# A line that the program does not print alone is the driver's, about a twin. Numbers may be times.
same_errors() {
    grep -v '^classert: the driver is still building ' stderr | tr -d 0-9 |
        grep -vxF -f alone-errors >difference
    head -n 20 difference | cut -c 1-200 | sed 's/^/# /'
    [ ! -s difference ]
}

# With --prove=never, a launch that the summary neither calls unchecked, skipped nor proved is a
# launch of the fully checked twin.
checked_cleanly() {
    clean='^classert: no faults in [1-9][0-9]* launch(es)? of [1-9][0-9]* checked program'
    launches_kernels || clean='^classert: (no faults|saw no OpenCL program)'
    no_twin='unchecked|skipped'
    [ "$prove" = never ] && no_twin="$no_twin|proved"
    [ -f records ] && [ ! -s records ] && tail -n 1 log | grep -Eq "$clean" &&
        ! tail -n 1 log | grep -Eq "$no_twin" && return
    head -n 60 log | sed 's/^/# /'
    return 1
}

# The layer that is named first is nearest to the driver.
refusals=$top_builddir/tests/hosts/.libs/refusals.so
layers=$refusals:$("$classert" run -- printenv OPENCL_LAYERS 2>/dev/null)

# run_checked WHEN OPTIONS COMMAND...: WHEN is for --prove. Leaves the files `log` and `records`.
# APPS_FLAGS, from make's command line, has further options.
run_checked() {
    prove=$1 options=$2
    shift 2
    rm -f log records
    # shellcheck disable=SC2086 # one word for each option
    run env OPENCL_LAYERS="$layers" "$classert" run --prove="$prove" --suppressions=known.supp \
        --error-exitcode=0 --log=log --json=records $options ${APPS_FLAGS-} -- "$@"
    tail -n 1 log | sed 's/^/# /'
    note_matches log
}

# run_alone COMMAND...: leaves the outcome in the file `alone`.
run_alone() {
    run env OPENCL_LAYERS="$refusals" "$@"
    outcome >alone
    tr -d 0-9 <stderr >alone-errors
}

# as_alone TITLE WHEN OPTIONS COMMAND...: one checked run, against the last run_alone.
as_alone() {
    title=$1
    shift
    run_checked "$@"
    ok "$title: the same results as alone" same_outcome
    ok "$title: no line that it does not print alone" same_errors
    ok "$title: no fault, and nothing unchecked" checked_cleanly
}

# compare NAME COMMAND...
#
# The cold run is a user's. --verify also runs each launch as the original, and so finds a twin that
# gives other bytes, but it waits for each launch, which changes the order of the host's commands.
# The twins are forced on a warm run, which is the harder one: a host with a cache then hands over
# only a binary. The last run shows that classert left nothing harmful in that cache.
compare() {
    name=$1
    shift
    run_alone "$@"
    as_alone "$name, cold" auto "" "$@"
    as_alone "$name, warm, --verify" auto --verify "$@"
    as_alone "$name, warm, --verify --prove=never" never --verify "$@"
    run "$@"
    ok "$name, alone again: the same results" same_outcome
}

# compare_with KIND NAME COMMAND...: also looks for a known fault that the defaults do not.
compare_with() {
    kind=$1 name=$2
    shift 2
    run_alone "$@"
    as_alone "$name, +$kind" auto "--checks=+$kind" "$@"
}
