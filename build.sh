#!/usr/bin/env bash
# The one entry point. Each command installs what it needs.
#
#   ./build.sh               build pkg/ and the app
#   ./build.sh run [FLAG…]   build, fetch the models and serve the app
#   ./build.sh test          build, then run every linter and test
#   ./build.sh bench [ARG…]  measure against the peers; --help lists sections and flags
#   ./build.sh wasm [NAME…]  rebuild wasm modules alone
#   ./build.sh js            rebuild the bundles and the app alone
#   ./build.sh exec COMMAND  run a command with the build's tools on PATH
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

source scripts/common.sh
source scripts/setup.sh
source scripts/wasm.sh
source scripts/check.sh

setup() {
  setup_rust
  setup_wasm_bindgen
  setup_npm
}

build_js() {
  node scripts/bundle.js
  node scripts/vendor-readers.js
  vite build --config www/vite.config.ts
}

build() {
  setup
  build_wasm
  build_js
  tsc --project js/tsconfig.types.json
}

fetch_models() {
  locked models node pkg/cli.js models >/dev/null
}

command=${1:-build}
shift || true
case $command in
  build) build ;;
  wasm) setup; build_wasm "$@" ;;
  js) setup_npm; build_js ;;
  exec) setup_rust; setup_npm; exec "$@" ;;
  run)
    build
    fetch_models
    exec node pkg/cli.js serve "$@"
    ;;
  test)
    build
    fetch_models
    setup_browsers
    lint_rust
    lint_typescript
    test_rust
    test_javascript
    ;;
  bench)
    build
    fetch_models
    setup_browsers
    (cd bench && setup_npm)
    exec node bench/run.js "$@"
    ;;
  *) die "unknown command '$command'; the top of build.sh lists them" ;;
esac
