# shellcheck shell=bash
# Builds the wasm modules, their bindings, and the core's TypeScript types. Sourced by build.sh.

SIMD="-C target-feature=+simd128"

# key_of CRATE SOURCE…: a hash of the crate's resolved dependencies and of the sources.
key_of() {
  local crate=$1
  shift
  {
    rustc --version
    sed -n '/^\[profile/,$p' Cargo.toml
    cargo tree --quiet --target "$WASM_TARGET" --package "citelet-$crate" --edges no-dev \
      --prefix none --format '{f} {p}' | sed 's/ (.*//'
    find "$@" -type f -not -path '*/tests/*' -print0 | LC_ALL=C sort -z | xargs -0 cat
  } | digest
}

# cached NAME OUT COMMAND…: unless the folder OUT exists, has COMMAND fill the folder "OUT.part".
cached() {
  local name=$1 out=$2
  shift 2
  if [[ ! -d $out ]]; then
    step "$name" "compiling $name"
    rm -rf "$out.part"
    mkdir -p "$out.part"
    "$@" "$out.part"
    mv "$out.part" "$out"
  fi
  touch "$out"
}

# compile_tool NAME OUT
compile_tool() {
  in_target native cargo build --quiet --package "citelet-$1"
  cp "$CACHE/target/native/debug/citelet-$1" "$2/$1"
}

setup_bindgen() {
  local out
  out=$CACHE/wasm/bindgen-$(key_of bindgen crates/bindgen)
  BINDGEN=$out/bindgen
  locked bindgen cached bindgen "$out" compile_tool bindgen
}

build_types() {
  local out
  out=$CACHE/wasm/types-$(key_of typescript src crates/{document,typescript})
  locked types cached types "$out" compile_tool typescript
  "$out/typescript" >js/generated/core.ts
}

# compile_module NAME CRATE PROFILE TARGET_FOLDER RUSTFLAGS OUT
# The crate's features, if any, are named by FEATURES.
compile_module() {
  local name=$1 crate=$2 profile=$3 target=$CACHE/target/$4 flags=$5 out=$6
  claim_target "$target"
  RUSTFLAGS=$flags CARGO_TARGET_DIR=$target \
    cargo build --quiet --profile "$profile" --target "$WASM_TARGET" --package "citelet-web-$crate" \
    --features "${FEATURES:-}"
  "$BINDGEN" "$target/$WASM_TARGET/$profile/citelet_web_$crate.wasm" "$name" "$profile" "$out"
}

# placeholder NAME: lets the bundles be built without the module, and tells whoever needs it why it
# is not there. A site cannot be written meanwhile, since its modules are missing.
placeholder() {
  local message="$1 is still being compiled. Reload when the terminal says that the build is complete."
  echo "export const Index = 0, stem = 0, AnyTokenizer = 0, TractEncoder = 0;
    export default async () => { throw { code: 'asset-missing', message: '$message' }; };" \
    >"js/generated/$1.js"
  rm -f "pkg/wasm/$1.wasm"
  [[ $1 =~ ^(search|meaning|stemmers)$ ]] || printf '\0asm\1\0\0\0' >"pkg/wasm/$1.wasm"
  DEFERRED=yes
}

# module NAME CRATE PROFILE TARGET_FOLDER RUSTFLAGS SOURCE…
# The output is cached under a hash of its sources, so a module that an edit does not touch costs
# nothing, even in a fresh clone. Each set of flags has its own target folder, since a change of
# flags makes cargo rebuild everything.
module() {
  local name=$1 crate=$2 profile=$3 folder=$4 flags=$5 out
  shift 5
  [[ ${#MODULES[@]} == 0 || " ${MODULES[*]} " == *" $name "* ]] || return 0
  out=$CACHE/wasm/$name-$({
    echo "$profile $flags"
    declare -f compile_module
    key_of "web-$crate" "crates/wasm/$crate" crates/bindgen "$@"
  } | digest)
  if [[ ! -d $out && " ${DEFERRABLE:-} " == *" $name "* ]]; then placeholder "$name"; return; fi
  locked "target-$folder" cached "$name" "$out" compile_module "$name" "$crate" "$profile" "$folder" "$flags"
  cp "$out/${name}_bg.wasm" "pkg/wasm/$name.wasm"
  cp "$out/$name.js" "$out/$name.d.ts" js/generated/
}

# build_wasm [NAME…]: the modules named, or all. Those in DEFERRABLE are taken only from the cache.
build_wasm() {
  MODULES=("$@")
  mkdir -p pkg/wasm js/generated "$CACHE/wasm"
  setup_bindgen
  local neural=(whole simd "$SIMD" crates/{neural,kernels,document/src/error.rs})
  module neural neural "${neural[@]}"
  FEATURES=relaxed module neural-relaxed neural "${neural[@]}"
  module formats formats release simd "$SIMD" crates/formats crates/document
  # An edit to the core rebuilds these three, and each uses only one core.
  module engine engine release simd "$SIMD" src crates/{document,wasm/host} &
  local engine=$!
  CITELET_SITE_MODULE=1 module search search small small "" src crates/{document,wasm/host}
  CITELET_SITE_MODULE=1 FEATURES=meaning module meaning search small small "" src crates/{document,wasm/host}
  wait "$engine"
  module stemmers stemmers small small "" src/text/{stem,language}.rs
  module tokenizer tokenizer "${neural[@]}"
  module tract tract release tract "$SIMD" crates/tract
  find "$CACHE/wasm" -mindepth 1 -maxdepth 1 -mtime +7 -exec rm -rf {} +
}

# The benchmark's own module, which is not part of the package.
build_bench_module() {
  local out
  out=$CACHE/wasm/vectors-$(key_of web-vectors bench/vectors crates/bindgen src crates/document)
  locked target-simd cached vectors "$out" compile_module vectors vectors release simd "$SIMD"
  mkdir -p "$CACHE/bench"
  cp "$out/vectors.js" "$out/vectors_bg.wasm" "$CACHE/bench/"
}
