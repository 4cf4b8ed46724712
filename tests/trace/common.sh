# shellcheck shell=sh
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"
cp "$top_srcdir"/tests/trace/*.cl .

# traced OPTION... -- LAUNCH-WORD...: leaves the text in stderr, with runs of blanks made one.
traced() {
    options=
    while [ "$1" != -- ]; do
        options="$options '$1'"
        shift
    done
    shift
    eval "run \"\$classert\" run --json records $options -- \"\$launch\" \"\$@\""
    tr -s ' ' <stderr >squeezed && mv squeezed stderr
}

# query EXPRESSION: prints it, with `all` as the JSON records and `steps` as those of traces.
query() {
    "$PYTHON" -c 'import json, sys
all = [json.loads(line) for line in open("records")]
steps = [record for record in all if record["kind"] == "trace"]
print(eval(sys.argv[1]))' "$1"
}

headings() {
    sed -n 's/.*: trace of work-item //p' stderr | tr '\n' ';'
}
