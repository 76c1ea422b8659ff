// Embedding at an endpoint. The requests are the core's, and so are made in the engine's worker.

import type { EngineClient } from "../engine/client.ts";
import type { OutsideEmbedder } from "../models/custom.ts";
import { fingerprint } from "../models/manifest.ts";
import type { EmbeddingEndpoint } from "../types/library.ts";

export function endpointEmbedder(
  { prefixes, ...endpoint }: EmbeddingEndpoint,
  engine: () => EngineClient,
): OutsideEmbedder {
  // With no address: a library from elsewhere must not say where text is sent.
  const own = prefixes ? `@${fingerprint([prefixes.query, prefixes.passage])}` : "";
  return {
    id: `endpoint:${endpoint.model.trim()}${own}`,
    embed: async (texts, purpose) =>
      (await engine().remote()).embedAt(endpoint, purpose, prefixes?.[purpose], texts),
  };
}
