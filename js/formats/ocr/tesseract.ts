// Drives the wasm core of tesseract.js in this worker. Its wrapper would start a worker of its own,
// and falls back on a CDN.

import { platform } from "#platform";
import { newError, type CiteletError } from "../../runtime/errors.ts";
import { locate, type Assets } from "../../runtime/platform/locate.ts";
import { importAsset } from "../module.ts";
import type { Job, Page, Run } from "../protocol.ts";
import type { Bytes } from "../../runtime/rpc.ts";
import { OCR_LANGUAGES } from "../supported.ts";
import { exifOrientation } from "./pictures.ts";

interface Api {
  Init(folder: null, languages: string, engine: number): number;
  SetVariable(name: string, value: string): void;
  SetImageFile(exifOrientation: number, radians: number): number;
  Recognize(monitor: null): number;
  GetJSONText(): string;
  GetTSVText(page: number): string;
  MeanTextConf(): number;
  End(): void;
}

interface Core {
  FS: { writeFile(path: string, data: Uint8Array): void };
  TessBaseAPI: new () => Api;
}

type Box = Record<"x0" | "y0" | "x1" | "y1", number>;

interface Line {
  bbox: Box;
  baseline: Box;
  text: string;
  confidence: number;
  rowAttributes?: { rowHeight: number };
  words: { text: string; bbox: Box }[];
}

/** Reads a picture's file. */
export type Recogniser = (picture: Bytes) => Page;

const NEURAL_ENGINE = 1;
const AUTOMATIC_LAYOUT = "3";
/** Below this, the page may be lying on its side or upside down. */
const GOOD_CONFIDENCE = 55;

let core: Core | undefined;
let current: { languages: string; api: Api } | undefined;

async function loadCore(assets: Assets): Promise<Core> {
  const [script, wasmBinary] = await Promise.all([
    importAsset<{ default(options: object): Promise<Core> }>(assets, "ocr/tesseract.js"),
    platform.read(locate(assets, "ocr/tesseract.wasm")),
  ]);
  return script.default({ wasmBinary, print() {}, printErr() {} });
}

async function loadLanguage(assets: Assets, code: string): Promise<Uint8Array> {
  const read = async () => platform.read(locate(assets, `ocr/${code}.traineddata.gz`));
  const bytes = await read().catch((error: unknown) => {
    if (OCR_LANGUAGES.some((shipped) => shipped.code === code)) throw error;
    throw unknownLanguage(code, assets);
  });
  // Some hosts send a .gz file as encoded content, which the browser has then unpacked already.
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}

function unknownLanguage(code: string, assets: Assets): CiteletError {
  const place = typeof assets === "string" ? `at ${assets}ocr/` : "in this bundle";
  const shipped = OCR_LANGUAGES.map((language) => language.code).join(", ");
  return newError(
    "ocr-language-missing",
    `There is no OCR data for "${code}" ${place}. These are included: ${shipped}.`,
  );
}

export async function loadRecogniser({ assets, ocr }: Job): Promise<Recogniser> {
  const languages = typeof ocr === "string" ? ocr : "eng";
  if (!/^\w+(\+\w+)*$/.test(languages)) throw unknownLanguage(languages, assets);
  const { FS, TessBaseAPI } = (core ??= await loadCore(assets));
  if (current?.languages !== languages) {
    current?.api.End();
    current = undefined;
    for (const code of languages.split("+")) {
      FS.writeFile(`${code}.traineddata`, await loadLanguage(assets, code));
    }
    const api = new TessBaseAPI();
    if (api.Init(null, languages, NEURAL_ENGINE) !== 0) throw unknownLanguage(languages, assets);
    api.SetVariable("tessedit_pageseg_mode", AUTOMATIC_LAYOUT);
    current = { languages, api };
  }
  const { api } = current;
  return (picture) => {
    FS.writeFile("/input", picture);
    return recognise(api, exifOrientation(picture));
  };
}

/** The EXIF orientations that turn a picture by 0, 90, 180 and 270 degrees clockwise. */
const TURNS = [1, 6, 3, 8];

function recognise(api: Api, orientation: number): Page {
  let best = attempt(api, orientation, 0);
  for (const turns of [2, 1, 3]) {
    if (best.failure || best.runs?.length === 0 || best.confidence! >= GOOD_CONFIDENCE) break;
    const start = TURNS.indexOf(orientation);
    const turned = attempt(api, TURNS[(Math.max(start, 0) + turns) % 4]!, turns);
    if (turned.runs?.length && turned.confidence! > best.confidence! + 15) best = turned;
  }
  return best;
}

/** Reads the picture turned by so many quarters, and gives the text's place before that turn. */
function attempt(api: Api, orientation: number, turns: number): Page {
  if (api.SetImageFile(orientation, 0) !== 0) return { failure: "the picture cannot be decoded" };
  api.Recognize(null);
  const { blocks } = JSON.parse(api.GetJSONText()) as {
    blocks: { paragraphs: { lines: Line[] }[] }[];
  };
  const [width, height] = api.GetTSVText(0).split("\t", 10).slice(8).map(Number) as [
    number,
    number,
  ];
  const paragraphs = blocks.flatMap((block) => block.paragraphs);
  let page = { width, height, runs: runsOf(paragraphs) };
  for (let turn = 0; turn < turns; turn++) {
    const { width, height, runs } = page;
    const back = (run: Run) => ({ ...run, x: run.y, y: width - run.x, angle: run.angle - 90 });
    page = { width: height, height: width, runs: runs.map(back) };
  }
  // In points, taking the longer side for that of an A4 sheet.
  const scale = 842 / Math.max(width, height);
  const scaled = (run: Run) => ({
    ...run,
    x: run.x * scale,
    y: run.y * scale,
    length: run.length * scale,
    size: run.size * scale,
  });
  return {
    width: page.width * scale,
    height: page.height * scale,
    runs: page.runs.map(scaled),
    confidence: api.MeanTextConf(),
  };
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
const heightOf = (line: Line) => line.rowAttributes?.rowHeight ?? line.bbox.y1 - line.bbox.y0;

function runsOf(paragraphs: { lines: Line[] }[]): Run[] {
  const usual = median(paragraphs.flatMap(({ lines }) => lines.map(heightOf)));
  return paragraphs.flatMap(({ lines }) => {
    // Measured sizes waver, and layout would take each change for a heading.
    const measured = median(lines.map(heightOf));
    const size = Math.abs(measured / usual - 1) < 0.25 ? usual : measured;
    return lines.flatMap((line) => runsOfLine(line, size));
  });
}

/** One run, or one for each cell where wide gaps part the words. */
function runsOfLine({ bbox, baseline, words, text }: Line, size: number): Run[] {
  // Tesseract reads text that runs upward by itself.
  if (bbox.y1 - bbox.y0 > 2 * (bbox.x1 - bbox.x0) && text.trim().length > 3) {
    const x = (baseline.x0 + baseline.x1) / 2;
    const isUpward = words.length < 2 || words[0]!.bbox.y0 > words.at(-1)!.bbox.y0;
    return [
      {
        text,
        x,
        y: isUpward ? bbox.y1 : bbox.y0,
        angle: isUpward ? -90 : 90,
        length: bbox.y1 - bbox.y0,
        size,
      },
    ];
  }
  const runs: Run[] = [];
  const y = (baseline.y0 + baseline.y1) / 2;
  for (const word of words.filter((word) => word.text.trim())) {
    const last = runs.at(-1);
    const { x0, x1 } = word.bbox;
    if (!last || x0 - last.x - last.length > 2 * size) {
      runs.push({ text: word.text, x: x0, y, angle: 0, length: x1 - x0, size });
      continue;
    }
    const end = Math.max(last.x + last.length, x1);
    last.x = Math.min(last.x, x0);
    last.length = end - last.x;
    last.text += ` ${word.text}`;
  }
  return runs;
}
