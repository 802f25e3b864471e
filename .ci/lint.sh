#!/usr/bin/env bash
# Lints and type-checks the repository's Python, JavaScript and shell, with the settings in lint/.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/tools.sh
use_system_packages shellcheck
use_python_packages .ci/requirements.txt "$PWD/target/ci"
use_node_packages

# The repository's own files that match a pattern, each followed by a zero byte.
sources() {
  find . \( -name .git -o -name target -o -name node_modules \) -prune -o -type f \( "$@" \) -print0
}

sources -name '*.py' -o -name '*.pyi' | xargs -0 ruff check --no-cache --config lint/ruff.toml
sources -name '*.py' -o -name '*.pyi' | xargs -0 ruff format --check --no-cache --config lint/ruff.toml
# The package and its examples need the built wheel, so check-python.sh type-checks them.
sources -name '*.py' ! -path '*/python/*' | xargs -0 mypy --config-file lint/mypy.ini --cache-dir target/ci/mypy
sources -name '*.js' -o -name '*.mjs' | xargs -0 eslint --max-warnings 0 --config lint/eslint.config.mjs
tsc --project lint
sources -name '*.sh' -o -path ./.ci/run | xargs -0 shellcheck
