# The site's checks. They come after its build, since only that brings Node and Emscripten's headers.

# lint_scripts FOLDER: the site's build folder.
lint_scripts() (
    PATH=$1/toolchain/bin:$PATH
    npm install --silent --no-audit --no-fund --prefix "$1/eslint" \
        eslint@9.39.1 @eslint/js@9.39.1 globals@16.5.0
    cp .ci/eslint.config.mjs "$1/eslint"
    git ls-files -z '*.js' |
        xargs -0 "$1/eslint/node_modules/.bin/eslint" --config "$1/eslint/eslint.config.mjs"
)

# The site in Chromium, beside the gcc stage's build.
stage_web() {
    local sysroot
    if is_aarch64 || ! command -v micromamba >/dev/null || ! is_installed chromium; then
        echo "Skipped: the site's checks need x86-64, micromamba and Chromium."
        return
    fi
    [[ -e $build/build.ninja ]] || configure "$build" "${strict[@]}"
    scripts/web
    lint_scripts "$build-web"
    sysroot=$(PATH=$build-web/toolchain/bin:$PATH em-config CACHE)/sysroot
    python3 .ci/tidy.py --jobs "$jobs" --steps "$analyzer_steps" --web "$sysroot" "$build-web/modules"
    python3 -B tests/web/test_site.py "$build-web/site" "$build/cli/tilewright"
}
