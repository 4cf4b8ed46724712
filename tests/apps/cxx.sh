# shellcheck shell=sh
# What the tests of C++ libraries share. Each builds a host of ours that uses results.hpp.

# shellcheck source=tests/apps/apps.sh
. "${top_srcdir:?}/tests/apps/apps.sh"

# has_header NAME
has_header() {
    echo "#include <$1>" | ${CXX:-c++} -E -x c++ -
}
needs g++ has_header vector

# build_host SOURCE: leaves the program ./host.
build_host() {
    # shellcheck disable=SC2046,SC2086 # one word for each flag
    run ${CXX:-c++} -w -o host "$apps/$1" $(pkg-config --cflags --libs OpenCL)
    is "$1 builds" "$status" 0
}

# Whether the host's last run printed results, all of them right, and ended well.
all_right() {
    [ "$status" = 0 ] && grep -q ' is right:' stdout && ! grep -q ' is wrong:' stdout
}

# compare_works WORK...
compare_works() {
    for work; do
        compare "$work" ./host "$work"
        ok "$work: the results are right" all_right
    done
}
