// Exporting a library, and importing one.

import { count } from "../format.ts";
import { importLibrary } from "../state/importing.ts";
import { session } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { isSaved } from "../state/intake.ts";
import { when } from "../state/when.ts";
import { toast } from "../ui/toasts.tsx";
import { saveFile } from "../ui/transfer.ts";

const FILES_NAMED = 5;

export async function exportLibrary(open: Session, name: string): Promise<void> {
  const { intake } = open;
  toast(`Exporting “${name}”${intake.running.value ? " once its files are read" : ""}…`);
  await open.hold(async () => {
    await when(() => !intake.running.value);
    const unread = intake.jobs.value.filter((job) => !isSaved(job)).map(({ source }) => source);
    const missing = [...unread, ...(await intake.elsewhere())];
    saveFile(`${name}.citelet.zip`, await open.library.export({ name }));
    if (missing.length === 0) return;
    const named =
      missing.slice(0, FILES_NAMED).join(", ") + (missing.length > FILES_NAMED ? "…" : ".");
    toast(
      `The export lacks ${count(missing.length, "file that is", "files that are")} not read yet: ${named}`,
      true,
    );
  });
}

export async function importZip(zip: Blob, path: string): Promise<void> {
  toast(`Importing “${path}”…`);
  const work = () => importLibrary(zip, path);
  await (session.value?.hold(work) ?? work());
}
