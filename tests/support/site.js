// A small built site, with what generators really leave in one.

const NAME = "Orchard Handbook";

export function page(title, body, { head = "", lang = "en" } = {}) {
  return `<!doctype html><html lang="${lang}"><head><meta charset="utf-8">
    <title>${title} | ${NAME}</title>${head}</head><body>
    <nav><a href="/">Home</a> <a href="/shop">Wheelbarrow shop</a></nav>
    <main>${body}</main><footer>Copyright the orchard</footer></body></html>`;
}

export const CHAPTERS = {
  "guide/pruning/index.html": [
    "Pruning",
    `<h1 id="top">Pruning</h1><p>Cut apple trees back in late winter, while they are dormant.</p>
     <h2 id="tools">Tools</h2><p>Sharpen the secateurs and disinfect the blade between trees.</p>`,
  ],
  "guide/grafting.html": [
    "Grafting",
    `<h1>Grafting</h1><p>Join the scion to the rootstock with a whip cut, then bind it with tape.
     Wood from pruning makes good scions, so keep what pruning yields: pruning, then more pruning.</p>`,
  ],
  "guide/frost & hail #1.html": [
    "Frost",
    `<h1>Frost</h1><p>Cover the blossom with fleece when a cold night is forecast.
     Never paste &lt;img src=x onerror=alert(1)&gt; into the weather log.</p>`,
  ],
  "guide/harvest.html": [
    "Harvest",
    `<h1>Harvest</h1><p>Pick the fruit when it parts from the branch with a gentle twist.</p>`,
  ],
};

export const SITE = Object.fromEntries([
  [
    "index.html",
    page("Welcome", "<h1>Welcome</h1><p>All about growing fruit in a small garden.</p>"),
  ],
  ...Object.entries(CHAPTERS).map(([path, [title, body]]) => [path, page(title, body)]),
]);
