import type { ChatTurn, Note } from "citelet";
import { toDocx, toMarkdown } from "citelet/export";
import { Download, FileText } from "lucide-preact";
import type { MenuItem } from "./menu.tsx";
import { saveFile } from "./transfer.ts";

/** The two ways to save notes or a chat as a file. */
export function exportItems(title: string, load: () => Promise<(Note | ChatTurn)[]>): MenuItem[] {
  const name = title.slice(0, 60);
  return [
    {
      label: "Export with sources",
      hint: "Markdown",
      icon: Download,
      run: async () => saveFile(`${name}.md`, toMarkdown(title, await load())),
    },
    {
      label: "Export for Word",
      hint: "Citations become footnotes",
      icon: FileText,
      run: async () => saveFile(`${name}.docx`, await toDocx(title, await load())),
    },
  ];
}
