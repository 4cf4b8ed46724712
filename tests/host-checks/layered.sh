# shellcheck shell=sh
# For hosts that need the layer of vendor.c between classert and the driver.

# shellcheck source=tests/tap.sh
. "${top_srcdir:?}/tests/tap.sh"

# layered NAME: makes ./host, which runs that host here. Where the usual loader has no layers, the
# host gets another.
layered() {
    cat >host <<END
#!/bin/sh
export OPENCL_LAYERS="$top_builddir/tests/host-checks/.libs/vendor.so:\$OPENCL_LAYERS"
exec env LD_PRELOAD="\$LD_PRELOAD $(spare_loader)" \\
    '$top_builddir/tests/host-checks/$1' "\$@"
END
    chmod +x host
}
