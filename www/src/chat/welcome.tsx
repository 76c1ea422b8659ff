// What the chat shows before there are documents, and before there are questions.

import { ArrowRight, Highlighter, Lock, Plug, Sparkles, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { chooseFiles, openSample, pasteText, SAMPLE_ID } from "../documents/adding.tsx";
import { count } from "../format.ts";
import { canBeSaved } from "../offline/published.ts";
import { connectModel } from "../settings/connect.tsx";
import { showSettings } from "../settings/settings-dialog.tsx";
import { embeddingUrl, currentLibrary } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { writer } from "../state/settings.ts";
import { drawerOpen, isNarrow } from "../state/view.ts";
import { Button, Spinner } from "../ui/controls.tsx";
import { useAsync } from "../ui/use-async.ts";
import { askQuestion } from "./asking.ts";

/** Several documents are often ticked in a row. */
const SETTLING_MILLISECONDS = 400;
const SAMPLE_QUESTIONS = [
  "How are the Voyager probes powered?",
  "Why does Webb need a sunshield?",
  "Why did Apollo 13 not land on the Moon?",
  "What ended the Opportunity rover's mission?",
];

export function Welcome({ session }: { session: Session }) {
  const failures = session.intake.jobs.value.length;
  const sentTo = embeddingUrl.value?.host;
  return (
    <div class="column welcome">
      <h2>
        Ask your documents.
        <br />
        See <mark>where it says so</mark>.
      </h2>
      <p class="lede">
        {sentTo
          ? `Your files are read in this browser, and their text goes to ${sentTo} to be embedded.`
          : "Nothing to install, and nothing uploaded: your files are read in this browser."}
      </p>
      <div class="drop-card">
        <Upload />
        <p class="drop-title">Drop files or folders here</p>
        <p class="hint">PDF, Word, PowerPoint, Excel, EPUB, email, web pages, Markdown and text</p>
        <div class="row wrap">
          <Button kind="primary" onClick={() => chooseFiles(session)}>
            Choose files
          </Button>
          <Button icon={Sparkles} onClick={openSample}>
            Try the sample library
          </Button>
        </div>
        <p class="hint">
          or{" "}
          <button type="button" class="link" onClick={() => pasteText(session)}>
            paste text
          </button>
        </p>
        {failures > 0 && isNarrow.value && (
          <button type="button" class="link" onClick={() => (drawerOpen.value = true)}>
            {count(failures, "file")} could not be read. See why
          </button>
        )}
      </div>
      <ul class="promises">
        <li>
          <Lock />
          <strong>Private</strong>
          {sentTo
            ? `Files are kept on this device. Only ${sentTo} sees their text.`
            : "Files are indexed and kept on this device, and work offline."}
        </li>
        <li>
          <Highlighter />
          <strong>Checkable</strong>
          Each citation opens the page, with the sentence marked.
        </li>
        <li>
          <Plug />
          <strong>A model is optional</strong>
          <span>
            You get quotations without one.{" "}
            <button type="button" class="link" onClick={connectModel}>
              {writer.value ? "Change yours" : "Connect one"}
            </button>{" "}
            for written answers.
          </span>
        </li>
      </ul>
    </div>
  );
}

export function FirstQuestion({ session }: { session: Session }) {
  const { documents } = session.status.value;
  const isReading = session.intake.progress.value !== undefined;
  const published = currentLibrary.value?.published ? currentLibrary.value : undefined;
  // A visitor would download much of a published library for them, and so is asked first.
  const [wantsQuestions, setWantsQuestions] = useState(!published);
  const { value: questions = [] } = useAsync(
    async (signal) => {
      if (isReading || !wantsQuestions) return [];
      if (session.id === SAMPLE_ID) return SAMPLE_QUESTIONS;
      await new Promise((resolve) => setTimeout(resolve, SETTLING_MILLISECONDS));
      signal.throwIfAborted();
      return session.library.suggestQuestions(session.scope.value);
    },
    [isReading, wantsQuestions, session.scope.value, session.revision.value],
  );
  return (
    <div class="column welcome">
      {published && (
        <p class="eyebrow" dir="auto">
          {published.name}
        </p>
      )}
      <h2>What would you like to know?</h2>
      <p class="lede">
        {isReading && <Spinner />}{" "}
        {isReading
          ? "Reading your files. Each can be searched as soon as it is read."
          : `${count(documents, "document is", "documents are")} ready to search.`}
      </p>
      {published && canBeSaved(published) && (
        <p class="hint">
          <button type="button" class="link" onClick={showSettings}>
            Use it offline
          </button>
        </p>
      )}
      {!wantsQuestions && (
        <p class="hint">
          <button type="button" class="link" onClick={() => setWantsQuestions(true)}>
            Suggest questions
          </button>
        </p>
      )}
      {questions.length > 0 && (
        <ul class="suggestions" aria-label="Questions to try">
          {questions.map((question) => (
            <li key={question}>
              <button type="button" onClick={() => askQuestion(session, question)}>
                {question} <ArrowRight />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
