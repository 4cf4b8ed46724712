# shellcheck shell=sh
# What the launcher's tests share.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"

cp "$top_srcdir/tests/launcher/faults.cl" .
# Left unquoted, a host's arguments such as i32[4] are no patterns.
set -f

# checked 'HOST-ARGUMENTS' [OPTION...]: runs the host under classert, with JSON in the file json.
checked() {
    host_arguments=$1
    shift
    # shellcheck disable=SC2086
    run "$classert" run --json json "$@" -- "$launch" $host_arguments
}

faulty() {
    checked 'faults.cl faulty 1 i32[4] i32=4 -- other 1 i32[4] i32=4' "$@"
}

clean() {
    checked 'faults.cl other 1 i32[4] i32=3' "$@"
}

# fields NAME...: those of each record in the file json, as NAME:NAME NAME:NAME. Bad JSON gives none.
fields() {
    "$PYTHON" -c '
import json, sys
records = [json.loads(line.decode("utf-8")) for line in open("json", "rb")]
text = " ".join(":".join(str(record[name]) for name in sys.argv[1:]) for record in records)
sys.stdout.buffer.write(text.encode("utf-8"))' "$@" || echo "bad JSON"
}
