# shellcheck shell=sh
# What the tests of `classert test` share.
# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"

# One letter for each result in the file stdout: p passed, F failed, s skipped.
verdicts() {
    sed -n 's/^ok .* # SKIP .*/s/p; s/^ok .*/p/p; s/^not ok .*/F/p' stdout | tr -d '\n'
}

# judged FILE: a test's name starts with "good" if it is to pass, and with "bad" if it is to fail.
# A remark "// says TEXT" is what must be printed about its line.
judged() {
    is "$1: the good tests pass and the bad ones fail" "$(verdicts)" \
        "$(sed -n 's|^//@ test good.*|p|p; s|^//@ test bad.*|F|p' "$1" | tr -d '\n')"
    grep -n '// says ' "$1" | sed "s|:.*// says |: |; s|^|$1:|" >said
    while IFS= read -r message; do
        has "$message" stderr "$message"
    done <said
}

numpy() {
    "${PYTHON:?}" -c "import numpy as np
$1"
}

# For tests that do not depend on the driver, and so need not be repeated on the slow ones.
only_on_a_quick_driver() {
    if "$classert" devices | grep -A 1 "^${CLASSERT_DEVICE:-0:0}" | grep -q -e Oclgrind -e rusticl; then
        echo "1..0 # SKIP this does not depend on the driver"
        exit
    fi
}
