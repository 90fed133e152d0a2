# Sourced by the other scripts: makes .venv, and installs into it what is not there yet.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${VENV:-$root/.venv}
[ -x "$venv/bin/pip" ] || "${PYTHON:-python3}" -m venv "$venv"

install() {
  local stamp
  stamp=$venv/.installed-$({ echo "$*"; cat "$root/setup.py"; } | cksum | cut -d' ' -f1)
  if [ ! -e "$stamp" ]; then
    echo "Installing into $venv ..." >&2
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
    touch "$stamp"
  fi
}
