// How passages rose and fell from stage to stage.

import type { Answer, Stage } from "citelet";
import { useState } from "preact/hooks";
import { openCitation } from "../chat/cited-text.tsx";
import { byName, describePassage, stageLabel } from "../stages.ts";

const RANKING_STAGES =
  "keyword vector impact fusion feedback document word-vectors route place rerank".split(" ");
/** The passages followed: the best of the last stage, and the leaders of the others. */
const [FINAL_TOP, OTHER_TOP] = [8, 2];
const DEPTH = 10;
const [WIDTH, LEFT, RIGHT, TOP, STEP] = [440, 62, 34, 30, 17];

export function rankingStages(answer: Answer): Stage[] {
  return byName(answer.trace)
    .filter(([name]) => RANKING_STAGES.includes(name))
    .flatMap(([, runs]) => runs.findLast((run) => !run.skipped && run.ranking.length > 0) ?? []);
}

function follow(answer: Answer, stages: Stage[]) {
  const leaders = stages
    .toReversed()
    .flatMap(({ ranking }, index) => ranking.slice(0, index === 0 ? FINAL_TOP : OTHER_TOP));
  return [...new Map(leaders.map((passage) => [passage.id, passage])).values()].map((passage) => ({
    id: passage.id,
    ...describePassage(answer, passage),
    places: stages.map(({ ranking }) => {
      const index = ranking.findIndex(({ id }) => id === passage.id);
      return index < 0 ? undefined : { rank: index + 1, score: ranking[index]?.score ?? 0 };
    }),
  }));
}

export function RankFlow({ answer, stages }: { answer: Answer; stages: Stage[] }) {
  const [pointedAt, setPointedAt] = useState<string>();
  const passages = follow(answer, stages);
  const cited = new Set(answer.citations.flatMap(({ chunks }) => chunks));
  const kindOf = ({ id, used }: (typeof passages)[number]) =>
    cited.has(id) ? "was-cited" : used ? "was-kept" : "was-dropped";

  const x = (column: number) => LEFT + (column * (WIDTH - LEFT - RIGHT)) / (stages.length - 1);
  const y = (rank = Infinity) => TOP + (Math.min(rank, DEPTH + 1.5) - 1) * STEP;
  const curve = (ranks: (number | undefined)[]) =>
    ranks
      .map((rank, column) => {
        if (column === 0) return `M${x(0)} ${y(rank)}`;
        const middle = x(column - 0.5);
        return `C${middle} ${y(ranks[column - 1])} ${middle} ${y(rank)} ${x(column)} ${y(rank)}`;
      })
      .join("");

  return (
    <>
      {stages.length > 1 && (
        // The table below holds the same figures.
        <svg class="rank-flow" viewBox={`0 0 ${WIDTH} ${y() + 10}`} aria-hidden="true">
          {stages.map(({ name }, column) => (
            <g key={name}>
              <text x={x(column)} y={12} text-anchor="middle">
                {stageLabel(name)}
              </text>
              <line x1={x(column)} x2={x(column)} y1={TOP - 8} y2={y() + 6} />
            </g>
          ))}
          {[1, 5, DEPTH, undefined].map((rank) => (
            <text key={rank ?? 0} x={LEFT - 20} y={y(rank) + 4} text-anchor="end">
              {rank ?? "lower"}
            </text>
          ))}
          {passages.toReversed().map((passage) => (
            <g
              key={passage.id}
              class={`${kindOf(passage)} ${pointedAt && pointedAt !== passage.id ? "faded" : ""}`}
            >
              <path d={curve(passage.places.map((place) => place?.rank))} />
              {passage.places.map(
                (place, column) =>
                  place && <circle key={column} cx={x(column)} cy={y(place.rank)} r={3.2} />,
              )}
            </g>
          ))}
        </svg>
      )}
      <ul class="legend">
        <li class="was-cited">Cited</li>
        <li class="was-kept">Kept</li>
        <li class="was-dropped">Left out</li>
      </ul>
      <div class="table-scroll ranks" tabIndex={0}>
        <table onPointerLeave={() => setPointedAt(undefined)}>
          <thead>
            <tr>
              <th>Passage</th>
              {stages.map(({ name }) => (
                <th key={name}>{stageLabel(name)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {passages.map((passage) => {
              const { id, label, used, places } = passage;
              return (
                <tr key={id} onPointerEnter={() => setPointedAt(id)}>
                  <th scope="row" class={kindOf(passage)} title={label}>
                    {used ? (
                      <button
                        type="button"
                        class="link"
                        onClick={() => openCitation(used, undefined, id)}
                      >
                        [{used.id}] {label}
                      </button>
                    ) : (
                      label
                    )}
                  </th>
                  {places.map((place, column) => (
                    <td key={column} title={place && `Score ${place.score.toFixed(3)}`}>
                      {place?.rank ?? "–"}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </>
  );
}
