import type { Facet, FacetChoice, Totals } from "citelet";
import { number } from "../format.ts";
import { Chips } from "../ui/controls.tsx";
import { useFirst } from "../ui/show-more.tsx";

const FACETS = [
  ["formats", "Type"],
  ["folders", "Folder"],
  ["tags", "Tag"],
  ["years", "Year"],
] as const;

interface RowProps {
  label: string;
  values: Facet[];
  chosen: string[];
  onChange(chosen: string[]): void;
}

function FacetRow({ label, values, chosen, onChange }: RowProps) {
  const ordered =
    label === "Year" ? values.toReversed() : values.toSorted((a, b) => b.documents - a.documents);
  const [first, more] = useFirst(ordered, 8);
  // What is chosen stays in view, even once nothing has it.
  const shown = [...new Set([...first.map(({ value }) => value), ...chosen])];
  const named = (value: string) => {
    const documents = values.find((one) => one.value === value)?.documents ?? 0;
    return `${label === "Type" ? value.toUpperCase() : value} (${number(documents)})`;
  };
  return (
    <div class="facet">
      <span class="hint">{label}</span>
      <div>
        <Chips
          label={label}
          options={shown.map((it) => [it, named(it)])}
          value={chosen}
          onChange={onChange}
        />
        {more}
      </div>
    </div>
  );
}

/** Only the facets that tell some of the results from others. */
export function Facets(props: {
  totals: Totals;
  choice: FacetChoice;
  onChange(choice: FacetChoice): void;
}) {
  const { totals, choice, onChange } = props;
  return FACETS.map(([key, label]) => {
    const [values, chosen] = [totals[key], choice[key] ?? []];
    const divides = values.some(({ documents }) => documents < totals.documents);
    return (
      (divides || chosen.length > 0) && (
        <FacetRow
          key={key}
          {...{ label, values, chosen }}
          onChange={(own) => onChange({ ...choice, [key]: own })}
        />
      )
    );
  });
}
