import type { Block } from "citelet";
import { ZoomIn, ZoomOut } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Session } from "../state/session.ts";
import { assets } from "../state/settings.ts";
import { Button, Empty, IconButton, Note, Spinner, TextField } from "../ui/controls.tsx";
import type { Range } from "../ui/marked-text.tsx";
import { useAsync } from "../ui/use-async.ts";
import type { Pdf } from "./pdf.ts";
import { rectangles } from "./ranges.ts";
import { centre, type Highlight } from "./reader.tsx";

const GAP = 12;
const ZOOMS = [1, 1.5, 2, 3];
const loadRenderer = () =>
  import("./pdf.ts").catch(() => {
    throw new Error(
      "The PDF viewer could not be loaded. Check your connection and reload, or choose Text.",
    );
  });
const percent = (fraction: number) => `${fraction * 100}%`;

interface Marked {
  /** The blocks of the highlighted passage. */
  blocks: Block[];
  highlight?: Highlight;
}

function Page(props: Marked & { pdf: Pdf; number: number; width: number; height: number }) {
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
      role="group"
      aria-label={`Page ${number}`}
      style={{
        top: `${GAP + (number - 1) * (props.height + GAP)}px`,
        width: `${width}px`,
        height: `${width * shape}px`,
      }}
    >
      <div ref={layers} />
      {highlight && boxes([highlight.passage], "pdf-passage")}
      {highlight && boxes(highlight.marks, "pdf-mark")}
      {error && <Note tone="error">This page could not be drawn. {error.message}</Note>}
    </div>
  );
}

function Pages({
  pdf,
  shape,
  first,
  ...marked
}: Marked & { pdf: Pdf; shape: number; first: number }) {
  const scroller = useRef<HTMLDivElement>(null);
  const [box, setBox] = useState({ width: 0, height: 0 });
  const [zoom, setZoom] = useState(0);
  /** The top of the view, in pages, which stays put when their size changes. */
  const [position, setPosition] = useState(first - 1);
  const isPlaced = useRef(false);
  const width = Math.max(0, box.width - 2 * GAP) * (ZOOMS[zoom] ?? 1);
  const pitch = width * shape + GAP;

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setBox(entry.contentRect));
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || width === 0) return;
    element.scrollTop = position * pitch;
    const mark = element.querySelector(".pdf-mark") ?? element.querySelector(".pdf-passage");
    if (!isPlaced.current) centre(element, mark);
    isPlaced.current = true;
    if (mark && zoom > 0) {
      element.scrollLeft +=
        mark.getBoundingClientRect().left - element.getBoundingClientRect().left - 48;
    }
  }, [width]);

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
        onScroll={(event) => setPosition(event.currentTarget.scrollTop / pitch)}
      >
        <div
          class="pdf-pages"
          style={{ height: `${pdf.numPages * pitch + GAP}px`, width: `${width + 2 * GAP}px` }}
        >
          {numbers.map((n) => (
            <Page key={n} pdf={pdf} number={n} width={width} height={width * shape} {...marked} />
          ))}
        </div>
      </div>
      <div class="pdf-bar">
        <label class="row">
          Page
          <input
            type="number"
            min={1}
            max={pdf.numPages}
            value={width > 0 ? current : first}
            onChange={(event) => goTo(event.currentTarget.valueAsNumber || 1)}
          />
          of {pdf.numPages}
        </label>
        <span class="grow" />
        <IconButton
          icon={ZoomOut}
          label="Zoom out"
          disabled={zoom === 0}
          onClick={() => setZoom(zoom - 1)}
        />
        <IconButton
          icon={ZoomIn}
          label="Zoom in"
          disabled={zoom === ZOOMS.length - 1}
          onClick={() => setZoom(zoom + 1)}
        />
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

export function PdfView(props: Marked & { session: Session; source: string; file: Blob }) {
  const { session, source, file, blocks, highlight } = props;
  const { passwords } = session.intake;
  const [password, setPassword] = useState(passwords.get(source));
  const focus = highlight?.marks[0]?.[0] ?? highlight?.passage[0] ?? 0;
  const first = (blocks.findLast((block) => block.start <= focus) ?? blocks[0])?.page ?? 1;

  const { value, error } = useAsync(
    async (signal) => {
      const { openPdf, shapeOf } = await loadRenderer();
      try {
        const pdf = await openPdf(file, { assets, password, signal });
        if (password) passwords.set(source, password);
        return { pdf, shape: shapeOf(await pdf.getPage(first)) };
      } catch (thrown) {
        if ((thrown as Error).name === "PasswordException") return "locked";
        throw thrown;
      }
    },
    [password],
  );

  if (value === "locked") return <Unlock isWrong={!!password} onUnlock={setPassword} />;
  if (value) return <Pages {...value} first={first} blocks={blocks} highlight={highlight} />;
  if (!error) return <Empty icon={Spinner}>Opening…</Empty>;
  return (
    <div class="padded">
      <Note tone="error">The pages could not be shown, but the text can. {error.message}</Note>
    </div>
  );
}
