# A cross build for aarch64 that runs under qemu. Installing arm64 packages would upgrade the
# host's libc, so apt fetches them with a state of its own and they are unpacked into a folder.
# If the host's sources have no arm64 (Ubuntu's do not), ARM64_SOURCES names a .list that does.

is_aarch64() {
    [[ $(uname -m) == aarch64 ]]
}

# unpack_arm64 FOLDER PACKAGE...
unpack_arm64() {
    local state=$1/apt archive
    rm -rf "$1"
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    touch "$state/status"
    local apt=(
        apt-get -q -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$state" -o Dir::State="$state"
        -o Dir::State::status="$state/status"
    )
    if [[ ${ARM64_SOURCES:-} ]]; then
        apt+=(-o Dir::Etc::SourceList="$ARM64_SOURCES" -o Dir::Etc::SourceParts=-)
    fi
    "${apt[@]}" update || true
    "${apt[@]}" install -y --download-only --no-install-recommends "${@:2}" ||
        fail "cannot fetch the arm64 packages; see .ci/aarch64.bash"
    for archive in "$state"/archives/*.deb; do
        case ${archive##*/} in
        libc6_* | libc6-dev_* | libgcc-s1_* | linux-libc-dev_*) ;; # the cross compiler has its own
        *) dpkg -x "$archive" "$1" ;;
        esac
    done
    rm -rf "$state"
}

# configure_aarch64 FOLDER: it has the SPIR-V translator, but no window system for the driver.
configure_aarch64() {
    local arm64=$1/arm64 packages
    local libraries=$arm64/usr/lib/aarch64-linux-gnu
    mapfile -t packages < <(packages_in libraries check)
    if [[ ! -e $arm64/packages || $(<"$arm64/packages") != "${packages[*]}" ]]; then
        unpack_arm64 "$arm64" "${packages[@]}"
        echo "${packages[*]}" >"$arm64/packages"
    fi
    cat >"$1/cross.ini" <<END
[binaries]
c = 'aarch64-linux-gnu-gcc'
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-aarch64', '-L', '/usr/aarch64-linux-gnu', '-E', 'LD_LIBRARY_PATH=$libraries']

[built-in options]
c_args = ['-isystem$arm64/usr/include']
c_link_args = ['-L$libraries', '-Wl,-rpath-link,$libraries']

[properties]
sys_root = '$arm64'
pkg_config_libdir = '$libraries/pkgconfig'

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
END
    configure "$1" --cross-file "$1/cross.ini" \
        -Dwerror=true -Dtests=enabled -Dpeer=disabled -Dviewer=disabled -Dastcenc=disabled -Ddraco=disabled \
        -Dmeshoptimizer=disabled
}
