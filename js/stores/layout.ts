// The names of a library's files: in a folder, on a host and in a zip alike.

export const MANIFEST = "manifest.citelet";
/** Only on a site: the manifest that its search box reads. */
export const SEARCH_MANIFEST = "search.citelet";
/** Only in an export: its `ExportDetails`. */
export const DETAILS = "details.citelet";
/** Only in an export, and only if they were given: its chats. */
export const CHATS = "chats.citelet";
export const BLOBS = "blobs";
/** The manifest of no library: `VACANT` in src/storage/manifest.rs. */
export const VACANT = "citelet\0";

export const blobPath = (id: string) => `${BLOBS}/${id}.citelet`;

/** The id of the blob with this file name, unless the file is not ours. */
export const blobId = (name: string) => /^([0-9a-f]{32})\.citelet$/.exec(name)?.[1];

export function urlLocation(url: URL): { kind: "url"; url: string } {
  return { kind: "url", url: url.origin + url.pathname.replace(/\/?$/, "/") };
}

export const isWebAddress = (name: string | URL) => /^https?:\/\//i.test(String(name));

export const isBucketAddress = (name: string | URL) => /^s3:\/\//i.test(String(name));
