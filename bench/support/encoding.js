// What the pages that run encoders share.

export const WINDOW = 256;

export const bytes = async (path) =>
  new Uint8Array(await (await fetch(`/hub/minilm/${path}`)).arrayBuffer());
export const text = async (path) => new TextDecoder().decode(await bytes(path));

export function cosine(a, b) {
  return a.reduce((sum, x, i) => sum + x * b[i], 0) / Math.hypot(...a) / Math.hypot(...b);
}

export function cutToWindow(tokenizer, whole) {
  const words = whole.split(" ").slice(0, WINDOW);
  while (tokenizer.tokens(words.join(" ")).length > WINDOW - 2) words.pop();
  return { text: words.join(" "), ids: [101, ...tokenizer.tokens(words.join(" ")), 102] };
}

/** onnxruntime is handed tokens, so unlike Citelet it is not timed for making them. */
export async function meanPooled(ort, session, passages) {
  const longest = Math.max(...passages.map(({ ids }) => ids.length));
  function tensor(valueOf) {
    const values = new BigInt64Array(passages.length * longest);
    passages.forEach(({ ids }, row) => values.set(ids.map(valueOf), row * longest));
    return new ort.Tensor("int64", values, [passages.length, longest]);
  }
  const feeds = {
    input_ids: tensor((id) => BigInt(id)),
    attention_mask: tensor(() => 1n),
    token_type_ids: tensor(() => 0n),
  };
  const { data, dims } = (await session.run(feeds)).last_hidden_state;
  return passages.map(({ ids }, row) => {
    const pooled = new Float32Array(dims[2]);
    for (let token = row * longest; token < row * longest + ids.length; token++) {
      for (let i = 0; i < pooled.length; i++) pooled[i] += data[token * pooled.length + i];
    }
    return pooled;
  });
}
