import { signal } from "@preact/signals";
import { providers } from "citelet";
import {
  ArrowUp,
  ChevronDown,
  Cloud,
  Eye,
  Laptop,
  Lock,
  ScrollText,
  SlidersHorizontal,
  Square,
} from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { number } from "../format.ts";
import { editAnswerSettings, STRATEGIES } from "../settings/answer-settings.tsx";
import { connectModel } from "../settings/connect.tsx";
import { editInstructions } from "../settings/instructions-dialog.tsx";
import { embeddingUrl } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import {
  changeSettings,
  endpoint,
  writer,
  isLoopback,
  MAX_AUTO_TOKENS,
  settings,
} from "../state/settings.ts";
import { showView } from "../state/view.ts";
import { IconButton } from "../ui/controls.tsx";
import { Menu } from "../ui/menu.tsx";
import { askQuestion, isAsking, stopAsking } from "./asking.ts";
import { ScopeButton } from "./scope.tsx";

/** Outside the component, so that a half-typed question survives a look at the search view. */
const typed = signal("");

/** Starts a question for the user to finish, after whatever they have typed. */
export function draftQuestion(start: string): void {
  typed.value = [typed.value.trim(), start].filter(Boolean).join("\n\n");
  showView("chat");
  requestAnimationFrame(() => setTimeout(() => document.getElementById("question")?.focus()));
}

function StrategyMenu() {
  const { answers } = settings.value;
  const current = answers.strategy ?? "auto";
  return (
    <Menu
      class="pill"
      items={[
        ...STRATEGIES.map(([strategy, label, hint]) => ({
          label,
          hint,
          checked: strategy === current,
          run: () => changeSettings({ answers: { ...answers, strategy } }),
        })),
        "divider",
        { label: "More settings", icon: SlidersHorizontal, run: editAnswerSettings },
      ]}
    >
      <span class="visually-hidden">Way to answer: </span>
      <span class="clip">{STRATEGIES.find(([strategy]) => strategy === current)?.[1]}</span>
      <ChevronDown />
    </Menu>
  );
}

const SENT: Record<string, string> = {
  whole: "all the text in scope",
  "per-document": "passages of every document in scope",
};

/** Says where a question will go, before it is asked. */
function Destination() {
  const { name, url } = writer.value ?? {};
  const embedder = embeddingUrl.value;
  const { strategy = "auto", maxAutoTokens = MAX_AUTO_TOKENS } = settings.value.answers;
  const sent = SENT[strategy] ?? "the passages found";
  const { provider, apiKey } = endpoint.value ?? {};
  const lacksKey = !apiKey && providers.some(({ id, needsKey }) => id === provider && needsKey);
  const reached = [url, embedder].filter((one) => one !== undefined);
  const Icon = reached.length === 0 ? Lock : reached.every(isLoopback) ? Laptop : Cloud;
  return (
    <p class="destination">
      <Icon />{" "}
      {url ? (
        <>
          Your question and {sent} go to {name} at <b>{url.host}</b>
          {isLoopback(url) && ", on this device"}.
          {strategy === "auto" &&
            ` For a summary, whole documents go; above ${number(maxAutoTokens)} tokens you are asked first.`}
        </>
      ) : (
        `${embedder ? "Answers" : "Nothing leaves this device: answers"} are ${name ? `written by ${name}` : "quotations"}.`
      )}{" "}
      {embedder && (
        <>
          To search, your question goes to <b>{embedder.host}</b>.{" "}
        </>
      )}
      <button type="button" class="link" onClick={connectModel}>
        {lacksKey ? "Enter the API key" : writer.value ? "Change" : "Connect a model"}
      </button>
    </p>
  );
}

export function Composer({ session }: { session: Session }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const { previewPrompts } = settings.value;
  const canAsk = typed.value.trim() !== "" && !isAsking.value;

  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "";
    if (typed.value) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [typed.value]);

  function submit(event: Event) {
    event.preventDefault();
    if (!canAsk) return;
    void askQuestion(session, typed.value);
    typed.value = "";
    box.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    // Enter also picks a word in an input method; Safari marks that by the key code alone.
    const isComposing = event.isComposing || event.keyCode === 229;
    if (event.key === "Enter" && !event.shiftKey && !isComposing) submit(event);
  }

  return (
    <div class="column composer-area">
      <form class="composer" onSubmit={submit}>
        <textarea
          ref={box}
          id="question"
          rows={1}
          dir="auto"
          aria-label="Question"
          placeholder="Ask about your documents"
          enterkeyhint="send"
          value={typed.value}
          onInput={(event) => (typed.value = event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <div class="row">
          <ScopeButton session={session} />
          {writer.value && <StrategyMenu />}
          {writer.value && session.status.value.instructions && (
            <button type="button" class="pill" onClick={() => editInstructions(session)}>
              <ScrollText /> <span class="clip">Instructions</span>
            </button>
          )}
          <div class="row end grow actions">
            {writer.value && (
              <IconButton
                icon={Eye}
                label="Preview prompts before sending"
                aria-pressed={previewPrompts}
                onClick={() => changeSettings({ previewPrompts: !previewPrompts })}
              />
            )}
            {isAsking.value ? (
              <IconButton
                key="stop"
                class="icon-button send"
                icon={Square}
                label="Stop"
                onClick={stopAsking}
              />
            ) : (
              <IconButton
                class="icon-button send"
                icon={ArrowUp}
                label="Ask"
                type="submit"
                disabled={!canAsk}
              />
            )}
          </div>
        </div>
      </form>
      <Destination />
    </div>
  );
}
