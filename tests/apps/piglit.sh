# shellcheck shell=sh
# What the two piglit tests share. A driver fails some of piglit alone; it must fail the same ones.

# shellcheck source=tests/apps/apps.sh
. "${top_srcdir:?}/tests/apps/apps.sh"

for piglit in /usr/lib/piglit /usr/lib64/piglit /usr/lib/*/piglit; do
    [ -d "$piglit" ] && break
done
needs piglit test -x "$piglit/bin/cl-program-tester"

# The rest of the output has addresses and the driver's version.
results() {
    grep '^PIGLIT:'
}

passes_alone() {
    grep -qF '{"result": "pass"' alone
}
