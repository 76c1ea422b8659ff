// Why a fetch failed. Browsers give one and the same TypeError for every cause.

import type { Fault } from "../generated/core.ts";

const PROBE_TIMEOUT = 4000;

export async function diagnose(address: string, error: unknown): Promise<Fault> {
  return typeof location === "undefined" ? underNode(error) : inBrowser(new URL(address));
}

function underNode(error: unknown): Fault {
  const code = String((error as { cause?: { code?: string } }).cause?.code);
  if (/ECONNRESET|EPIPE|UND_ERR_SOCKET/.test(code)) return "dropped";
  return /CERT|SSL|TLS|SIGNATURE/.test(code) ? "certificate" : "unreachable";
}

async function inBrowser(url: URL): Promise<Fault> {
  let violatesPolicy = false;
  const note = (event: SecurityPolicyViolationEvent) => {
    violatesPolicy ||= event.blockedURI.startsWith(url.origin);
  };
  addEventListener("securitypolicyviolation", note);
  const isThere = await answers(url);
  // The violation is reported in a task of its own.
  await new Promise((resolve) => setTimeout(resolve, 20));
  removeEventListener("securitypolicyviolation", note);

  if (isThere) return "cors";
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

/** A request that needs no CORS shows whether a server is there. It carries no key and no text. */
function answers(url: URL): Promise<boolean> {
  return fetch(url.origin + url.pathname, {
    method: "HEAD",
    mode: "no-cors",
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
