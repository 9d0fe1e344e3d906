# What scripts/render, scripts/test and .ci/run share. They source this file.
# BUILD_DIR names the build folder (default: build/ in the checkout), JOBS the number of jobs.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${BUILD_DIR:-$root/build}
jobs=${JOBS:-$(nproc)}
packages_changed=false

fail() {
    echo "$0: $*" >&2
    exit 2
}

# packages_in GROUP...: prints them, one a line.
packages_in() {
    local group
    for group; do
        awk -v group="$group" '$1 == group { for (i = 2; i <= NF; i++) print $i }' \
            "$root/scripts/packages"
    done
}

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# missing_packages GROUP...: an optional group counts unless apt's lists rule it out.
missing_packages() {
    local group package packages
    for group; do
        mapfile -t packages < <(packages_in "$group")
        if [[ $group == *\? ]] && ! is_installed "${packages[0]}" &&
            [[ $(apt-get indextargets) && ! $(apt-cache show "${packages[0]}" 2>/dev/null) ]]; then
            continue
        fi
        for package in "${packages[@]}"; do is_installed "$package" || echo "$package"; done
    done
}

# install_packages GROUP...: needs root or sudo only if something is missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "Not Debian or Ubuntu: install what scripts/packages lists yourself." >&2
        return
    fi
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable third-party source fails the update, yet the install can still work.
    "${apt[@]}" update >&2 || true
    mapfile -t missing < <(missing_packages "$@")
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
    packages_changed=true
}

# configure FOLDER OPTION...
configure() {
    local again=()
    [[ -e $1/build.ninja ]] && again=(--reconfigure)
    meson setup "${again[@]}" "${@:2}" "$1" "$root" >&2
}

# run_tests FOLDER [TEST...]: ends with the line "N passed, N failed, N skipped".
run_tests() {
    local log=$1/meson-logs/testlog.json status=0
    rm -f "$log"
    # Every build's tests share the shaders that they compile.
    export TILEWRIGHT_TEST_SPIRV=$build/test-spirv
    mkdir -p "$TILEWRIGHT_TEST_SPIRV"
    meson test -C "$1" --no-rebuild --print-errorlogs --num-processes "$jobs" "${@:2}" || status=$?
    python3 "$root/scripts/count_tests.py" "$log" || status=$?
    return "$status"
}
