import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The system's Chromium, or the one that $CHROMIUM names. */
export function chromiumOptions(args = []) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  // Playwright's handler would keep a test alive that the runner ends for taking too long.
  return {
    executablePath,
    handleSIGTERM: false,
    args: ["--disable-gpu", "--disable-quic", ...args],
  };
}

export function launchChromium(args) {
  return chromium.launch(chromiumOptions(args));
}
