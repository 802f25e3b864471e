# shellcheck shell=bash
# Installs the tools of the checks where they are missing. Source it from the repository's root.
# It needs Debian 12 or later.

export PYTHONDONTWRITEBYTECODE=1

# Usage: use_system_packages PACKAGE...
use_system_packages() {
  local missing=() as_root=() package
  for package; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Usage: use_python_packages REQUIREMENTS FOLDER
# Puts FOLDER/venv, with those packages and ROS's message classes, first on the PATH.
use_python_packages() {
  local requirements=$1 folder=$2
  use_system_packages python3-{venv,genpy,geometry-msgs,nav-msgs,std-msgs,yaml}
  export PATH=$folder/venv/bin:$PATH
  cmp -s "$requirements" "$folder/requirements.txt" && return
  # The system's Python, since only it sees the ROS message packages.
  /usr/bin/python3 -m venv --clear --system-site-packages "$folder/venv"
  "$folder/venv/bin/pip" install --quiet --disable-pip-version-check -r "$requirements"
  cp "$requirements" "$folder/requirements.txt"
}

# Puts the linter and the type checker for JavaScript first on the PATH.
use_node_packages() {
  command -v npm >/dev/null || use_system_packages npm
  export PATH=$PWD/lint/node_modules/.bin:$PATH
  cmp -s lint/package.json lint/node_modules/.installed && return
  (cd lint && npm install --no-package-lock --no-audit --no-fund)
  cp lint/package.json lint/node_modules/.installed
}
