import { toFailure } from "./errors.ts";

export const isOffline = () => globalThis.navigator?.onLine === false;

/** Why a `fetch` was rejected. Node gives the cause; browsers have only a phrase of their own. */
export function connectionFailure(error: unknown): string {
  if (isOffline()) return "this device is offline";
  const { cause } = Object(error) as Error;
  return `the connection failed${cause ? ` (${toFailure(cause).message})` : ""}`;
}
