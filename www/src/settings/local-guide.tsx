// The steps that let this page reach a model server on the user's own computer.

import type { ProviderId } from "citelet";
import { Copy } from "lucide-preact";
import { useState } from "preact/hooks";
import { isLoopback } from "../state/settings.ts";
import { IconButton, Note, Segments } from "../ui/controls.tsx";
import { copyText } from "../ui/transfer.ts";

type System = "mac" | "windows" | "linux";
type Step = [text: string, command?: string];

const { userAgent } = navigator;
const detected: System = /Windows/.test(userAgent)
  ? "windows"
  : /Mac/.test(userAgent)
    ? "mac"
    : "linux";
const isSafari = /Safari/.test(userAgent) && !/Chrom|Android/.test(userAgent);
const isHosted = !isLoopback(new URL(location.href));

function allowOrigin(system: System): Step {
  const { origin } = location;
  if (system === "mac") {
    return [
      "Let this site call Ollama. Run this in Terminal, then quit Ollama and open it again. It lasts until the Mac restarts.",
      `launchctl setenv OLLAMA_ORIGINS "${origin}"`,
    ];
  }
  if (system === "windows") {
    return [
      "Let this site call Ollama. Run this in PowerShell, then quit Ollama from the taskbar and open it again.",
      `setx OLLAMA_ORIGINS "${origin}"`,
    ];
  }
  return [
    "Let this site call Ollama. Run “sudo systemctl edit ollama”, add these lines, then run “sudo systemctl restart ollama”.",
    `[Service]\nEnvironment="OLLAMA_ORIGINS=${origin}"`,
  ];
}

function stepsFor(provider: ProviderId, system: System): Step[] {
  switch (provider) {
    case "ollama":
      return [
        ["Install Ollama from ollama.com, and download a model.", "ollama pull llama3.2"],
        // Ollama admits pages on localhost by default.
        ...(isHosted ? [allowOrigin(system)] : []),
      ];
    case "lmstudio":
      return [
        ["Install LM Studio from lmstudio.ai, and download a model in it."],
        [
          "In its Developer tab, start the server and switch on “Enable CORS” in the server's settings. Or run:",
          "lms server start --cors",
        ],
      ];
    case "llamacpp":
      return [["Start the server with a model.", "llama-server -m model.gguf -c 8192"]];
    default:
      return [["Start the server with a model.", "vllm serve MODEL"]];
  }
}

export function LocalGuide({ provider }: { provider: ProviderId }) {
  const [system, setSystem] = useState(detected);
  const last = isHosted
    ? "Choose “Find models” below. If the browser asks about access to this device or the local network, allow it."
    : "Choose “Find models” below.";
  const steps: Step[] = [...stepsFor(provider, system), [last]];
  return (
    <div class="guide stack">
      {provider === "ollama" && isHosted && (
        <Segments
          label="Your system"
          value={system}
          onChange={setSystem}
          options={[
            ["mac", "macOS"],
            ["windows", "Windows"],
            ["linux", "Linux"],
          ]}
        />
      )}
      <ol>
        {steps.map(([text, command]) => (
          <li key={text}>
            {text}
            {command && (
              <div class="command">
                <code>{command}</code>
                <IconButton
                  icon={Copy}
                  label="Copy the command"
                  onClick={() => copyText(command)}
                />
              </div>
            )}
          </li>
        ))}
      </ol>
      {isSafari && location.protocol === "https:" && (
        <Note tone="warning">
          Safari does not let an https page call a server on your computer. Use Chrome or Firefox,
          or run the app locally with <code>npx citelet serve</code>.
        </Note>
      )}
    </div>
  );
}
