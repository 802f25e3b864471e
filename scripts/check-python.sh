#!/usr/bin/env bash
# Builds and installs the Python package, then lints, type-checks and tests it and its examples.
#
# Usage: scripts/check-python.sh [PYTEST_ARGUMENT...]
# It needs Debian 12 or later, and installs the rest when it is missing:
# ROS's message classes with apt-get, the others under target/.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/target/check-python
export PATH=$tools/venv/bin:$PATH PYTHONDONTWRITEBYTECODE=1

if ! /usr/bin/python3 -c 'import ensurepip, genpy, nav_msgs, std_msgs, yaml' 2>/dev/null; then
  apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [[ $EUID -eq 0 ]] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install --no-install-recommends python3-{venv,genpy,nav-msgs,std-msgs,yaml}
fi
if ! cmp -s python/requirements.txt "$tools/requirements.txt"; then
  /usr/bin/python3 -m venv --clear --system-site-packages "$tools/venv"
  pip install --quiet --disable-pip-version-check -r python/requirements.txt
  cp python/requirements.txt "$tools/"
fi

# In this profile it takes the library as `cargo test --workspace` has built it.
rm -rf "$tools/dist"
maturin build --quiet --locked --profile dev --out "$tools/dist"
maturin sdist --out "$tools/dist"
pip install --quiet --disable-pip-version-check --force-reinstall --no-deps "$tools"/dist/*.whl

ruff check --no-cache --config scripts/ruff.toml .
ruff format --check --no-cache --config scripts/ruff.toml python examples/python
mypy --cache-dir "$tools/mypy"
(cd "$tools" && python -m mypy.stubtest gridwalk._native)
GRIDWALK=$tools/venv/bin/gridwalk GRIDWALK_DIST=$tools/dist pytest --quiet -p no:cacheprovider "$@"
