# shellcheck shell=sh
# What the runtime's tests share: playing a scene of tests/runtime/scenes under the launcher.

# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"

scenes=$top_builddir/tests/runtime/scenes
export MOCK_LAYER="$top_builddir/tests/runtime/.libs/mock.so"

# Each test starts with an empty cache of ours, and leaves the drivers theirs, which is quicker.
export POCL_CACHE_DIR="${POCL_CACHE_DIR:-$top_builddir/tests/cache/runtime-${0##*/}}"
export XDG_CACHE_HOME="$scratch/cache"
mkdir -p "$POCL_CACHE_DIR" "$XDG_CACHE_HOME"

# checked ARG...: runs the host under the launcher, with the launcher's $options.
options=
host=$scenes
checked() {
    # shellcheck disable=SC2086
    run "$classert" run --json records.json --error-exitcode 0 $options -- "$host" "$@"
}

# relay TITLE: turns the expectations of the scene that ran last into tests.
relay() {
    grep -a '^is|\|^skip|' stdout >expectations
    while IFS='|' read -r verb description actual expected; do
        "$verb" "$1: $description" "$actual" "$expected"
    done <expectations
    is "$1: the host ends well" "$status $(tail -n 1 stdout)" "0 end"
}

relay_scene() {
    case $1 in -*) relay "$2" ;; *) relay "$1" ;; esac
}

# play SCENE [WORD]
play() {
    checked "$@"
    relay_scene "$@"
}

# The same, with the mock between classert and the driver. It is a layer, so where the usual loader
# has none, the host gets another.
checked_on_mock() {
    host=./scenes-with-layers
    cat >"$host" <<END
#!/bin/sh
export OPENCL_LAYERS="$MOCK_LAYER:\$OPENCL_LAYERS"
exec env LD_PRELOAD="\$LD_PRELOAD $(spare_loader)" '$scenes' "\$@"
END
    chmod +x "$host"
    checked "$@"
    host=$scenes
}

play_on_mock() {
    checked_on_mock "$@"
    relay_scene "$@"
}

# The kinds of the records, in one line.
kinds() {
    sed 's/^{"kind":"\([a-z]*\)".*/\1/' records.json | sort | paste -sd ' ' -
}
