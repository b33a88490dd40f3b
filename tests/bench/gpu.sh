#!/usr/bin/env bash
# The GPU's rows, for a bundle. A rehearsal of the bundle is one of these too.
bench=$PTXIO_BUILD/tests/bench/bench
[ "${PTXIO_DEVICE-}" = sim ] || exec "$bench" gpu
exec "$PTXIO_BUILD/bin/ptxio-sim" "$bench" --rehearse gpu
