import { useState } from "preact/hooks";
import { number } from "../format.ts";
import { Button } from "./controls.tsx";

/** The first of the items, and a button that shows more of them, for as long as there are more. */
export function useFirst<T>(items: T[], first: number, step = 4 * first) {
  const [limit, setLimit] = useState(first);
  const left = items.length - limit;
  const more = left > 0 && (
    <div>
      <Button small kind="quiet" onClick={() => setLimit(limit + step)}>
        Show {left > step ? `more of the other ${number(left)}` : `${number(left)} more`}
      </Button>
    </div>
  );
  return [items.slice(0, limit), more] as const;
}
