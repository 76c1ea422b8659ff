#!/usr/bin/env bash
# The one entry point. Each command installs what it needs.
#
#   ./build.sh               build pkg/ and the app
#   ./build.sh run [FLAG…]   serve the app as soon as it can work, and finish the build behind it
#   ./build.sh test          build, then run every linter and test
#   ./build.sh bench [ARG…]  measure against the peers; --help lists sections and flags
#   ./build.sh wasm [NAME…]  rebuild wasm modules and the generated types alone
#   ./build.sh js            rebuild the bundles and the app alone
#   ./build.sh prepare       build unless pkg/ is up to date; npm calls this
#   ./build.sh exec COMMAND  run a command with the build's tools on PATH
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

source scripts/common.sh
source scripts/setup.sh
source scripts/wasm.sh
source scripts/check.sh

# Holds the digest of the sources that pkg/ was built from, as long as it is whole.
BUILT=js/generated/.built

sources_digest() {
  find build.sh Cargo.* package*.json tsconfig.json crates js scripts src www \
    -type f -not -path 'js/generated/*' -print0 | LC_ALL=C sort -z | xargs -0 cat | digest
}

setup() {
  setup_rust
  setup_npm
}

build_js() {
  rm -f "$BUILT"
  step app "bundling the library and the app"
  node scripts/vendor-readers.js
  node scripts/bundle.js
  vite build --config www/vite.config.ts
}

build() {
  setup
  local sources
  sources=$(sources_digest)
  rm -f "$BUILT"
  build_wasm
  build_js
  [[ -z ${DEFERRED:-} ]] || return 0
  build_types
  tsc --project js/tsconfig.types.json
  node scripts/licences.js
  echo "$sources" >"$BUILT"
}

is_built() { [[ $(cat "$BUILT" 2>/dev/null) == "$(sources_digest)" && -e pkg/cli.js ]]; }

# npm runs this after it installs the checkout's packages, and again before it packs.
prepare() {
  is_built && return
  # Installing them again would pull them from under that npm.
  if [[ ${npm_command:-} =~ ^(install|ci)$ && -x node_modules/.bin/vite ]]; then stamp_npm; fi
  build
}

fetch_models() {
  locked models node pkg/cli.js models >/dev/null
}

command=${1:-build}
shift || true
case $command in
  build) build ;;
  prepare) prepare >&2 ;;
  wasm) setup; rm -f "$BUILT"; build_wasm "$@"; build_types ;;
  js) setup_npm; build_js ;;
  exec) setup_rust; setup_npm; exec "$@" ;;
  run)
    # The app needs none of these with the default models, and they take over half of the time.
    is_built || DEFERRABLE="search meaning stemmers tokenizer tract" build
    [[ -n ${DEFERRED:-} ]] || exec node pkg/cli.js serve "$@"
    node pkg/cli.js serve "$@" &
    server=$!
    trap 'kill $server 2>/dev/null' EXIT
    nice ./build.sh && say "the build is complete"
    wait "$server"
    ;;
  test)
    build
    fetch_models
    setup_browsers
    locked apt apt_install sqlite3 sqlite3
    setup_seaweedfs
    [[ -z ${CITELET_ALL_FAULTS:-} ]] || setup_generators
    lint_rust
    lint_typescript
    test_rust
    test_javascript
    ;;
  bench)
    build
    fetch_models
    setup_browsers
    setup_seaweedfs
    (cd bench && setup_npm)
    build_bench_module
    exec node bench/run.js "$@"
    ;;
  *) die "unknown command '$command'; the top of build.sh lists them" ;;
esac
