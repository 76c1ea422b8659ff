import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The system's Chromium, or the one that $CHROMIUM names. */
export function chromiumOptions(args = []) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return { executablePath, args: ["--disable-gpu", "--disable-quic", ...args] };
}

export function launchChromium(args) {
  return chromium.launch(chromiumOptions(args));
}
