# shellcheck shell=bash
# Finds or installs each tool that the build needs. Sourced by build.sh.

RUST_VERSION=1.96.0
WASM_TARGET=wasm32-unknown-unknown

has_wasm_target() {
  local libraries
  libraries=$(rustc --print target-libdir --target "$WASM_TARGET" 2>/dev/null) && [[ -d $libraries ]]
}

install_rust() {
  [[ -e $1/.installed ]] && return
  step rust "installing Rust $RUST_VERSION with the wasm32 target"
  rm -rf "$1"
  micromamba create --yes --quiet --root-prefix "$CACHE/mamba" --prefix "$1" \
    --override-channels --channel conda-forge \
    "rust=$RUST_VERSION" "rust-std-$WASM_TARGET=$RUST_VERSION" >&2
  touch "$1/.installed"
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
