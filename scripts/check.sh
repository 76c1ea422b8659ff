# shellcheck shell=bash
# The linters and tests. Sourced by build.sh.

# Compiling tract is slow, so it is checked for wasm32 alone and tested through its wasm module.
WITHOUT_TRACT=(--workspace --exclude citelet-tract --exclude citelet-web-tract)

lint_rust() {
  say "rustfmt and clippy"
  cargo fmt --all --check
  in_target native cargo clippy --quiet --locked "${WITHOUT_TRACT[@]}" --all-targets -- -D warnings
  RUSTFLAGS=$SIMD in_target lint \
    cargo clippy --quiet --locked --workspace --exclude citelet-bindgen --exclude citelet-typescript \
    --all-targets --target "$WASM_TARGET" -- -D warnings
  RUSTFLAGS=$SIMD in_target lint cargo clippy --quiet --locked --package citelet-kernels \
    --package citelet-web-search --features relaxed,meaning --all-targets --target "$WASM_TARGET" -- -D warnings
}

lint_typescript() {
  say "prettier, oxlint and tsc"
  prettier --check --log-level warn .
  oxlint --deny-warnings
  tsc --noEmit
}

test_rust() {
  in_target native cargo test --quiet --locked "${WITHOUT_TRACT[@]}"
  test_kernels
}

# The SIMD kernels run as wasm, under each of V8's compilers: a page uses both, one after the other.
test_kernels() {
  local features compiler flags
  flags=$(node --v8-options | grep -m1 -o -e --experimental-wasm-relaxed-simd || true)
  for features in "" relaxed; do
    for compiler in --no-liftoff --liftoff-only; do
      say "kernels: ${features:-simd128}, $compiler"
      CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="node $flags $compiler ../../scripts/run-wasm-test.js" \
        RUSTFLAGS=$SIMD in_target simd cargo test --quiet --locked --release --target "$WASM_TARGET" \
        --package citelet-kernels --test against_plain --features "$features"
    done
  done
}

test_javascript() {
  # For each file, so that one that hangs fails by name.
  local minutes=12
  [[ -z ${CITELET_ALL_FAULTS:-} ]] || minutes=90
  node --test --test-concurrency=2 --test-timeout=$((minutes * 60000)) --test-reporter=spec \
    tests/node/*.test.js tests/browser/*.test.js
}
