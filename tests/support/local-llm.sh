#!/usr/bin/env bash
# Run a small, real LLM server on 127.0.0.1 for end-to-end tests.
#
#   local-llm.sh PORT [ollama|llama]
#   local-llm.sh install [ollama|llama]    set up, and start nothing
#
#   ollama  (default) /api/chat and /v1/chat/completions; 0.7 GB of disk.
#           Ready when GET /api/version answers 200.
#   llama   llama.cpp's server: /v1/chat/completions and /v1/messages; 1.3 GB
#           more. Ready when GET /health answers 200. Use it for browser tests
#           of /v1/messages: Ollama's CORS rules refuse Anthropic's headers.
#
# Ask for the model "smollm2". It is good for testing the protocol, not answer
# quality; always cap the answer's length.
#
# Exits with 69 if the server or its model is not installed and cannot be
# fetched. Any other failure means that something is broken.
#
# The server replaces this shell: stop it with Ctrl-C, or send TERM to its pid.
#
# Settings (environment):
#   LLM_SIZE        135M (default) or 360M: which SmolLM2-Instruct to serve
#   LLM_CTX         context window in tokens (default 2048, at most 8192)
#   LLM_THREADS     CPU threads (default 1)
#   LLM_EMBEDDINGS  if set, llama.cpp serves /v1/embeddings
#   OLLAMA_ORIGINS  extra browser origins that Ollama should accept
#
# The first run installs the servers from conda-forge, downloads the weights
# (Apache-2.0) and has Ollama convert them to GGUF. Later runs need no network.
# The files live in ${XDG_CACHE_HOME:-$HOME/.cache}/local-llm; delete that
# folder to start again. Needs Linux, micromamba, curl, flock and sha256sum.
set -euo pipefail

say() { echo "local-llm: $*" >&2; }
die() { say "$*"; exit 1; }
unavailable() { say "$*"; exit 69; }    # EX_UNAVAILABLE of sysexits.h

port=${1:-}
server=${2:-ollama}
size=${LLM_SIZE:-135M}
ctx=${LLM_CTX:-2048}
threads=${LLM_THREADS:-1}

[[ ($port == install || ($port =~ ^[1-9][0-9]{0,4}$ && $port -le 65535)) &&
   $server =~ ^(ollama|llama)$ ]] || die "usage: ${0##*/} PORT|install [ollama|llama]"
[[ $ctx =~ ^[1-9][0-9]*$ && $threads =~ ^[1-9][0-9]*$ ]] ||
  die "LLM_CTX and LLM_THREADS must be positive integers"

# Models are pinned by commit, and their weights by SHA-256.
case $size in
  135M)
    revision=12fd25f77366fa6b3b4b768ec3050bf629380bac
    sha256=5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c ;;
  360M)
    revision=a10cc1512eabd3dde888204e902eca88bddb4951
    sha256=e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e ;;
  *) die "LLM_SIZE must be 135M or 360M" ;;
esac

name=smollm2
cache=${XDG_CACHE_HOME:-$HOME/.cache}/local-llm
store=$cache/$name-$size    # this model's weights, and Ollama's home
gguf=$store/model.gguf      # link to the converted 16-bit weights
gguf_q8=$store/model-q8.gguf

# Ollama keeps its state in the store and never contacts its cloud service.
ollama=(env HOME="$store" OLLAMA_MODELS="$store/models" OLLAMA_NO_CLOUD=1
        "$cache/ollama/bin/ollama")

# install_package FOLDER SPEC: one conda-forge package in its own environment.
install_package() {
  local prefix=$cache/$1
  [[ -e $prefix/.installed ]] && return
  command -v micromamba >/dev/null || unavailable "micromamba is needed to install $1"
  say "installing $2"
  rm -rf "$prefix"
  micromamba create --yes --quiet \
    --root-prefix "$cache/mamba" --prefix "$prefix" \
    --override-channels --channel conda-forge "$2" >&2 ||
    unavailable "$2 could not be installed"
  touch "$prefix/.installed"
}

download_model() {
  local url=https://huggingface.co/HuggingFaceTB/SmolLM2-$size-Instruct/resolve/$revision
  local file
  say "downloading SmolLM2-$size-Instruct"
  mkdir -p "$store/source"
  for file in config.json generation_config.json special_tokens_map.json \
              tokenizer.json tokenizer_config.json model.safetensors; do
    curl --fail --silent --show-error --location --retry 3 \
      --output "$store/source/$file" "$url/$file" ||
      unavailable "$url/$file could not be downloaded"
  done
  sha256sum --check --status <<<"$sha256  $store/source/model.safetensors" ||
    die "the downloaded weights do not match their checksum"
}

# create_model FROM: register the model with Ollama, converting it if FROM is a
# folder of safetensors. That takes a running server, so start one on a spare
# port: whoever is polling PORT must not mistake it for the real one.
create_model() (
  log=$store/setup.log
  : >"$log"
  OLLAMA_HOST=127.0.0.1:0 "${ollama[@]}" serve >>"$log" 2>&1 9>&- &
  pid=$!
  trap 'kill "$pid" 2>/dev/null; wait "$pid" || true' EXIT

  address=
  for _ in {1..300}; do
    address=$(sed -n 's/.*Listening on \(127\.0\.0\.1:[0-9]*\).*/\1/p' "$log")
    [[ -n $address ]] && break
    sleep 0.1
  done
  [[ -n $address ]] || die "Ollama did not start; see $log"
  export OLLAMA_HOST=$address

  printf 'FROM %s\nPARAMETER num_thread %s\n' "$1" "$threads" >"$store/Modelfile"
  "${ollama[@]}" create "$name" --file "$store/Modelfile" >>"$log" 2>&1 ||
    die "Ollama could not import the model; see $log"
  blob=$("${ollama[@]}" show "$name" --modelfile | sed -n 's/^FROM //p')
  ln -sf "models/blobs/${blob##*/}" "$gguf"
  echo "$threads" >"$store/threads"
)

[[ $OSTYPE == linux* ]] || unavailable "the servers are installed only on Linux"

# Set up under a lock, so that two test runs can start at the same moment.
mkdir -p "$store"
exec 9>"$cache/setup.lock"
flock 9

install_package ollama 'ollama=0.24.0=cpu*'
if [[ $server == llama ]]; then
  install_package llama.cpp 'llama.cpp=9222=cpu*'
fi

if [[ ! -e $gguf ]]; then
  download_model
  say "converting to GGUF"
  create_model ./source
  rm -rf "$store/source"
elif [[ $server == ollama && $(cat "$store/threads" 2>/dev/null) != "$threads" ]]; then
  create_model "$name"    # Ollama stores the thread count with the model
fi

# This build of llama.cpp generates about six times faster from 8-bit weights.
if [[ $server == llama && ! -e $gguf_q8 ]]; then
  say "quantizing to 8 bits"
  "$cache/llama.cpp/bin/llama-quantize" "$gguf" "$gguf_q8.part" Q8_0 "$threads" \
    >"$store/quantize.log" 2>&1 || die "quantizing failed; see $store/quantize.log"
  mv "$gguf_q8.part" "$gguf_q8"
fi
exec 9>&-
[[ $port == install ]] && exit

say "starting $server at http://127.0.0.1:$port with model $name ($size, context $ctx)"
if [[ $server == ollama ]]; then
  export OLLAMA_HOST=127.0.0.1:$port OLLAMA_CONTEXT_LENGTH=$ctx
  exec "${ollama[@]}" serve
fi

# Ollama's converter does not recognise SmolLM's pre-tokenizer, so name it here.
export OMP_NUM_THREADS=$threads MKL_NUM_THREADS=$threads
exec "$cache/llama.cpp/bin/llama-server" --host 127.0.0.1 --port "$port" \
  --model "$gguf_q8" --alias "$name" --override-kv tokenizer.ggml.pre=str:smollm \
  --ctx-size "$ctx" --threads "$threads" --parallel 1 --cache-ram 0 --offline --no-ui ${LLM_EMBEDDINGS:+--embeddings --pooling mean}
