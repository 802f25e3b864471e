#!/usr/bin/env bash
# Calls the routes of `gridwalk ui`, and drives the planner page and the exported page in Chromium.
#
# Usage: .ci/check-ui.sh BINARY [PYTEST_ARGUMENT...]
set -euo pipefail
GRIDWALK=$(realpath -e "${1:?give the path of a built gridwalk}")
export GRIDWALK
cd "$(dirname "$0")/.."
source .ci/tools.sh
use_system_packages chromium
use_python_packages .ci/requirements.txt "$PWD/target/ci"
pytest crates/gridwalk-cli/tests/ui "${@:2}"
