// One document, as pages or as text, with the tools that move around it.

import { ListTree } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import type { Session } from "../state/session.ts";
import { IconButton } from "../ui/controls.tsx";
import type { Range } from "../ui/marked-text.tsx";
import { report } from "../ui/toasts.tsx";
import { FindBox } from "./find-box.tsx";
import { OutlineList } from "./outline-list.tsx";
import { PdfView, type Spot } from "./pdf-view.tsx";
import type { Bookmark } from "./pdf.ts";
import type { Bookkeeper } from "../state/positions.ts";
import { Reader, type Highlight } from "./reader.tsx";
import { TextActions } from "./text-actions.tsx";

/** So far around a match, a PDF's other matches are marked too. About a page. */
const NEARBY = 4000;

interface Props extends Spot {
  session: Session;
  source: string;
  /** With this, its pages are shown. */
  pdf?: Blob;
  position: Bookkeeper;
}

export function DocumentView({ session, source, pdf, position, blocks, highlight }: Props) {
  const { library } = session;
  const [spot, setSpot] = useState<Spot>({ blocks, highlight });
  const [showsOutline, setShowsOutline] = useState(false);
  const [bookmarks, setBookmarks] = useState<Bookmark[]>([]);
  const wanted = useRef<Highlight | undefined>(undefined);

  async function show(next: Highlight) {
    wanted.current = next;
    const [start, end] = next.passage;
    const around = await library.read(source, { start: start - NEARBY, end: end + NEARBY });
    if (wanted.current === next) setSpot({ blocks: around.blocks, highlight: next });
  }

  function onMatch(match?: { current: Range; all: Range[] }) {
    if (match)
      return show({ passage: match.current, marks: match.all, isMatch: true }).catch(report);
    if (!wanted.current?.isMatch) return;
    wanted.current = undefined;
    setSpot({ blocks: [] });
  }

  function leaveOutline() {
    setShowsOutline(false);
    document.querySelector<HTMLElement>(".panel .panel-scroll")?.focus();
  }

  return (
    <>
      <div class="reader-tools">
        <IconButton
          icon={ListTree}
          label="Outline"
          aria-expanded={showsOutline}
          onClick={() => setShowsOutline(!showsOutline)}
        />
        <FindBox library={library} source={source} onMatch={onMatch} />
      </div>
      {showsOutline && (
        <OutlineList
          library={library}
          source={source}
          bookmarks={pdf && bookmarks}
          onRange={(start, end) => {
            leaveOutline();
            show({ passage: [start, end], marks: [] }).catch(report);
          }}
          onPage={(page) => {
            leaveOutline();
            setSpot({ blocks: [], page });
          }}
        />
      )}
      {pdf ? (
        <PdfView {...{ session, source, spot, position }} file={pdf} onBookmarks={setBookmarks} />
      ) : (
        <Reader {...{ library, source, position }} highlight={spot.highlight} />
      )}
      <TextActions session={session} source={source} />
    </>
  );
}
