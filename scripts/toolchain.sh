# Sourced with $root set to the checkout. Installs the pinned Bun and the locked packages if they are missing,
# and leaves the path of that Bun in $bun. It writes to stderr only, but for an error under --json.

tools=$root/.tools
read -r bun_version <"$root/.bun-version"

json=
offline=
case ${RESEARCH_OFFLINE:-} in 1 | true | yes | on) offline=1 ;; esac
[ ! -e /etc/research/offline ] || offline=1
for argument in "$@"; do
  case $argument in --json) json=1 ;; --offline) offline=1 ;; esac
done

say() { printf '%s\n' "$1" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

fail() {
  say "error: $1"
  say "$2"
  [ -z "$json" ] || printf '{"error": "%s", "remedy": "%s"}\n' "$1" "$2"
  exit 1
}

find_bun() {
  for bun in "$tools/bin/bun" "$(command -v bun)"; do
    [ -x "$bun" ] && [ "$("$bun" --version 2>/dev/null)" = "$bun_version" ] && return
  done
  return 1
}

# The builds of llama.cpp that this machine has no use for. The GPU builds are half of all the packages.
unused_builds() {
  if [ "${RESEARCH_GPU_BUILDS:-}" = 1 ] || [ -e /dev/nvidiactl ] || has nvidia-smi; then
    echo 'arm64|armv7l'
  elif [ -e /dev/dri/renderD128 ] || [ -e /dev/dxg ]; then
    echo 'arm64|armv7l|x64-cuda|x64-cuda-ext'
  else
    echo 'arm64|armv7l|x64-cuda|x64-cuda-ext|x64-vulkan'
  fi
}

packages_wanted() { echo "$(cksum <"$root/bun.lock") $(unused_builds)"; }
packages_current() { [ "$(cat "$root/node_modules/.installed" 2>/dev/null)" = "$(packages_wanted)" ]; }

# Runs a command quietly but for a line every five seconds, and shows the end of its output if it fails.
with_progress() {
  watched=$1
  shift
  (
    seconds=0
    while sleep 1 && kill -0 $$; do
      seconds=$((seconds + 1))
      [ $((seconds % 5)) -ne 0 ] || say "  $(du -sm "$watched" 2>/dev/null | cut -f1) MB on disk after $seconds s"
    done
  ) >/dev/null 9>&- &
  ticker=$!
  status=0
  "$@" >"$tools/install.log" 2>&1 || status=$?
  kill "$ticker"
  [ "$status" -eq 0 ] || tail -n 5 "$tools/install.log" >&2
  return "$status"
}

install_failed() {
  if grep -q -e ENOSPC -e 'No space left' "$tools/install.log" || [ "$(df -Pm "$root" | awk 'NR == 2 { print $4 }')" -lt 10 ]; then
    fail "$1 could not be installed: the disk is full." "Free 2 GB and run the command again."
  fi
  fail "$1 could not be downloaded from the npm registry." \
    "The first run needs the network: check the connection or proxy and run the command again. The whole output is in .tools/install.log."
}

install_bun() {
  [ -z "$offline" ] || fail "Bun $bun_version is not installed, and offline mode forbids downloading it." \
    "Run once with the network, or copy a built dist/research to this machine."
  package=@oven/bun-linux-x64
  if has npm; then
    set -- npm install --prefix "$tools/bun" --ignore-scripts --no-audit --no-fund --fetch-retries=1 --fetch-retry-mintimeout=1000
  elif has bun; then
    set -- bun add --cwd "$tools/bun" --ignore-scripts
  else
    fail "Neither npm nor Bun is installed, and one of them is needed to fetch Bun $bun_version." \
      "Install npm (on Debian or Ubuntu: sudo apt install npm) and run the command again."
  fi
  say "Installing Bun $bun_version into .tools (about 150 MB on disk)."
  mkdir -p "$tools/bun" "$tools/bin"
  echo '{}' >"$tools/bun/package.json"
  with_progress "$tools/bun" "$@" "$package@$bun_version" || install_failed "Bun $bun_version"
  ln -sf "../bun/node_modules/$package/bin/bun" "$tools/bin/bun"
  find_bun || fail "Bun $bun_version was downloaded, but does not run here." \
    "It needs Linux with glibc, and a checkout on a disk that is not mounted noexec."
}

# Bun cannot leave out single optional packages, so it installs from a copy of the lock that lacks them.
install_packages() {
  case $(unused_builds) in
    *vulkan*) size="about 900 MB on disk" ;;
    *cuda*) size="about 1000 MB on disk" ;;
    *) size="about 1500 MB on disk, with the GPU builds" ;;
  esac
  say "Installing the packages (the first time, $size)."
  mkdir -p "$tools/packages" "$root/node_modules"
  cp "$root/package.json" "$tools/packages/"
  [ ! -f "$root/.npmrc" ] || cp "$root/.npmrc" "$tools/packages/"
  grep -v -E "^ *\"@node-llama-cpp/linux-($(unused_builds))\": \[" "$root/bun.lock" >"$tools/packages/bun.lock"
  ln -sfn ../../node_modules "$tools/packages/node_modules"
  if ! with_progress "$root/node_modules" \
    "$bun" install --cwd "$tools/packages" --frozen-lockfile --ignore-scripts ${offline:+--offline}; then
    [ -z "$offline" ] || fail "The packages are not installed, and offline mode forbids downloading them." \
      "Run once with the network, or copy a built dist/research to this machine."
    ! grep -q 'lockfile is frozen' "$tools/install.log" || fail "package.json and bun.lock disagree." \
      "Run bun install, and commit both files."
    install_failed "The packages"
  fi
  packages_wanted >"$root/node_modules/.installed"
}

[ "$(uname -sm)" = "Linux x86_64" ] ||
  fail "research runs on Linux x86-64 only, and this is $(uname -sm). Nothing was downloaded." \
    "Use a Linux x86-64 machine, virtual machine or container; on Windows, use WSL2."

if ! { find_bun && packages_current; }; then
  { mkdir -p "$tools" && touch "$tools/lock"; } 2>/dev/null ||
    fail "The checkout is not writable, so nothing can be installed in it." "Clone it into a folder of your own."
  {
    ! has flock || flock 9
    find_bun || install_bun
    packages_current || install_packages
  } 9>"$tools/lock"
fi
