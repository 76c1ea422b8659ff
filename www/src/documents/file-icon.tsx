import {
  BookOpen,
  FileCode,
  FileText,
  Globe,
  Image,
  Mail,
  Presentation,
  Sheet,
  type LucideIcon,
} from "lucide-preact";

const KINDS: [formats: RegExp, icon: LucideIcon, tint: string][] = [
  [/^pdf$/, FileText, "red"],
  [/^(docx?|odt|rtf)$/, FileText, "blue"],
  [/^(xlsx?|ods|csv|tsv)$/, Sheet, "green"],
  [/^(pptx?|odp)$/, Presentation, "amber"],
  [/^html$/, Globe, "blue"],
  [/^epub$/, BookOpen, "amber"],
  [/^(eml|msg|e?mail)$/, Mail, "blue"],
  [/^(jsonl?|code)$/, FileCode, ""],
  [/^image$/, Image, "green"],
];

export function FileIcon({ format }: { format: string }) {
  const [, Icon = FileText, tint = ""] = KINDS.find(([formats]) => formats.test(format)) ?? [];
  return <Icon class={`file-icon ${tint}`} />;
}
