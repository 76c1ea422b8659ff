import type * as Pdfjs from "pdfjs-dist";
import { platform } from "#platform";
import { newError, toFailure, type CiteletError } from "../../runtime/errors.ts";
import { locate } from "../../runtime/platform/locate.ts";
import { importAsset } from "../module.ts";
import type { Job } from "../protocol.ts";
import type { Bytes } from "../../runtime/rpc.ts";
import type { Watcher } from "./watcher.ts";

const DATA_FOLDERS = { cMapUrl: "cmaps", standardFontDataUrl: "standard_fonts", wasmUrl: "wasm" };

export interface OpenPdf {
  pdf: Pdfjs.PDFDocumentProxy;
  operators: typeof Pdfjs.OPS;
  /** Added by scripts/vendor-readers.js. */
  hooks: { watcher?: Watcher };
  /** Whether the group of optional content with that id is hidden when the file is opened. */
  isLayerOff(id: string): boolean;
  /** Throws if data that pdf.js asked for was missing, which it would pass over in silence. */
  checkAssets(): void;
}

/** Under Node there is none. Only rendering needs it to be right, and Node renders nothing. */
class InertMatrix {
  a = 1;
  b = 0;
  c = 0;
  d = 1;
  e = 0;
  f = 0;
  scaleSelf = () => this;
  translateSelf = () => this;
}

class CanvasFactory {
  create(width: number, height: number) {
    const canvas = new OffscreenCanvas(width, height);
    return { canvas, context: canvas.getContext("2d", { willReadFrequently: true }) };
  }

  reset({ canvas }: { canvas: OffscreenCanvas }, width: number, height: number): void {
    Object.assign(canvas, { width, height });
  }

  destroy(): void {}
}

/** pdf.js builds colour filters in a document, and a worker has none. */
function FilterFactory(): object {
  return new Proxy({}, { get: () => () => "none" });
}

function refusal(error: unknown, password?: string): CiteletError {
  if ((error as Error | undefined)?.name !== "PasswordException") {
    const { message } = toFailure(error);
    return /encrypt/i.test(message)
      ? newError(
          "encrypted-file",
          "The PDF is protected by a certificate or DRM. Add an unprotected copy.",
        )
      : newError("damaged-file", `The PDF is damaged or incomplete: ${message}`);
  }
  const message = password ? "That password does not open this PDF." : "This PDF needs a password.";
  return newError("needs-password", message);
}

/** Runs both halves of pdf.js in this thread, which is a worker already. */
export async function openPdf(bytes: Bytes, { assets, password }: Job): Promise<OpenPdf> {
  const globals = globalThis as Record<string, unknown>;
  globals.DOMMatrix ??= InertMatrix;
  globals.navigator ??= { language: "en-US", platform: "", userAgent: "" };
  const [{ push }, { stringify }] = [Array.prototype, JSON];
  const pdfjs = await importAsset<typeof Pdfjs & Pick<OpenPdf, "hooks">>(assets, "pdfjs/reader.js");
  // Its polyfills replace these over corners of the standard, at a fifth of the reading time.
  Object.assign(Array.prototype, { push });
  JSON.stringify = stringify;

  let missing: unknown;
  class BinaryDataFactory {
    async fetch({ kind, filename }: { kind: keyof typeof DATA_FOLDERS; filename: string }) {
      try {
        return await platform.read(
          locate(assets, `pdfjs/${DATA_FOLDERS[kind]}/${encodeURIComponent(filename)}`),
        );
      } catch (error) {
        if (kind !== "standardFontDataUrl") missing = error;
        throw error;
      }
    }
  }

  const task = pdfjs.getDocument({
    data: bytes,
    password,
    verbosity: 0,
    BinaryDataFactory,
    CanvasFactory,
    FilterFactory,
    useWorkerFetch: false,
    useSystemFonts: false,
    disableFontFace: true,
    isEvalSupported: false,
    isOffscreenCanvasSupported: false,
    isImageDecoderSupported: false,
  });
  try {
    const pdf = await task.promise;
    const layers = await pdf.getOptionalContentConfig().catch(() => undefined);
    return {
      pdf,
      isLayerOff: (id) => (layers?.getGroup(id) as { visible: boolean } | null)?.visible === false,
      operators: pdfjs.OPS,
      hooks: pdfjs.hooks,
      checkAssets() {
        if (missing) throw missing;
      },
    };
  } catch (error) {
    await task.destroy();
    throw refusal(error, password);
  }
}
