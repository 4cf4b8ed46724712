# shellcheck shell=sh
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"

here=$top_srcdir/tests/lines
unset CLASSERT_LABEL PYTEST_CURRENT_TEST
export PYTHONWARNINGS=ignore

# at FILE MARK: FILE:LINE of the line whose comment is @MARK.
at() {
    echo "$1:$(grep -nw -e "@$2" "$1" | cut -d: -f1)"
}

# each EXPRESSION [FILE]: its value for each record r in the file json. place() gives FILE:LINE.
each() {
    "$PYTHON" -c '
import json, sys
place = lambda at: "%s:%d" % (at["file"], at["line"])
pairs = lambda values: ",".join(value["name"] + "=" + value["value"] for value in values)
print(*(eval(sys.argv[1]) for r in map(json.loads, open(sys.argv[2]))))' "$1" "${2:-json}"
}

# build_scenes PROGRAM FLAG...
build_scenes() {
    program=$1
    shift
    cp "$here/scenes.c" .
    $CC "$@" -I"$top_srcdir/src" -I"$top_srcdir/tests/hosts" -o "$program" scenes.c \
        "$top_srcdir/tests/hosts/host.c" -lOpenCL || exit 99
}

# For tests that do not depend on the driver.
skip_on_slow_drivers() {
    case $("$launch" --name) in *Oclgrind* | *llvmpipe*)
        echo "1..0 # SKIP this does not depend on the driver"
        exit
        ;;
    esac
}
