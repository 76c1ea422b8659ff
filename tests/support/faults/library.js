// Uses of a library that run alike under Node and in a page.

/** Costs nothing, and gives the same vectors everywhere. */
export const embedder = {
  id: "letters",
  embed: async (texts) =>
    texts.map((text) => Array.from("aeimorst0123456789", (letter) => text.split(letter).length)),
};

export const inputsOf = (files) =>
  Object.entries(files).map(([path, text]) => ({ path, data: new Blob([text]) }));

export async function results(library) {
  const found = {};
  for (const mode of ["keyword", "semantic"]) {
    const { hits } = await library.search("tenant more", { mode, exact: true, limit: 50 });
    found[mode] = hits.map(({ id, score }) => [id, score]);
  }
  return found;
}

/** How many files a zip's last record says that it has. */
const entriesOf = async (zip) =>
  new DataView(await zip.slice(-22).arrayBuffer()).getUint16(10, true);

/** Checks every blob, then opens the library and lets it finish whatever was cut short. */
export async function examine(Library, name, options) {
  const { damaged } = await Library.repair(name, options);
  const library = await Library.open(name, options);
  try {
    await library.idle();
    const files = {};
    for (const { source } of await library.list())
      files[source] = await (await library.original(source)).text();
    const { pending, unconverted } = library.status;
    const blobs = (await entriesOf(await library.export())) - 1;
    return { damaged, files, pending, unconverted, blobs, results: await results(library) };
  } finally {
    await library.close();
  }
}

/** All that a library says of its documents, as JSON would hold it. */
export async function contentsOf(library) {
  const contents = [];
  for (const { library: _, ...info } of await library.list()) {
    const file = await library.original(info.source);
    const original = file && btoa(String.fromCharCode(...new Uint8Array(await file.arrayBuffer())));
    contents.push({ info, blocks: (await library.read(info.source)).blocks, original });
  }
  return JSON.parse(JSON.stringify(contents));
}
