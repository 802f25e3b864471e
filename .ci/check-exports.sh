#!/usr/bin/env bash
# Reads gridwalk's exports back with independent readers.
#
# Usage: .ci/check-exports.sh BINARY [PYTEST_ARGUMENT...]
set -euo pipefail
GRIDWALK=$(realpath -e "${1:?give the path of a built gridwalk}")
export GRIDWALK
cd "$(dirname "$0")/.."
source .ci/tools.sh
use_python_packages .ci/requirements.txt "$PWD/target/ci"
pytest crates/gridwalk-cli/tests/exports "${@:2}"
