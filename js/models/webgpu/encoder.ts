// The fused encoder on a GPU. It takes a batch's windows, and gives one pooled row for each.

import type { Batch, GpuModel } from "../../generated/neural.js";
import { newError } from "../../runtime/errors.ts";
import { attention, linear, normalize, pool, THREADS, TILE } from "./shaders.ts";
import { requestAdapter } from "./adapter.ts";

/** For one submission. It bounds the buffers, and how long the GPU is kept from drawing the page. */
const MAX_TOKENS = 4096;
const MAX_WINDOWS = 256;
const FLOAT_BYTES = 4;

interface Size {
  tokens: number;
  windows: number;
  longest: number;
}

interface Step {
  pipeline: GPUComputePipeline;
  group: GPUBindGroup;
  workgroups(size: Size): [number, number?, number?];
}

const upTo = (count: number, step: number) => Math.ceil(count / step);

export class GpuEncoder {
  private readonly steps: Step[] = [];
  private readonly width: number;
  private readonly states: GPUBuffer;
  private readonly starts: GPUBuffer;
  private readonly pooled: GPUBuffer;
  private readonly readable: GPUBuffer;

  private constructor(
    private readonly device: GPUDevice,
    private readonly model: GpuModel,
  ) {
    this.width = model.shape()[0]!;
    this.states = this.buffer(MAX_TOKENS * this.width * FLOAT_BYTES);
    this.starts = this.buffer((MAX_WINDOWS + 1) * FLOAT_BYTES);
    this.pooled = this.buffer(MAX_WINDOWS * this.width * FLOAT_BYTES);
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    this.readable = device.createBuffer({ size: this.pooled.size, usage });
  }

  static async create(model: GpuModel, pooling: "mean" | "cls"): Promise<GpuEncoder> {
    const adapter = await requestAdapter();
    if (!adapter) throw newError("gpu-unavailable", "There is no WebGPU adapter here.");
    const encoder = new GpuEncoder(await adapter.requestDevice(), model);
    await encoder.checked(() => encoder.plan(pooling));
    return encoder;
  }

  /** Rejects if the device is lost, or fails in any other way. */
  async run(batch: Batch): Promise<Float32Array> {
    const lengths = batch.lengths();
    const rows = new Float32Array(lengths.length * this.width);
    for (let first = 0; first < lengths.length;) {
      const starts = [0];
      for (const length of lengths.subarray(first, first + MAX_WINDOWS)) {
        if (starts.at(-1)! + length > MAX_TOKENS) break;
        starts.push(starts.at(-1)! + length);
      }
      const windows = starts.length - 1;
      const longest = Math.max(...lengths.subarray(first, first + windows));
      const states = this.model.states(batch, first, windows) as Float32Array<ArrayBuffer>;
      await this.checked(() => {
        this.device.queue.writeBuffer(this.states, 0, states);
        this.device.queue.writeBuffer(this.starts, 0, Uint32Array.from(starts));
        this.submit({ tokens: starts.at(-1)!, windows, longest });
      });
      await this.readable.mapAsync(GPUMapMode.READ);
      const pooled = new Float32Array(this.readable.getMappedRange(), 0, windows * this.width);
      rows.set(pooled, first * this.width);
      this.readable.unmap();
      first += windows;
    }
    return rows;
  }

  close(): void {
    this.device.destroy();
  }

  /** WebGPU reports a fault to no one unless asked, and goes on to give zeros. */
  private async checked(work: () => unknown): Promise<void> {
    const kinds = ["validation", "out-of-memory", "internal"] as const;
    for (const kind of kinds) this.device.pushErrorScope(kind);
    await work();
    const error = (await Promise.all(kinds.map(() => this.device.popErrorScope()))).find(Boolean);
    if (error) throw new Error(error.message);
  }

  private buffer(size: number): GPUBuffer {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST | GPUBufferUsage.COPY_SRC;
    return this.device.createBuffer({ size, usage });
  }

  /** Compiles the shaders, uploads the weights, and lists what each submission does. */
  private async plan(pooling: "mean" | "cls"): Promise<void> {
    const { device, states, starts } = this;
    const [width = 0, inner = 0, heads = 0] = this.model.shape();
    const [joined, attended, change, hidden] = [3 * width, width, width, inner].map((columns) =>
      this.buffer(MAX_TOKENS * columns * FLOAT_BYTES),
    ) as [GPUBuffer, GPUBuffer, GPUBuffer, GPUBuffer];

    const compile = async (code: string, workgroups: Step["workgroups"]) => {
      const compute = { module: device.createShaderModule({ code }) };
      const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute });
      return (...buffers: GPUBuffer[]) => {
        const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
        const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
        this.steps.push({ pipeline, group, workgroups });
      };
    };
    const product = (inputs: number, outputs: number, hasGelu?: boolean) =>
      compile(linear(inputs, outputs, hasGelu), ({ tokens }) => [
        upTo(outputs, TILE),
        upTo(tokens, TILE),
      ]);
    const [project, attend, mix, widen, narrow, norm, gather] = await Promise.all([
      product(width, 3 * width),
      compile(attention(width, heads), (it) => [upTo(it.longest, THREADS), heads, it.windows]),
      product(width, width),
      product(width, inner, true),
      product(inner, width),
      compile(normalize(width), ({ tokens }) => [tokens]),
      compile(pool(width, pooling), ({ windows }) => [upTo(width, THREADS), windows]),
    ]);

    const weights = this.model.takeBuffers() as Uint8Array<ArrayBuffer>[];
    const next = () => {
      const bytes = weights.shift()!;
      const buffer = this.buffer(bytes.length);
      device.queue.writeBuffer(buffer, 0, bytes);
      return buffer;
    };
    while (weights.length > 0) {
      project(states, next(), next(), joined);
      attend(joined, starts, attended);
      mix(attended, next(), next(), change);
      norm(change, next(), states);
      widen(states, next(), next(), hidden);
      narrow(hidden, next(), next(), change);
      norm(change, next(), states);
    }
    gather(states, starts, this.pooled);
  }

  private submit(size: Size): void {
    const commands = this.device.createCommandEncoder();
    const pass = commands.beginComputePass();
    for (const { pipeline, group, workgroups } of this.steps) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(...workgroups(size));
    }
    pass.end();
    const bytes = size.windows * this.width * FLOAT_BYTES;
    commands.copyBufferToBuffer(this.pooled, 0, this.readable, 0, bytes);
    this.device.queue.submit([commands.finish()]);
  }
}
