# shellcheck shell=bash
# The harness, the cross compiler, and the folders of these tests.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

# shellcheck disable=SC2034 # For the scripts that source this file.
built=$PTXIO_BUILD/tests/extensions sources=$PTXIO_SOURCE/tests/extensions
