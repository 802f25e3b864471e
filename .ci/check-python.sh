#!/usr/bin/env bash
# Builds and installs the Python package, then type-checks and tests it and its examples.
#
# Usage: .ci/check-python.sh [PYTEST_ARGUMENT...]
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/tools.sh
tools=$PWD/target/check-python
use_python_packages python/requirements.txt "$tools"

# In this profile it takes the library as `cargo test --workspace` has built it.
rm -rf "$tools/dist"
maturin build --quiet --locked --profile dev --out "$tools/dist"
maturin sdist --out "$tools/dist"
pip install --quiet --disable-pip-version-check --force-reinstall --no-deps "$tools"/dist/*.whl

mypy --cache-dir "$tools/mypy"
(cd "$tools" && python -m mypy.stubtest gridwalk._native)
GRIDWALK=$tools/venv/bin/gridwalk GRIDWALK_DIST=$tools/dist pytest --quiet -p no:cacheprovider "$@"
