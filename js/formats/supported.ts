/** The extensions to offer in a file picker. Files are read by their content, whatever their name. */
export const FILE_EXTENSIONS: readonly string[] = [
  "pdf docx docm doc pptx pptm ppt pps xlsx xlsm xlsb xls odt ods odp epub rtf",
  "eml msg mbox mht mhtml zip",
  "html htm xhtml xml md markdown mdx csv tsv json jsonl ndjson ipynb txt text log rst",
  "tex ltx srt vtt sbv ics vcf",
  "png jpg jpeg gif bmp tif tiff webp",
  "c cpp cs css go h hpp java js jsx kt php py r rb rs sh sql swift toml ts tsx yaml yml",
].flatMap((group) => group.split(" ").map((extension) => `.${extension}`));

/** The OCR languages in the package. `code` is a value for the `ocr` option; `+` joins several. */
export const OCR_LANGUAGES: readonly { code: string; name: string }[] = [
  { code: "eng", name: "English" },
  { code: "chi_sim", name: "Chinese (Simplified)" },
  { code: "fra", name: "French" },
  { code: "deu", name: "German" },
  { code: "ita", name: "Italian" },
  { code: "jpn", name: "Japanese" },
  { code: "por", name: "Portuguese" },
  { code: "spa", name: "Spanish" },
];
