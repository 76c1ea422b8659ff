// Why a fetch failed. Browsers give one and the same TypeError for every cause.

import type { Fault } from "../generated/core.ts";

const PROBE_TIMEOUT = 4000;

export async function diagnose(address: string, init: RequestInit, error: unknown): Promise<Fault> {
  return typeof location === "undefined" ? underNode(error) : inBrowser(new URL(address), init);
}

function underNode(error: unknown): Fault {
  const code = String((error as { cause?: { code?: string } }).cause?.code);
  if (/ECONNRESET|EPIPE|UND_ERR_SOCKET/.test(code)) return "dropped";
  return /CERT|SSL|TLS|SIGNATURE/.test(code) ? "certificate" : "unreachable";
}

async function inBrowser(url: URL, failed: RequestInit): Promise<Fault> {
  let violatesPolicy = false;
  const note = (event: SecurityPolicyViolationEvent) => {
    violatesPolicy ||= event.blockedURI.startsWith(url.origin);
  };
  addEventListener("securitypolicyviolation", note);
  const isThere = await answers(url, { mode: "no-cors" });
  // The violation is reported in a task of its own.
  await new Promise((resolve) => setTimeout(resolve, 20));
  removeEventListener("securitypolicyviolation", note);

  if (isThere) {
    // The same headers call for the same preflight. If that passes, CORS was not the cause.
    const headers = [...new Headers(failed.headers).keys()].map((name) => [name, "Bearer probe"]);
    return (await answers(url, { headers: Object.fromEntries(headers), redirect: "error" }))
      ? "dropped"
      : "cors";
  }
  if (violatesPolicy) return "policy";
  const isLoopback = /^(127\.[\d.]+|\[::1\]|(.+\.)?localhost)$/.test(url.hostname);
  const isPrivate = /^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.)|\.local$/.test(url.hostname);
  const isOwnMachine = /^(127\.[\d.]+|\[::1\]|localhost)$/.test(location.hostname);
  if (!isOwnMachine && (isLoopback || isPrivate) && (await isDenied(isLoopback))) {
    return "local-network";
  }
  const isMixed = origin.startsWith("https:") && url.protocol === "http:" && !isLoopback;
  return isMixed ? "mixed-content" : "unreachable";
}

/** Whether a request that carries no key and no text gets a reply. */
function answers(url: URL, init: RequestInit): Promise<boolean> {
  return fetch(url.origin + url.pathname, {
    ...init,
    method: "HEAD",
    credentials: "omit",
    referrerPolicy: "no-referrer",
    cache: "no-store",
    signal: AbortSignal.timeout(PROBE_TIMEOUT),
  }).then(
    () => true,
    () => false,
  );
}

async function isDenied(isLoopback: boolean): Promise<boolean> {
  for (const name of [isLoopback ? "loopback-network" : "local-network", "local-network-access"]) {
    try {
      const status = await navigator.permissions.query({ name: name as PermissionName });
      return status.state === "denied";
    } catch {
      // This browser knows the permission by another name, or not at all.
    }
  }
  return false;
}
