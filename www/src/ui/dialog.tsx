import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { createContext, type ComponentChildren } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { failureOf } from "../format.ts";
import { Button, IconButton, Note, TextField } from "./controls.tsx";

interface Shown {
  key: number;
  content: ComponentChildren;
  dismiss(): void;
}

const stack = signal<Shown[]>([]);
const Dismiss = createContext(() => {});
let nextKey = 0;

/** Resolves with what the dialog passes to `close`, or with nothing if it is dismissed. */
export function showDialog<T = void>(
  render: (close: (value?: T) => void) => ComponentChildren,
): Promise<T | undefined> {
  return new Promise((resolve) => {
    const key = nextKey++;
    const close = (value?: T) => {
      stack.value = stack.value.filter((other) => other.key !== key);
      resolve(value);
    };
    stack.value = [...stack.value, { key, content: render(close), dismiss: () => close() }];
  });
}

export function Dialogs() {
  return stack.value.map(({ key, content, dismiss }) => (
    <Dismiss.Provider key={key} value={dismiss}>
      {content}
    </Dismiss.Provider>
  ));
}

interface DialogProps {
  title: string;
  wide?: boolean;
  children: ComponentChildren;
  /** The main button. The dialog closes once `run` succeeds, and shows its error otherwise. */
  action?: { label: string; danger?: boolean; run(): unknown };
  /** Further buttons, at the other end of the footer. */
  extra?: ComponentChildren;
}

export function Dialog({ title, wide, children, action, extra }: DialogProps) {
  const dismiss = useContext(Dismiss);
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const [error, setError] = useState<string>();
  const [busy, setBusy] = useState(false);

  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Closing, unlike removing, gives the focus back to where it was.
    return () => dialog?.close();
  }, []);

  async function submit(event: Event) {
    event.preventDefault();
    if (!action || busy) return;
    setBusy(true);
    try {
      await action.run();
      dismiss();
    } catch (thrown) {
      setError(failureOf(thrown).message);
      setBusy(false);
    }
  }

  return (
    <dialog ref={element} class={wide ? "wide" : ""} aria-labelledby={titleId} onClose={dismiss}>
      <form onSubmit={submit}>
        <div class="dialog-head">
          <h2 id={titleId}>{title}</h2>
          <IconButton icon={X} label="Close" onClick={dismiss} />
        </div>
        <div class="dialog-body stack">
          {children}
          {error && <Note tone="error">{error}</Note>}
        </div>
        {(action || extra) && (
          <div class="dialog-foot">
            <div class="row grow">{extra}</div>
            {action && (
              <div class="row">
                <Button onClick={dismiss}>Cancel</Button>
                <Button type="submit" kind={action.danger ? "danger" : "primary"} aria-busy={busy}>
                  {action.label}{" "}
                </Button>
              </div>
            )}
          </div>
        )}
      </form>
    </dialog>
  );
}

export function confirmAction(
  title: string,
  text: string,
  action: NonNullable<DialogProps["action"]>,
) {
  return showDialog(() => (
    <Dialog title={title} action={action}>
      <p>{text}</p>
    </Dialog>
  ));
}

interface NameRequest {
  title: string;
  action: string;
  initial?: string;
  run(name: string): unknown;
}

function NameDialog({ title, action, initial = "", run }: NameRequest) {
  const [name, setName] = useState(initial);
  function save() {
    if (!name.trim()) throw new Error("Enter a name.");
    return run(name.trim());
  }
  return (
    <Dialog title={title} action={{ label: action, run: save }}>
      <TextField label="Name" value={name} onChange={setName} required autofocus />
    </Dialog>
  );
}

export const askForName = (request: NameRequest) => showDialog(() => <NameDialog {...request} />);
