# shellcheck shell=sh
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
cp "$top_srcdir"/tests/compare/*.cl .

# Lets one device be both sides: `--compare $device` then builds with THERE defined, and with the
# NAME=VALUE words of $there in its environment.
part_the_sides() {
    case $("$launch" --name) in
    Oclgrind*) flags=OCLGRIND_BUILD_OPTIONS ;;
    pthread* | cpu*) flags=POCL_EXTRA_BUILD_FLAGS ;;
    *)
        echo '1..0 # SKIP this driver takes no build options from the environment'
        exit 0
        ;;
    esac
    cp -R "$top_builddir/tests/prefix" prefix
    classert=$scratch/prefix/bin/classert
    worker=$(find "$scratch/prefix" -name classert-reference)
    mv "$worker" "$worker.real"
    # shellcheck disable=SC2016 # the wrapper expands these
    printf '#!/bin/sh\nexec env %s=-DTHERE $there "$0.real" "$@"\n' $flags >"$worker"
    chmod +x "$worker"
    export device="${CLASSERT_DEVICE:-0:0}" there=
}

# compared 'OPTION...' LAUNCH-WORD...
compared() {
    options=$1
    shift
    # shellcheck disable=SC2086 # they are several words
    run "$classert" run --json records $options -- "$launch" "$@"
}

# query EXPRESSION: prints it, with `all` as the JSON records and `of` as those by their kernels.
query() {
    "$PYTHON" -c 'import json, sys
all = [json.loads(line) for line in open("records")]
of = {record["kernel"]: record for record in all}
print(eval(sys.argv[1]))' "$1"
}

# names_marks FILE: each kernel that a comment names is reported at that comment, and nothing else is.
names_marks() {
    sed -n 's|.*; // \([a-z_]*\)$|\1|p; s|.*) // \([a-z_]*\)$|\1|p' "$1" >marks
    while read -r kernel; do
        is "$kernel is reported at its line" "$(query "of['$kernel']['kind'], of['$kernel']['line']")" \
            "('differs', $(grep -n "// $kernel\$" "$1" | cut -d : -f 1))"
    done <marks
    is 'and nothing else is' "$(query 'len(all)')" "$(wc -l <marks)"
}
