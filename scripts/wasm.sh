# shellcheck shell=bash
# Builds the wasm modules. Sourced by build.sh.

SIMD="-C target-feature=+simd128"

# compile_module NAME CRATE PROFILE TARGET_FOLDER RUSTFLAGS OUT
# The crate's features, if any, are named by FEATURES.
compile_module() {
  local name=$1 crate=$2 profile=$3 target=$CACHE/target/$4 flags=$5 out=$6
  [[ -d $out ]] && return
  say "compiling $name.wasm"
  claim_target "$target"
  RUSTFLAGS=$flags CARGO_TARGET_DIR=$target \
    cargo build --quiet --profile "$profile" --target "$WASM_TARGET" --package "citelet-web-$crate" \
    --features "${FEATURES:-}"
  rm -rf "$out.part"
  wasm-bindgen --target web --omit-default-module-path --remove-name-section \
    --remove-producers-section --out-name "$name" --out-dir "$out.part" \
    "$target/$WASM_TARGET/$profile/citelet_web_$crate.wasm"
  mv "$out.part" "$out"
}

# module NAME CRATE PROFILE TARGET_FOLDER RUSTFLAGS SOURCE…
# The output is cached under a hash of its sources and resolved dependencies, so a module that an
# edit does not touch costs nothing, even in a fresh clone. Each set of flags has its own target
# folder, since a change of flags makes cargo rebuild everything.
module() {
  local name=$1 crate=$2 profile=$3 folder=$4 flags=$5 key out
  shift 5
  [[ ${#MODULES[@]} == 0 || " ${MODULES[*]} " == *" $name "* ]] || return 0
  key=$({
    echo "$profile $flags"
    rustc --version
    declare -f compile_module
    sed -n '/^\[profile/,$p' Cargo.toml
    cargo tree --quiet --target "$WASM_TARGET" --package "citelet-web-$crate" --edges no-dev \
      --prefix none --format '{f} {p}' | sed 's/ (.*//'
    find "crates/wasm/$crate" "$@" -type f -not -path '*/tests/*' -print0 | LC_ALL=C sort -z | xargs -0 cat
  } | digest)
  out=$CACHE/wasm/$name-$key
  [[ -d $out ]] || locked "target-$folder" compile_module "$name" "$crate" "$profile" "$folder" "$flags" "$out"
  touch "$out"
  cp "$out/${name}_bg.wasm" "pkg/wasm/$name.wasm"
  cp "$out/$name.js" "$out/$name.d.ts" js/generated/
}

# build_wasm [NAME…]: the modules named, or all.
build_wasm() {
  MODULES=("$@")
  mkdir -p pkg/wasm js/generated "$CACHE/wasm"
  module tract tract release tract "$SIMD" crates/tract
  local neural=(release neural "$SIMD" crates/{neural,kernels,document/src/error.rs})
  module tokenizer tokenizer "${neural[@]}"
  module neural neural "${neural[@]}"
  FEATURES=relaxed module neural-relaxed neural "${neural[@]}"
  module formats formats release simd "$SIMD" crates/formats crates/document
  # An edit to the core rebuilds these two, and the search module's link uses only one core.
  module search search small small "" src crates/{document,wasm/host} &
  local search=$!
  module engine engine release simd "$SIMD" src crates/{document,wasm/host}
  wait "$search"
  module stemmers stemmers small small "" src/text/{stem,language}.rs
  find "$CACHE/wasm" -mindepth 1 -maxdepth 1 -mtime +7 -exec rm -rf {} +
}
