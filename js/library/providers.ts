import presets from "../../src/llm/providers.json" with { type: "json" };
import type { Provider } from "../types/answers.ts";

/** The presets that `Endpoint.provider` can name. */
export const providers = presets as readonly Provider[];
