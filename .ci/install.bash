# The two ways in which other projects use Tilewright, each tried on a copy of examples/ outside the
# checkout.

# try_examples FOLDER OPTION...: builds and tests FOLDER/examples.
try_examples() {
    meson setup -Dwerror=true "${@:2}" "$1/build" "$1/examples" >&2
    ninja -C "$1/build" -j "$jobs"
    meson test -C "$1/build" --no-rebuild --print-errorlogs --timeout-multiplier 10
    [[ -x $1/build/golden_test ]] || fail "the golden test was not built"
}

# try_driver ROOT PREFIX: the driver runs a program when it is asked for, and only then.
try_driver() {
    local driver
    driver=$(find "$1" -name libvulkan_tilewright.so)
    [[ $driver && -e $2/share/tilewright/vulkan_icd.json ]] || fail "the driver is not installed"
    [[ ! $(find "$1" -path "$1/*icd.d*") ]] || fail "a manifest is where loaders look"
    XDG_DATA_DIRS=$2/share:/usr/share XDG_CONFIG_DIRS=$2/etc vulkaninfo --summary >devices.txt
    if grep Tilewright devices.txt; then fail "installing made it the desktop's driver"; fi
    diff <(nm -D --defined-only --format=just-symbols "$driver") \
        <(printf 'vk_icd%s\n' Get{Instance,PhysicalDevice}ProcAddr NegotiateLoaderICDInterfaceVersion) ||
        fail "the driver must export only the loader's symbols"
    xvfb-run -a tilewright run --frames 2 -o cube.png -- vkcube
    xvfb-run -a "$build/cli/tilewright" run --frames 2 -o built.png -- vkcube
    tilewright diff cube.png built.png
}

# try_recipe FOLDER: the example's own CI job passes, and names a draw whose shader has changed.
try_recipe() {
    local status=0
    "$1/ci.sh"
    sed -i 's/glow = vec3(1.0,/glow = vec3(0.9,/' "$1/sun.frag"
    "$1/ci.sh" >failure.txt || status=$?
    ((status == 1)) || fail "a changed shader must fail the example's suite"
    grep -m 1 ' on draw ' failure.txt | grep "'sun'" || fail "the changed draw is not named first"
}

# It installs the gcc stage's build, so only the examples are compiled.
stage_install() (
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    cp -r examples "$outside"
    [[ -e $build/build.ninja ]] || configure "$build" -Dvulkan=enabled
    ninja -C "$build" -j "$jobs"
    meson install -C "$build" --no-rebuild --quiet --destdir "$outside/root"
    package=$(find "$outside/root" -name tilewright.pc)
    prefix=$outside/root$(pkg-config --variable=prefix "$package")
    sed -i "s|^prefix=.*|prefix=$prefix|" "$package"
    export PKG_CONFIG_PATH=${package%/*} LD_LIBRARY_PATH=${package%/*/*} PATH=$prefix/bin:$PATH
    [[ $(pkg-config --cflags tilewright) == *-ffp-contract=off* ]] || fail "a flag is missing"
    ls "$prefix"/share/{man/man1/tilewright.1,bash-completion/completions/tilewright}
    try_examples "$outside"
    cd "$outside"
    tilewright render builtin:straws --msaa 4 -o straws.png
    tilewright diff straws.png build/straws.png
    # The library must find the importer too.
    if [[ -e $prefix/libexec/tilewright/tilewright-import ]]; then
        build/model_to_png /usr/share/assimp/models/Collada/duck.dae duck.png
    fi
    try_driver "$outside/root" "$prefix"
    try_recipe examples/vulkan
)

# It fetches the last commit. Without optimization it compiles in a fraction of the time, and the
# golden test shows that the bits are still the same.
stage_subproject() (
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    cp -r examples "$outside"
    mkdir "$outside/examples/subprojects"
    cat >"$outside/examples/subprojects/tilewright.wrap" <<END
[wrap-git]
url = file://$root
revision = $(git rev-parse HEAD)

[provide]
dependency_names = tilewright
program_names = tilewright
END
    try_examples "$outside" --buildtype=plain --force-fallback-for=tilewright \
        -Dtilewright:optimize_subproject=false
)
