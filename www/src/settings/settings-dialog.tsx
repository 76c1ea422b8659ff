import { Availability } from "../offline/availability.tsx";
import { changeSettings, settings, writer } from "../state/settings.ts";
import { askToKeep, checkKept, isKept } from "../state/storage.ts";
import { size } from "../format.ts";
import { useState } from "preact/hooks";
import { Button, Note, Segments } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { Setting } from "../ui/setting.tsx";
import { useAsync } from "../ui/use-async.ts";
import { editAnswerSettings } from "./answer-settings.tsx";
import { connectModel } from "./connect.tsx";

function StorageUse() {
  const [hasAsked, setAsked] = useState(false);
  const { value, loading } = useAsync(
    () => checkKept().then(() => navigator.storage.estimate()),
    [],
  );
  if (loading) return null;
  return (
    <>
      {value && (
        <Setting
          name={`${size(value.usage ?? 0)} used`}
          hint={`Of about ${size(value.quota ?? 0)} that the browser allows this site.`}
        />
      )}
      {isKept.value ? (
        <Note tone="good">
          The browser has agreed to keep your libraries. Clearing this site's data still erases
          them, so export the ones that matter.
        </Note>
      ) : (
        <Note tone="warning">
          <p>
            The browser may erase your libraries when the disk runs low, when a private window
            closes, or in Safari after seven days without a visit. Export the ones that matter.
            {hasAsked && " It declined to keep them; installing the app often changes that."}
          </p>
          {value && (
            <Button small onClick={() => askToKeep().then(() => setAsked(true))}>
              Ask the browser to keep them
            </Button>
          )}
        </Note>
      )}
    </>
  );
}

function SettingsDialog() {
  const { theme } = settings.value;
  const chosen = writer.value;
  return (
    <Dialog title="Settings">
      <Setting name="Theme">
        <Segments
          label="Theme"
          value={theme}
          onChange={(next) => changeSettings({ theme: next })}
          options={[
            ["system", "System"],
            ["light", "Light"],
            ["dark", "Dark"],
          ]}
        />
      </Setting>
      <Setting
        name="Model for answers"
        hint={
          chosen
            ? chosen.url
              ? `${chosen.name} at ${chosen.url.host}`
              : "This browser's own."
            : "None: answers are quotations."
        }
      >
        <Button small onClick={connectModel}>
          {chosen ? "Change" : "Connect"}
        </Button>
      </Setting>
      <Setting name="Search and answers" hint="Reranking, fusion and the token budget.">
        <Button small onClick={editAnswerSettings}>
          Adjust
        </Button>
      </Setting>
      <h3 class="eyebrow ruled">Offline</h3>
      <Availability />
      <h3 class="eyebrow ruled">Storage</h3>
      <StorageUse />
    </Dialog>
  );
}

export const showSettings = () => showDialog(() => <SettingsDialog />);
