// Heads with made-up weights on the real MiniLM, as tests/fixtures/models/make-heads.py has them.

import { readFile } from "node:fs/promises";
import { defaultModels } from "./models.js";

/** What PyTorch makes of them. */
export const expected = JSON.parse(
  await readFile(new URL("../fixtures/models/heads.json", import.meta.url)),
);

function safetensors(shapes) {
  const [header, data] = [{}, []];
  let end = 0;
  for (const [name, shape] of Object.entries(shapes)) {
    const length = shape.reduce((a, b) => a * b);
    data.push(
      Buffer.from(Float32Array.from({ length }, (_, at) => 0.1 * Math.sin(at ** 2)).buffer),
    );
    header[name] = { dtype: "F32", shape, data_offsets: [end, (end += 4 * length)] };
  }
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

/** As sentence-transformers saves them. Each layer is `[activation, tensors' shapes]`. */
async function miniLmWith(library, layers) {
  const { config, tokenizer, weights } = (await defaultModels()).files;
  const files = { "config.json": config, "tokenizer.json": tokenizer, "onnx/model.onnx": weights };
  const modules = [{ path: "", type: "sentence_transformers.models.Transformer" }];
  layers.forEach(([activation, shapes], at) => {
    const path = `${at + 2}_Dense`;
    modules.push({ path, type: `${library}.models.Dense` });
    files[`${path}/config.json`] = JSON.stringify({
      activation_function: `torch.nn.${activation}`,
    });
    files[`${path}/model.safetensors`] = safetensors(shapes);
  });
  return { ...files, "modules.json": JSON.stringify(modules) };
}

export const withDenseLayers = () =>
  miniLmWith("sentence_transformers", [
    ["Tanh", { "linear.weight": [64, 384], "linear.bias": [64] }],
    ["Identity", { "linear.weight": [16, 64] }],
  ]);

export const asColbert = () =>
  miniLmWith("pylate", [["Identity", { "linear.weight": [128, 384] }]]);
