#!/usr/bin/env bash
# Runs the package's tests against the build tree. Arguments go to pytest.
set -eu

skip_all() {
	printf '1..1\nok - pytest # SKIP %s\n' "$*"
	exit
}

[ -z "${SANITIZERS-}" ] || skip_all "Python cannot load a sanitized library"
for python in ${PYTHON-} python3 /usr/bin/python3 ''; do
	[ "$python" ] || skip_all "no Python 3.10 or newer has pytest and NumPy"
	! "$python" -c 'import numpy, pytest; from typing import TypeAlias' \
		2>/dev/null || break
done

package=$PTXIO_SOURCE/python
export PTXIO_DEVICE=${PTXIO_DEVICE:-sim} PYTHONDONTWRITEBYTECODE=1
export PTXIO_LIBRARY=$PTXIO_BUILD/lib/libptxio.so.0
export PYTHONPATH=$package:$package/tests${PYTHONPATH:+:$PYTHONPATH}
export PYTEST_DISABLE_PLUGIN_AUTOLOAD=1
cd "$package"
exec "$python" -m pytest -p tap -p no:cacheprovider -q "$@" 3>&1 >&2
