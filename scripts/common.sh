# shellcheck shell=bash
# Helpers for the other scripts. Sourced by build.sh.

# Outside the checkout, so that a fresh clone reuses tools, models and compiled dependencies.
CACHE=${CITELET_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/citelet}
mkdir -p "$CACHE/locks"

say() { echo "build: $*" >&2; }

# In the order of a first start. A step that is already done prints nothing.
STEPS=(rust npm bindgen neural neural-relaxed formats engine app search meaning stemmers tokenizer tract types)

# step NAME MESSAGE
step() {
  local at
  for at in "${!STEPS[@]}"; do [[ ${STEPS[at]} == "$1" ]] && break; done
  say "step $((at + 1)) of ${#STEPS[@]}: $2"
}

die() { say "$*"; exit 1; }

digest() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -c1-16
}

# locked NAME COMMAND…: checkouts that share the cache take turns, where flock exists.
locked() {
  local name=$1
  shift
  (
    if command -v flock >/dev/null; then flock 9; fi
    "$@"
  ) 9>"$CACHE/locks/$name"
}

# Cargo judges freshness by file times, so it could take another checkout's output for ours.
claim_target() {
  mkdir -p "$1"
  [[ $(cat "$1/.checkout" 2>/dev/null) == "$PWD" ]] && return
  find "$1" -maxdepth 4 -type d -path '*/.fingerprint/citelet*' -prune -exec rm -rf {} +
  echo "$PWD" >"$1/.checkout"
}

# in_target FOLDER COMMAND…
in_target() {
  local folder=$1
  shift
  claim_target "$CACHE/target/$folder"
  CARGO_TARGET_DIR=$CACHE/target/$folder locked "target-$folder" "$@"
}
