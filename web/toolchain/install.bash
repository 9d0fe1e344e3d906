# Fetches what the site is built with, and builds its modules. scripts/web sources this file.

# The compiler is pinned too, since conda-forge's emscripten takes any clang 21.
toolchain_packages=(emscripten=4.0.9 clang=21.1.8)
source_packages=(cgif jansson libisal libsdl2 libwebp libzstd meshoptimizer)

# is_current FOLDER WORD...: whether the folder was finished, and for these packages.
is_current() {
    [[ -e $1/.packages && $(<"$1/.packages") == "${*:2}" ]]
}

# install_toolchain FOLDER
install_toolchain() {
    is_current "$1" "${toolchain_packages[@]}" && return
    command -v micromamba >/dev/null || fail "install micromamba, which fetches Emscripten"
    echo "Installing ${toolchain_packages[*]}" >&2
    rm -rf "$1"
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
        "${toolchain_packages[@]}" >&2
    echo "${toolchain_packages[*]}" >"$1/.packages"
}

# ISA-L 2.30 declares three functions with the wrong parameters, which x86 forgives and WebAssembly
# does not. This corrects one, and calls the others without their aliases.
mend_isal() {
    local names='(gen_icf_map_lh1|set_long_icf_fg)'
    sed -i '/^uint32_t adler32_base(/s/uint32_t length/uint64_t length/' "$1/igzip/adler32_base.c"
    sed -i -E "/^[a-z0-9_]+ $names\(/,/^}/d" "$1/igzip/igzip_base_aliases.c"
    sed -i -E "/^extern .* $names\(/d; s/gen_icf_map_lh1\(/gen_icf_map_h1_base(/
        s/set_long_icf_fg\(/set_long_icf_fg_base(/" "$1/igzip/igzip_icf_body.c"
}

# unpack_sources FOLDER: apt keeps a state of its own there, and asks the host's own sources.
unpack_sources() {
    is_current "$1" "${source_packages[@]}" && return
    local state=$1/apt list package
    rm -rf "$1"
    mkdir -p "$state/lists/partial" "$state/parts" "$1/include"
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [[ -e $list ]] || continue
        sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"$state/parts/${list##*/}"
    done
    local apt=(
        apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$state" -o Dir::State="$state"
        -o Dir::Etc::SourceList=- -o Dir::Etc::SourceParts="$state/parts" -o Acquire::Retries=0
    )
    # A third party's source may have no source packages, which fails the update.
    "${apt[@]}" update >&2 || true
    (cd "$state" && "${apt[@]}" source --download-only "${source_packages[@]}" >&2) ||
        fail "cannot fetch the source packages ${source_packages[*]}"
    for package in "${source_packages[@]}"; do
        dpkg-source --no-check --no-copy -q -x "$state/$package"_*.dsc "$1/$package" >&2
    done
    rm -rf "$state"
    mend_isal "$1/libisal"
    cp -r /usr/include/{stb/*,xxhash.h,spirv} "$1/include"
    ln -s ../libisal/include "$1/include/isa-l"
    touch "$1/include/jansson_private_config.h" # its defaults do
    # Under these names Meson needs no C++ compiler. They use none of the C++ library.
    for package in "$1"/meshoptimizer/src/*.cpp; do mv "$package" "${package%.cpp}.c"; done
    echo "${source_packages[*]}" >"$1/.packages"
}

# build_modules FOLDER: the toolchain is on the PATH of this build alone.
build_modules() (
    PATH=$root/web/toolchain:$1/toolchain/bin:$PATH
    EM_CACHE=$(em-config CACHE)
    export EM_CACHE
    [[ -e $1/modules/build.ninja ]] ||
        configure "$1/modules" --cross-file "$root/web/toolchain/cross.ini" -Dweb_sources="$1/sources"
    ninja -C "$1/modules" -j "$jobs" >&2
)
