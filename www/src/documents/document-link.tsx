import type { Session } from "../state/session.ts";
import { openSource } from "../state/view.ts";

interface Props {
  session: Session;
  source: string;
  title?: string;
  onOpen?(): void;
}

/** It goes by its path, unless it has a title that says more. */
export function DocumentLink({ session, source, title = "", onOpen }: Props) {
  function open() {
    onOpen?.();
    openSource({ library: session.library.name, source, title: title || source });
  }
  return (
    <button type="button" class="link document-link" title={source} onClick={open}>
      <bdi class="clip">{source.includes(title) ? source : title}</bdi>
    </button>
  );
}
