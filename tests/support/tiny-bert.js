// A small BERT with made-up weights, written as PyTorch exports one to ONNX.

const varint = (value) => {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
};

/** A protocol buffer, from `{ field number: value or list of values }`. */
function message(fields) {
  const encode = (number, value) => {
    if (typeof value === "number") return [varint(number << 3), varint(value)];
    const bytes = Buffer.from(value);
    return [varint((number << 3) | 2), varint(bytes.length), bytes];
  };
  return Buffer.concat(
    Object.entries(fields).flatMap(([number, values]) =>
      [values].flat().flatMap((value) => encode(number, value)),
    ),
  );
}

const [FLOAT, INT64] = [1, 7];
const [WIDTH, INNER, HEADS, LAYERS] = [32, 48, 2, 2];
export const TINY_WORDS = ["[UNK]", "[CLS]", "[SEP]", ..."abcdefghijklmnopqrstuvwxyz"];

class Graph {
  nodes = [];
  initializers = [];
  count = 0;
  /** With a name for their file, the floats go there. */
  external = { name: undefined, bytes: Buffer.alloc(0) };

  constant(values, dims, name = `onnx::${this.count++}`) {
    const type = values instanceof Float32Array ? FLOAT : INT64;
    let data = { 9: Buffer.from(values.buffer) };
    if (this.external.name && type === FLOAT) {
      const { name: location, bytes } = this.external;
      const place = Object.entries({ location, offset: bytes.length, length: data[9].length });
      this.external.bytes = Buffer.concat([bytes, data[9]]);
      data = { 13: place.map(([key, value]) => message({ 1: key, 2: String(value) })), 14: 1 };
    }
    this.initializers.push(message({ 1: dims, 2: type, 8: name, ...data }));
    return name;
  }

  scalar = (value) => this.constant(Float32Array.of(value), []);
  integers = (...values) => this.constant(BigInt64Array.from(values, BigInt), [values.length]);

  weights(dims, name, offset = 0) {
    const length = dims.reduce((a, b) => a * b);
    return this.constant(
      Float32Array.from({ length }, () => offset + 0.3 * Math.sin((this.count++) ** 2)),
      dims,
      name,
    );
  }

  op(type, inputs, attributes = {}, output = `value${this.count++}`) {
    const encoded = Object.entries(attributes).map(([name, value]) =>
      message(Array.isArray(value) ? { 1: name, 8: value, 20: 7 } : { 1: name, 3: value, 20: 2 }),
    );
    this.nodes.push(
      message({ 1: inputs, 2: output, 3: `${type}${this.count++}`, 4: type, 5: encoded }),
    );
    return output;
  }

  linear(x, name, inputs = WIDTH, outputs = WIDTH) {
    const product = this.op("MatMul", [x, this.weights([inputs, outputs])]);
    return this.op("Add", [this.weights([outputs], `${name}.bias`), product]);
  }

  normalize(a, b, name) {
    const mean = (x) => this.op("ReduceMean", [x], { axes: [-1] });
    const sum = this.op("Add", [a, b]);
    const centred = this.op("Sub", [sum, mean(sum)]);
    const deviation = this.op("Sqrt", [mean(this.op("Mul", [centred, centred]))]);
    const gain = this.weights([WIDTH], `${name}.LayerNorm.weight`, 1);
    const scaled = this.op("Mul", [this.op("Div", [centred, deviation]), gain]);
    return this.op("Add", [scaled, this.weights([WIDTH], `${name}.LayerNorm.bias`)]);
  }

  layer(x, name) {
    const heads = (part, perm) => {
      const joined = this.linear(x, `${name}.attention.self.${part}`);
      return this.op(
        "Transpose",
        [this.op("Reshape", [joined, this.integers(0, 0, HEADS, WIDTH / HEADS)])],
        { perm },
      );
    };
    const scores = this.op("MatMul", [heads("query", [0, 2, 1, 3]), heads("key", [0, 2, 3, 1])]);
    const weights = this.op(
      "Softmax",
      [this.op("Div", [scores, this.scalar(Math.sqrt(WIDTH / HEADS))])],
      { axis: 3 },
    );
    const mixed = this.op(
      "Transpose",
      [this.op("MatMul", [weights, heads("value", [0, 2, 1, 3])])],
      { perm: [0, 2, 1, 3] },
    );
    const attended = this.linear(
      this.op("Reshape", [mixed, this.integers(0, 0, WIDTH)]),
      `${name}.attention.output.dense`,
    );
    const middle = this.normalize(attended, x, `${name}.attention.output`);
    const inner = this.linear(middle, `${name}.intermediate.dense`, WIDTH, INNER);
    const erf = this.op("Erf", [this.op("Div", [inner, this.scalar(Math.SQRT2)])]);
    const gelu = this.op("Mul", [
      this.op("Mul", [inner, this.op("Add", [erf, this.scalar(1)])]),
      this.scalar(0.5),
    ]);
    return this.normalize(
      this.linear(gelu, `${name}.output.dense`, INNER),
      middle,
      `${name}.output`,
    );
  }
}

/** Each adds to the graph, and names its output. */
const HEADS_BY_NAME = {
  none: (graph, states) => graph.op("Identity", [states], {}, "last_hidden_state"),
  classifier(graph, states) {
    const gemm = (x, name, outputs, output) => {
      const weights = graph.weights([outputs, WIDTH], `${name}.weight`);
      const inputs = [x, weights, graph.weights([outputs], `${name}.bias`)];
      return graph.op("Gemm", inputs, { transB: 1 }, output);
    };
    const first = graph.op("Gather", [states, graph.constant(BigInt64Array.of(0n), [])], {
      axis: 1,
    });
    return gemm(
      graph.op("Tanh", [gemm(first, "bert.pooler.dense", WIDTH)]),
      "classifier",
      1,
      "logits",
    );
  },
  /** Only its weights, for the fused encoder. */
  words(graph, states) {
    const name = "cls.predictions";
    graph.normalize(graph.linear(states, `${name}.transform.dense`), states, `${name}.transform`);
    graph.weights([TINY_WORDS.length], `${name}.bias`, -2);
    return HEADS_BY_NAME.none(graph, states);
  },
};

function onnx(graph, head) {
  const tables = [
    ["word", TINY_WORDS.length, "input_ids"],
    ["token_type", 2, "token_type_ids"],
    ["position", 512, "position_ids"],
  ];
  const [words, types, positions] = tables.map(([name, rows, input]) =>
    graph.op("Gather", [
      graph.weights([rows, WIDTH], `embeddings.${name}_embeddings.weight`),
      input,
    ]),
  );
  let states = graph.normalize(graph.op("Add", [words, types]), positions, "embeddings");
  for (let layer = 0; layer < LAYERS; layer++)
    states = graph.layer(states, `encoder.layer.${layer}`);
  const output = HEADS_BY_NAME[head](graph, states);
  const value = (name, type) => message({ 1: name, 2: message({ 1: message({ 1: type }) }) });
  const inputs = tables.map(([, , input]) => value(input, INT64));
  const body = message({
    1: graph.nodes,
    5: graph.initializers,
    11: inputs,
    12: value(output, FLOAT),
  });
  return message({ 1: 7, 7: body, 8: message({ 2: 13 }) });
}

/** The files of the model's folder. */
export function tinyBert(config = {}, { head = "none", externalData } = {}) {
  const graph = new Graph();
  graph.external.name = externalData;
  return {
    "onnx/model.onnx": onnx(graph, head),
    ...(externalData && { [`onnx/${externalData}`]: graph.external.bytes }),
    "config.json": JSON.stringify({
      model_type: "bert",
      hidden_size: WIDTH,
      intermediate_size: INNER,
      num_attention_heads: HEADS,
      num_hidden_layers: LAYERS,
      ...config,
    }),
    "tokenizer.json": JSON.stringify({
      added_tokens: [],
      normalizer: {
        type: "BertNormalizer",
        clean_text: true,
        handle_chinese_chars: true,
        lowercase: true,
      },
      pre_tokenizer: { type: "BertPreTokenizer" },
      post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
      model: {
        type: "WordPiece",
        unk_token: "[UNK]",
        continuing_subword_prefix: "##",
        max_input_chars_per_word: 100,
        vocab: Object.fromEntries(TINY_WORDS.map((word, id) => [word, id])),
      },
    }),
  };
}
