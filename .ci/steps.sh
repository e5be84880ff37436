# What the scripts of this folder share.

step() {
  printf '\n== [%d s] %s\n' "$SECONDS" "$*"
  "$@"
}

install() {
  local root=()
  [ "$(id -u)" = 0 ] || root=(sudo)
  step "${root[@]}" apt-get update -q
  step "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$@"
}

# Installs the programs that are missing. Each is in the Debian package of its name.
need() {
  local missing=() program
  for program in "$@"; do
    command -v "$program" >/dev/null || missing+=("$program")
  done
  [ "${#missing[@]}" = 0 ] || install "${missing[@]}"
}

# code_blocks PAGE LANGUAGE [FIRST [LAST]] prints a page's code blocks in one language, counted from 1.
code_blocks() {
  awk -v fence='```'"$2" -v first="${3:-1}" -v last="${4:-999}" '
    $0 == "```" { inside = 0 }
    inside && count >= first && count <= last
    $0 == fence { inside = 1; count++ }' "$1"
}

# workflow_steps FILE prints the commands of a GitHub workflow's steps that have no name.
workflow_steps() {
  sed -n 's/^ *- run: //p' "$1"
}

# wait_for_service PID FILE waits until `serve --json` has written its address to FILE, and fails if it has ended.
wait_for_service() {
  until [ -s "$2" ]; do
    kill -0 "$1"
    sleep 0.1
  done
}
