# shellcheck shell=bash
# Finds or installs each tool that the build needs. Sourced by build.sh.

RUST_VERSION=1.96.0
WASM_TARGET=wasm32-unknown-unknown

has_wasm_target() {
  local libraries
  libraries=$(rustc --print target-libdir --target "$WASM_TARGET" 2>/dev/null) && [[ -d $libraries ]]
}

# conda_install PREFIX PACKAGE…: installs the packages from conda-forge, unless that is done.
conda_install() {
  local prefix=$1
  shift
  [[ -e $prefix/.installed ]] && return
  command -v micromamba >/dev/null || die "install micromamba, or put these on PATH: $*"
  say "installing $*"
  rm -rf "$prefix"
  micromamba create --yes --quiet --root-prefix "$CACHE/mamba" --prefix "$prefix" \
    --override-channels --channel conda-forge "$@" >&2
  touch "$prefix/.installed"
}

install_rust() {
  [[ -e $1/.installed ]] && return
  step rust "installing Rust $RUST_VERSION with the wasm32 target"
  conda_install "$1" "rust=$RUST_VERSION" "rust-std-$WASM_TARGET=$RUST_VERSION"
}

setup_rust() {
  has_wasm_target && return
  local prefix=$CACHE/rust-$RUST_VERSION
  if [[ -e $prefix/.installed ]] || command -v micromamba >/dev/null; then
    locked rust install_rust "$prefix"
    export PATH=$prefix/bin:$PATH
    # Otherwise cargo prefers rustup's clippy and rustfmt, which belong to another compiler.
    export PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  elif command -v rustup >/dev/null; then
    rustup target add "$WASM_TARGET"
    rustup component add clippy rustfmt
  else
    die "Rust is missing: install rustup or micromamba, then run this again"
  fi
}

NPM_STAMP=node_modules/.citelet-lock

stamp_npm() { digest <package-lock.json >"$NPM_STAMP"; }

setup_npm() {
  command -v npm >/dev/null || die "Node.js 20 or later is missing"
  if [[ $(cat "$NPM_STAMP" 2>/dev/null) != "$(digest <package-lock.json)" ]]; then
    step npm "installing npm packages"
    # With scripts, this would run `prepare`, and so itself. The other flags undo an outer npm's.
    npm ci --ignore-scripts --include=dev --global=false --dry-run=false --prefix "$PWD" \
      --prefer-offline --loglevel error
    stamp_npm
  fi
  export PATH=$PWD/node_modules/.bin:$PATH
}

# apt_install COMMAND PACKAGE…: installs the packages unless the command is there.
apt_install() {
  local wanted=$1 as_root=()
  shift
  command -v "$wanted" >/dev/null && return
  command -v apt-get >/dev/null || die "$wanted is missing: install it and put it on PATH"
  [[ $EUID == 0 ]] || as_root=(sudo)
  say "installing $*"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

setup_browsers() {
  [[ -n ${CHROMIUM:-} ]] || locked apt apt_install chromium chromium fonts-liberation
  [[ -n ${FIREFOX:-} ]] || command -v firefox >/dev/null || locked apt apt_install firefox-esr firefox-esr
  [[ $OSTYPE == linux* ]] || return 0
  locked apt apt_install WebKitWebDriver webkit2gtk-driver
  locked apt apt_install xvfb-run xvfb xauth
}

setup_seaweedfs() {
  command -v weed >/dev/null && return
  locked conda conda_install "$CACHE/seaweedfs-4.18" seaweedfs=4.18
  export PATH=$PATH:$CACHE/seaweedfs-4.18/bin
}

install_npm_generators() {
  [[ -e $1/.installed ]] && return
  say "installing VitePress, Astro and Docusaurus"
  mkdir -p "$1"
  npm install --prefix "$1" --ignore-scripts --loglevel error vitepress@1 astro@5 \
    @docusaurus/core@3 @docusaurus/preset-classic@3 react@19 react-dom@19 >&2
  touch "$1/.installed"
}

# For tests/browser/generators.test.js.
setup_generators() {
  locked conda conda_install "$CACHE/generators-1" hugo=0.162 mdbook=0.5 sphinx=9 mkdocs=1.6
  export CITELET_NPM_GENERATORS=$CACHE/npm-generators-1
  locked generators install_npm_generators "$CITELET_NPM_GENERATORS"
  export PATH=$PATH:$CACHE/generators-1/bin
}
