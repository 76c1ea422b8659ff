// A bare page with the built package and a small library, for asking from a real browser.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { answerOf, LEASES } from "./answers.js";

const PACKAGE = new URL("../../pkg/", import.meta.url);

/** `headers` go on every file. With no `records`, no library is opened. */
export async function openAskingPage(
  t,
  browser,
  { headers = {}, host = "127.0.0.1", records = LEASES } = {},
) {
  const server = createServer(async (request, response) => {
    const type = request.url.endsWith(".js") ? "text/javascript" : "text/html";
    const file = await readFile(new URL(`.${request.url}`, PACKAGE)).catch(
      () => "<title>Ask</title>",
    );
    response.writeHead(200, { "content-type": type, ...headers }).end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const page = await browser.newPage();
  t.after(() => page.close());
  const origin = `http://${host}:${server.address().port}`;
  await page.goto(origin);
  await page.evaluate(`void (globalThis.answerOf = ${answerOf})`);
  await page.evaluate(async (records) => {
    globalThis.citelet = await import("/index.js");
    if (records.length === 0) return;
    globalThis.library = await citelet.Library.open("leases", { keywordOnly: true });
    await library.add(records);
  }, records);

  return {
    origin,
    /** The answer, with the `events` before it; or `{ code, message }`. */
    ask: (question, options) =>
      page.evaluate(
        async ([question, options]) => {
          const events = [];
          return answerOf(library.ask(question, options), ({ type }) => events.push(type)).then(
            (answer) => ({ ...answer, events }),
            ({ code, message }) => ({ code, message }),
          );
        },
        [question, options],
      ),
    test: (endpoint) => page.evaluate((endpoint) => citelet.testConnection(endpoint), endpoint),
  };
}
