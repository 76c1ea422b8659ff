# shellcheck shell=bash
# The linters and tests. Sourced by build.sh.

# Compiling tract is slow, so it is checked for wasm32 alone and tested through its wasm module.
WITHOUT_TRACT=(--workspace --exclude citelet-tract --exclude citelet-web-tract)

# in_target FOLDER COMMAND…
in_target() {
  local folder=$1
  shift
  claim_target "$CACHE/target/$folder"
  CARGO_TARGET_DIR=$CACHE/target/$folder locked "target-$folder" "$@"
}

lint_rust() {
  say "rustfmt and clippy"
  cargo fmt --all --check
  in_target native cargo clippy --quiet --locked "${WITHOUT_TRACT[@]}" --all-targets -- -D warnings
  RUSTFLAGS=$SIMD in_target lint \
    cargo clippy --quiet --locked --workspace --all-targets --target "$WASM_TARGET" -- -D warnings
}

lint_typescript() {
  say "prettier, oxlint and tsc"
  prettier --check --log-level warn .
  oxlint --deny-warnings
  tsc --noEmit
}

test_rust() {
  in_target native cargo test --quiet --locked "${WITHOUT_TRACT[@]}"
}

test_javascript() {
  node --test --test-concurrency=1 --test-reporter=spec tests/node/*.test.js tests/browser/*.test.js
}
