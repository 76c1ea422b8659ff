import {
  GitCompareArrows,
  LayoutGrid,
  NotebookText,
  Shapes,
  Sparkles,
  Table2,
} from "lucide-preact";
import type { Session } from "./state/session.ts";
import { showComparison, showView } from "./state/view.ts";
import { Menu } from "./ui/menu.tsx";

export function ToolsMenu({ session }: { session: Session }) {
  const { readOnly, notes } = session.status.value;
  const ticked = session.scope.value.sources ?? [];
  return (
    <Menu
      class="icon-button"
      label="Tools"
      items={[
        {
          label: "Overview",
          hint: "The library by topic",
          icon: Shapes,
          run: () => showView("overview"),
        },
        (!readOnly || !!notes) && {
          label: "Notes",
          hint: "What you have pinned and written",
          icon: NotebookText,
          run: () => showView("notes"),
        },
        {
          label: "Review table",
          hint: "The same questions, of each document",
          icon: Table2,
          run: () => showView("review"),
        },
        {
          label: "What changed",
          hint: "Compare two documents",
          icon: GitCompareArrows,
          run: () =>
            ticked.length === 2 ? showComparison(ticked[0]!, ticked[1]!) : showView("compare"),
        },
        !readOnly && {
          label: "Briefing, FAQ or timeline",
          hint: "Written by your model",
          icon: Sparkles,
          run: async () => (await import("./notes/brief-dialog.tsx")).offerBrief(session),
        },
      ]}
    >
      <LayoutGrid />
    </Menu>
  );
}
