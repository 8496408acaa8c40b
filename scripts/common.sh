# shellcheck shell=bash
# Sourced by the other scripts: installs Debian packages and builds. Its messages go to standard error.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cores=$(nproc)

program_packages=(gcc libc6-dev make cmake libhdf5-dev libinih-dev libmuparser-dev libjansson-dev zlib1g-dev
  libopenmpi-dev openmpi-bin libhdf5-openmpi-dev)
cpack_packages=(dpkg-dev file)
# shellcheck disable=SC2034
test_packages=("${program_packages[@]}" "${cpack_packages[@]}" libcmocka-dev python3-pytest python3-h5py python3-numpy
  python3-yt python3-scipy python3-matplotlib python3-vtk9 qemu-user locales)
# shellcheck disable=SC2034
sanitizer_packages=(clang libclang-rt-dev libomp-dev)

# Installs those of the named packages that are missing. Without apt, CMake names what it cannot find.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=()
  for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}" >&2
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  # One dead package source fails the update, and need not stop the installation.
  "${apt[@]}" update >&2 || true
  if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2; then
    echo "Could not install: ${missing[*]}" >&2
    echo "Without root, see docs/install.md." >&2
    exit 2
  fi
}

# configure FOLDER [CMAKE OPTION ...]
configure() {
  cmake -S "$root" -B "$@" >&2
}

# build FOLDER [TARGET]
build() {
  cmake --build "$1" --parallel "$cores" --target "${2:-all}" >&2
}

# Reads a build's output, and shows one line for all its steps: redrawn on a terminal, and absent if nothing is compiled.
# Warnings and errors pass through.
show_progress() {
  local line step='^\[ *([0-9]+%|[0-9]+/[0-9]+)\] (.*)' wipe="" announced=""
  [[ ! -t 2 ]] || wipe=$'\r\033[K'
  while IFS= read -r line || [[ $line ]]; do
    if [[ $line =~ $step ]]; then
      [[ ${BASH_REMATCH[2]} == Building* ]] || continue
      if [[ $wipe ]]; then
        printf '%sBuilding sph: %s' "$wipe" "${BASH_REMATCH[1]}"
      elif [[ ! $announced ]]; then
        echo "Building sph"
        announced=yes
      fi
    elif [[ $line != "-- "* && $line != "Consolidate compiler"* ]]; then
      printf '%s%s\n' "$wipe" "$line"
    fi
  done >&2
  printf %s "$wipe" >&2
}

# run_tests FOLDER [CTEST OPTION ...]
run_tests() {
  ctest --parallel "$cores" --output-on-failure --no-tests=error --test-dir "$@"
}

# require_glibc VERSION BINARY ...: fails if any needs a later glibc, and names each that does
require_glibc() {
  local binary needs newest status=0
  for binary in "${@:2}"; do
    needs=$(LC_ALL=C readelf --wide --version-info "$binary") || return
    # A version that is no number, such as GLIBC_ABI_DT_RELR, sorts last.
    newest=$({ echo "$1" && sed -n 's/.* Name: GLIBC_\([^ ]*\) .*/\1/p' <<<"$needs"; } | sort -V | tail -n 1)
    [[ $newest != "$1" ]] || continue
    echo "$binary needs GLIBC_$newest, which glibc $1 lacks." >&2
    status=1
  done
  return $status
}
