#!/usr/bin/env bash
# Lints and type-checks the repository's Python, JavaScript and shell, then reads gridwalk's
# exports back with independent readers and drives its two pages in Chromium.
#
# Usage: scripts/check-exports.sh BINARY [PYTEST_ARGUMENT...]
# It needs Debian 12 or later, and installs the rest when it is missing:
# system packages with apt-get, the others under target/ and scripts/node_modules/.
set -euo pipefail

if [[ $# -lt 1 || ! -x $1 ]]; then
  echo "usage: $0 BINARY [PYTEST_ARGUMENT...], where BINARY is a built gridwalk" >&2
  exit 2
fi
GRIDWALK=$(realpath "$1")
export GRIDWALK
shift
cd "$(dirname "$0")/.."
tools=$PWD/target/check-exports

install_system_packages() {
  local missing=() as_root=() package
  for package in chromium python3-genpy python3-geometry-msgs python3-nav-msgs python3-std-msgs \
    python3-venv python3-yaml shellcheck; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  command -v npm >/dev/null || missing+=(npm)
  [[ ${#missing[@]} -gt 0 ]] || return 0
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

install_python_packages() {
  cmp -s scripts/requirements.txt "$tools/requirements.txt" && return
  # The system's Python, since only it sees the ROS message packages.
  /usr/bin/python3 -m venv --system-site-packages "$tools/venv"
  "$tools/venv/bin/pip" install --quiet --disable-pip-version-check -r scripts/requirements.txt
  cp scripts/requirements.txt "$tools/"
}

install_node_packages() {
  cmp -s scripts/package.json scripts/node_modules/.installed && return
  (cd scripts && npm install --no-package-lock --no-audit --no-fund)
  cp scripts/package.json scripts/node_modules/.installed
}

# The repository's own files that match a pattern, each followed by a zero byte.
sources() {
  find . \( -name .git -o -name target -o -name node_modules \) -prune -o -type f \( "$@" \) -print0
}

install_system_packages
install_python_packages
install_node_packages
export PATH=$tools/venv/bin:$PWD/scripts/node_modules/.bin:$PATH PYTHONDONTWRITEBYTECODE=1

sources -name '*.py' | xargs -0 ruff check --no-cache --config scripts/ruff.toml
sources -name '*.py' | xargs -0 ruff format --check --no-cache --config scripts/ruff.toml
# The package and its examples are check-python.sh's to type-check.
sources -name '*.py' ! -path '*/python/*' | xargs -0 mypy --config-file scripts/mypy.ini --cache-dir "$tools/mypy"
sources -name '*.js' -o -name '*.mjs' | xargs -0 eslint --max-warnings 0 --config scripts/eslint.config.mjs
tsc --project scripts
sources -name '*.sh' -o -path ./.ci/run | xargs -0 shellcheck
# The settings in pyproject.toml are those of the Python package.
pytest --config-file /dev/null --rootdir . --quiet -p no:cacheprovider crates/gridwalk-cli/tests/exports "$@"
