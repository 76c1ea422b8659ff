import type { Failure, RepairResult } from "citelet";
import { NameList } from "./adding.tsx";
import { count } from "../format.ts";
import { currentLibrary, repairLibrary } from "../state/libraries.ts";
import { Button, Note } from "../ui/controls.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { toast } from "../ui/toasts.tsx";

const DAMAGE = /^((blob|manifest)-(missing|damaged)|not-a-library)$/;

function Report({ damaged, incomplete, lost }: RepairResult) {
  return (
    <Dialog title="The library was repaired">
      <NameList names={damaged.map(({ message }) => message)} />
      {incomplete.length + lost.length === 0 && (
        <Note tone="good">Every document is whole again.</Note>
      )}
      {incomplete.length > 0 && (
        <Note tone="warning">
          <p>
            {count(incomplete.length, "document has", "documents have")} lost the stored file or
            some text. Add the {incomplete.length === 1 ? "file" : "files"} again:
          </p>
          <NameList names={incomplete} />
        </Note>
      )}
      {lost.length > 0 && (
        <Note tone="error">
          <p>Nothing was left of {count(lost.length, "document")}:</p>
          <NameList names={lost} />
        </Note>
      )}
    </Dialog>
  );
}

export async function checkAndRepair(id: string): Promise<void> {
  toast("Checking the library…");
  const result = await repairLibrary(id);
  if (result.damaged.length === 0) return toast("The library is whole.");
  await showDialog(() => <Report {...result} />);
}

/** A button, if the error is one that a repair can mend. */
export function RepairOffer({ error }: { error: Failure | undefined }) {
  const library = currentLibrary.value;
  if (!library || library.published || !DAMAGE.test(error?.code ?? "")) return null;
  return (
    <Button small onClick={() => checkAndRepair(library.id)}>
      Repair the library
    </Button>
  );
}
