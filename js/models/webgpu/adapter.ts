/** Nothing under Node, on a page that is not secure, and where the browser blocks the driver. */
export async function requestAdapter(): Promise<GPUAdapter | undefined> {
  const asked = globalThis.navigator?.gpu?.requestAdapter({ powerPreference: "high-performance" });
  return (await asked?.catch(() => undefined)) ?? undefined;
}

/** What tells one GPU from another. Nothing if there is none, or software stands in for it. */
export async function hardware(): Promise<string | undefined> {
  const adapter = await requestAdapter();
  if (!adapter?.info) return undefined;
  const { vendor, architecture, device, description, isFallbackAdapter } = adapter.info;
  const name = [vendor, architecture, device, description].join(" ");
  // Older browsers do not have the flag, and Mesa's renderer does not set it.
  return isFallbackAdapter || /swiftshader|llvmpipe|software/i.test(name) ? undefined : name;
}
