import type { DocumentInfo } from "citelet";
import type { Session } from "../state/session.ts";
import { useAsync } from "../ui/use-async.ts";

/** The details of these documents, kept up to date. `undefined` until they first arrive. */
export function useDocuments(
  session: Session,
  sources: string[],
): Map<string, DocumentInfo> | undefined {
  const inputs = [session, sources.join("\n"), session.revision.value];
  return useAsync(() => session.lookUp(sources), inputs).value;
}
