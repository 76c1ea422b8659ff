import type { Strategy } from "citelet";
import { useState } from "preact/hooks";
import type { AnswerSettings } from "../state/database.ts";
import { changeSettings, writer, settings } from "../state/settings.ts";
import { Button, Check, SelectField, TextField } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";

export const STRATEGIES: [Strategy | "auto", label: string, hint: string][] = [
  ["auto", "Automatic", "Goes by the question and the scope"],
  ["retrieve", "Best passages", "Search, then answer. Sends the least"],
  ["whole", "Whole documents", "Read all that is in scope, as for a summary"],
  ["per-document", "Each document", "Ask every document, and fill a table"],
  ["per-passage", "Each passage", "For a model with a small window"],
  ["research", "Research", "The model searches and reads in steps"],
];

type KeyOf<T> = {
  [Key in keyof AnswerSettings]-?: NonNullable<AnswerSettings[Key]> extends T ? Key : never;
}[keyof AnswerSettings];

const TUNING: [
  key: KeyOf<number>,
  label: string,
  min: number,
  max: number,
  step: number | "any",
][] = [
  ["keywordWeight", "Keyword share (0 to 1)", 0, 1, "any"],
  ["rrfConstant", "Rank fusion constant", 1, 1000, 1],
  ["feedback", "Vector feedback (0 is off)", 0, 2, "any"],
  ["documentWeight", "Document share (0 to 1)", 0, 1, "any"],
  ["rerankDepth", "Passages to rerank", 1, 200, 1],
  ["rerankWeight", "Reranker share (0 to 1)", 0, 1, "any"],
  ["rerankBudget", "Time for reranking (ms)", 0, 600_000, 1],
  ["budget", "Tokens of passages", 100, 2_000_000, 1],
  ["maxAutoTokens", "Tokens to send without asking", 0, 2_000_000, 1],
  ["maxSteps", "Research steps", 1, 20, 1],
];

interface Props {
  title: string;
  action: string;
  initial: AnswerSettings;
  run(chosen: AnswerSettings): unknown;
}

export function AnswerSettingsDialog({ title, action, initial, run }: Props) {
  const [chosen, setChosen] = useState(initial);
  // As typed, since "0." is not yet the number that it will be.
  const [typed, setTyped] = useState<Partial<Record<KeyOf<number>, string>>>({});
  const change = (part: AnswerSettings) => setChosen({ ...chosen, ...part });
  const toggle = (key: KeyOf<boolean>, byDefault: boolean) => ({
    value: chosen[key] ?? byDefault,
    onChange: (value: boolean) => change({ [key]: value }),
  });
  function reset() {
    setChosen({});
    setTyped({});
  }
  const withoutDefaults = () =>
    Object.fromEntries(Object.entries(chosen).filter(([, value]) => value !== undefined));

  return (
    <Dialog
      title={title}
      action={{ label: action, run: () => run(withoutDefaults()) }}
      extra={
        <Button kind="quiet" onClick={reset}>
          Use defaults
        </Button>
      }
    >
      <div class="columns">
        <SelectField
          label="Search by"
          value={chosen.mode ?? ""}
          onChange={(mode) => change({ mode: mode || undefined })}
          options={[
            ["", "Words and meaning"],
            ["keyword", "Words only"],
            ["semantic", "Meaning only"],
          ]}
        />
        {writer.value && (
          <SelectField
            label="Way to answer"
            value={chosen.strategy ?? "auto"}
            onChange={(strategy) => change({ strategy })}
            options={STRATEGIES.map(([value, label]) => [value, label])}
          />
        )}
      </div>
      <Check
        label="Rerank the best passages"
        hint="Slower, but better at finding the answer and at telling when there is none."
        {...toggle("rerank", true)}
      />
      <Check label="Forgive typos" {...toggle("typos", true)} />
      <Check label="Answer even when there is no evidence" {...toggle("force", false)} />
      {writer.value && (
        <>
          <TextField
            label="Instructions for the model"
            hint="Your tone and rules, such as “Answer briefly, in British English”. It still cites."
            value={chosen.instructions ?? ""}
            onChange={(text) => change({ instructions: text || undefined })}
          />
          <Check label="Let the model rewrite follow-ups" {...toggle("rewrite", true)} />
          <Check
            label="Search other wordings too"
            hint="One more request."
            {...toggle("multiQuery", false)}
          />
          <Check
            label="Search with an imagined answer too (HyDE)"
            hint="One more request."
            {...toggle("hyde", false)}
          />
        </>
      )}
      <details class="aside">
        <summary>Fine tuning</summary>
        <div class="columns">
          <SelectField
            label="Fusion"
            value={chosen.fusion ?? ""}
            onChange={(fusion) => change({ fusion: fusion || undefined })}
            options={[
              ["", "Default"],
              ["blend", "Blend of scores"],
              ["rrf", "Reciprocal rank"],
            ]}
          />
          {TUNING.map(([key, label, min, max, step]) => (
            <TextField
              key={key}
              type="number"
              placeholder="Default"
              {...{ label, min, max, step }}
              value={typed[key] ?? `${chosen[key] ?? ""}`}
              onChange={(text) => {
                setTyped({ ...typed, [key]: text });
                change({ [key]: text === "" ? undefined : Number(text) });
              }}
            />
          ))}
        </div>
      </details>
    </Dialog>
  );
}

export const editAnswerSettings = () =>
  showDialog(() => (
    <AnswerSettingsDialog
      title="Search and answers"
      action="Save"
      initial={settings.value.answers}
      run={(answers) => changeSettings({ answers })}
    />
  ));
