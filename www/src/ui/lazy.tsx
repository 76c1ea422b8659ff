import type { ComponentType } from "preact";
import { Empty, Note, Spinner } from "./controls.tsx";
import { useAsync } from "./use-async.ts";

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let loaded: ComponentType<Props> | undefined;
  return function Lazy(props: Props) {
    const { error } = useAsync(async () => void (loaded ??= await load()), []);
    const Loaded = loaded;
    if (Loaded) return <Loaded {...props} />;
    if (!error) return <Empty icon={Spinner}>Opening…</Empty>;
    return (
      <div class="padded">
        <Note tone="error">This part could not be loaded. Check your connection, and reload.</Note>
      </div>
    );
  };
}
