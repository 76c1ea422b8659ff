// An export on its way from the engine's worker to the caller.

import { CiteletError, newError, toFailure } from "../runtime/errors.ts";

type Write = (bytes: Uint8Array) => Promise<void>;

/** What `produce` writes. Its writes wait for the reader, and fail once that has cancelled. */
export function streamOf(produce: (write: Write) => Promise<void>): ReadableStream<Uint8Array> {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  produce((bytes) => writer.write(bytes))
    .then(() => writer.close())
    .catch((error: unknown) => writer.abort(error));
  return readable;
}

/** Through a `Response`, whose `Blob` a browser can fill on disk. */
export async function blobOf(zip: ReadableStream<Uint8Array>): Promise<Blob> {
  const reader = zip.getReader();
  // A `Response` hides why its body failed.
  let cause: unknown;
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await reader.read().catch((error) => Promise.reject((cause = error)));
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
  try {
    return await new Response(body, { headers: { "content-type": "application/zip" } }).blob();
  } catch (error) {
    if (cause instanceof CiteletError) throw cause;
    await reader.cancel().catch(() => {});
    const reason = toFailure(cause ?? error).message;
    throw newError("storage-failed", `The export could not be kept (${reason}). Try exportStream.`);
  }
}
