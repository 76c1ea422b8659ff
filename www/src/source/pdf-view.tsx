import type { Block } from "citelet";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Session } from "../state/session.ts";
import { assets } from "../state/settings.ts";
import { Button, Empty, Note, Spinner, TextField } from "../ui/controls.tsx";
import type { Range } from "../ui/marked-text.tsx";
import { useAsync } from "../ui/use-async.ts";
import type { Bookmark, Pdf } from "./pdf.ts";
import type { Bookkeeper } from "../state/positions.ts";
import { rectangles } from "./ranges.ts";
import { centre, type Highlight } from "./reader.tsx";
import { ZoomButtons } from "./zoom-buttons.tsx";

const GAP = 12;
const ZOOMS = [1, 1.5, 2, 3];
const loadRenderer = () =>
  import("./pdf.ts").catch(() => {
    throw new Error(
      "The PDF viewer could not be loaded. Check your connection and reload, or choose Text.",
    );
  });
const percent = (fraction: number) => `${fraction * 100}%`;

/** What is to be shown. Each new one moves the view. */
export interface Spot {
  /** Those around the highlight. */
  blocks: Block[];
  highlight?: Highlight;
  page?: number;
}

/** The page that a spot is on, if it is anywhere. */
function pageOf({ blocks, highlight, page }: Spot): number | undefined {
  if (!highlight) return page;
  const [focus] = (!highlight.isMatch && highlight.marks[0]) || highlight.passage;
  return (blocks.findLast((block) => block.start <= focus) ?? blocks[0])?.page;
}

function Page(props: Spot & { pdf: Pdf; number: number; width: number; height: number }) {
  const { pdf, number, highlight } = props;
  const layers = useRef<HTMLDivElement>(null);
  const { value: shape = props.height / props.width } = useAsync(
    async () => (await loadRenderer()).shapeOf(await pdf.getPage(number)),
    [],
  );
  // Every page gets a slot of one size; one of another shape is fitted into it.
  const width = Math.min(props.width, props.height / shape);
  const { value: drawn, error } = useAsync(
    async (signal) => (await loadRenderer()).drawPage(await pdf.getPage(number), width, signal),
    [Math.round(width)],
  );
  useLayoutEffect(() => layers.current?.replaceChildren(...(drawn ?? [])), [drawn]);

  const blocks = props.blocks.filter((block) => block.page === number);
  const boxes = (ranges: readonly Range[], kind: string) =>
    ranges
      .flatMap((range) => blocks.flatMap((block) => rectangles(block, range)))
      .map((box, index) => (
        <div
          key={`${kind} ${index}`}
          class={kind}
          style={{
            left: percent(box.x),
            top: percent(box.y),
            width: percent(box.width),
            height: percent(box.height),
          }}
        />
      ));

  return (
    <div
      class="pdf-page"
      data-page={number}
      role="group"
      aria-label={`Page ${number}`}
      style={{
        top: `${GAP + (number - 1) * (props.height + GAP)}px`,
        width: `${width}px`,
        height: `${width * shape}px`,
      }}
    >
      <div ref={layers} />
      {highlight && boxes([highlight.passage], highlight.isMatch ? "pdf-current" : "pdf-passage")}
      {highlight && boxes(highlight.marks, "pdf-mark")}
      {error && <Note tone="error">This page could not be drawn. {error.message}</Note>}
    </div>
  );
}

function Pages(props: { pdf: Pdf; shape: number; spot: Spot; kept: Bookkeeper }) {
  const { pdf, shape, spot, kept } = props;
  const topOf = (page?: number) =>
    Math.min(pdf.numPages - 1, page ? page - 1 : (kept.left.pages ?? 0));
  const scroller = useRef<HTMLDivElement>(null);
  const [box, setBox] = useState({ width: 0, height: 0 });
  const [zoom, setZoom] = useState(0);
  /** The top of the view, in pages, which stays put when their size changes. */
  const [position, setPosition] = useState(topOf(pageOf(spot)));
  const placed = useRef<Spot | undefined>(undefined);
  const width = Math.max(0, box.width - 2 * GAP) * (ZOOMS[zoom] ?? 1);
  const pitch = width * shape + GAP;

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setBox(entry.contentRect));
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  function showMark(element: HTMLElement, isNew: boolean) {
    const kinds = [".pdf-current", ".pdf-mark", ".pdf-passage"];
    const mark = kinds.map((kind) => element.querySelector(kind)).find(Boolean);
    if (isNew) centre(element, mark);
    if (mark && zoom > 0) {
      element.scrollLeft +=
        mark.getBoundingClientRect().left - element.getBoundingClientRect().left - 48;
    }
  }

  useLayoutEffect(() => {
    if (!scroller.current || width === 0) return;
    scroller.current.scrollTop = position * pitch;
    showMark(scroller.current, false);
  }, [width]);

  // A page is drawn only near the view, so its mark can be found only once the view is there.
  useLayoutEffect(() => {
    const [element, page] = [scroller.current, pageOf(spot)];
    if (!element || width === 0 || !page || placed.current === spot) return;
    if (position !== topOf(page)) return setPosition(topOf(page));
    placed.current = spot;
    element.scrollTop = position * pitch;
    showMark(element, true);
    setPosition(element.scrollTop / pitch);
  });

  function onScroll({ currentTarget }: { currentTarget: HTMLElement }) {
    setPosition(currentTarget.scrollTop / pitch);
    kept.save({ pages: currentTarget.scrollTop / pitch });
  }

  const from = Math.max(1, Math.floor(position));
  const to = Math.min(pdf.numPages, Math.ceil(position + box.height / pitch) + 1);
  const numbers = width > 0 ? Array.from({ length: to - from + 1 }, (_, at) => from + at) : [];
  const current = Math.min(pdf.numPages, Math.floor(position + (0.36 * box.height) / pitch) + 1);
  const goTo = (page: number) => scroller.current?.scrollTo({ top: (page - 1) * pitch });

  return (
    <>
      <div
        class="panel-scroll pdf"
        ref={scroller}
        tabIndex={0}
        role="region"
        aria-label="Document pages"
        onScroll={onScroll}
      >
        <div
          class="pdf-pages"
          style={{ height: `${pdf.numPages * pitch + GAP}px`, width: `${width + 2 * GAP}px` }}
        >
          {numbers.map((n) => (
            <Page key={n} pdf={pdf} number={n} width={width} height={width * shape} {...spot} />
          ))}
        </div>
      </div>
      <div class="reader-bar">
        <label class="row">
          Page
          <input
            type="number"
            min={1}
            max={pdf.numPages}
            value={width > 0 ? current : Math.floor(position) + 1}
            onChange={(event) => goTo(event.currentTarget.valueAsNumber || 1)}
          />
          of {pdf.numPages}
        </label>
        <span class="grow" />
        <ZoomButtons step={zoom} steps={ZOOMS.length} onChange={setZoom} />
      </div>
    </>
  );
}

function Unlock({ isWrong, onUnlock }: { isWrong: boolean; onUnlock(password: string): void }) {
  const [password, setPassword] = useState("");
  function submit(event: Event) {
    event.preventDefault();
    onUnlock(password);
  }
  return (
    <form class="stack padded" onSubmit={submit}>
      <Note tone={isWrong ? "error" : "info"}>
        {isWrong ? "That password is wrong." : "Its pages need the password. The text does not."}
      </Note>
      <TextField
        label="Password"
        type="password"
        value={password}
        onChange={setPassword}
        required
      />
      <Button type="submit">Show pages</Button>
    </form>
  );
}

interface Props {
  session: Session;
  source: string;
  file: Blob;
  spot: Spot;
  position: Bookkeeper;
  onBookmarks(bookmarks: Bookmark[]): void;
}

export function PdfView({ session, source, file, spot, position, onBookmarks }: Props) {
  const { passwords } = session.intake;
  const [password, setPassword] = useState(passwords.get(source));

  const { value, error } = useAsync(
    async (signal) => {
      const { bookmarksOf, openPdf, shapeOf } = await loadRenderer();
      try {
        const pdf = await openPdf(file, { assets, password, signal });
        if (password) passwords.set(source, password);
        // Without them, the outline has the headings.
        bookmarksOf(pdf).then(onBookmarks, () => {});
        return { pdf, shape: shapeOf(await pdf.getPage(pageOf(spot) ?? 1)) };
      } catch (thrown) {
        if ((thrown as Error).name === "PasswordException") return "locked";
        throw thrown;
      }
    },
    [password],
  );

  if (value === "locked") return <Unlock isWrong={!!password} onUnlock={setPassword} />;
  if (value) return <Pages {...value} spot={spot} kept={position} />;
  if (!error) return <Empty icon={Spinner}>Opening…</Empty>;
  return (
    <div class="padded">
      <Note tone="error">The pages could not be shown, but the text can. {error.message}</Note>
    </div>
  );
}
