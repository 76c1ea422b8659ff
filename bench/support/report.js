export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const sum = (values) => values.reduce((a, b) => a + b, 0);
export const mean = (values) => sum(values) / values.length;

/** A row for a cost, where less is better. `target` is the least ratio that the project accepts. */
export function compare(work, unit, ours, peerName, peer, target) {
  return {
    work,
    unit,
    ours,
    peerName,
    peer,
    ratio: peer / ours,
    target,
    met: target && peer / ours >= target,
  };
}

function figure(value, unit = "") {
  if (value === undefined) return "";
  const digits = unit ? 3 : 4;
  return `${Number(value.toPrecision(digits)).toLocaleString("en", { maximumSignificantDigits: digits })} ${unit}`.trim();
}

/** Rows are `{ work, unit?, ours, peerName?, peer?, ratio?, target?, met? }`. Prints Markdown. */
export function printTable(rows) {
  console.log("| Work | Citelet | Peer | Ratio | Target |\n|---|---|---|---|---|");
  for (const { work, unit, ours, peerName, peer, ratio, target, met } of rows) {
    const goal = typeof target === "number" ? `${target}×` : target;
    const cells = [
      work,
      figure(ours, unit),
      peerName ? `${peerName}: ${figure(peer, unit)}` : "",
      ratio ? `${Number(ratio.toPrecision(3))}×` : "",
      goal ? `${goal}: ${met ? "met" : "MISSED"}` : "",
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
}
