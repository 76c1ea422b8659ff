// The limits that the reader enforces. Those on a file's content are in the formats crate.
// All are judgements: they bound what one file can cost, and only a hang should reach the times.

export const MEGABYTE = 2 ** 20;
export const FILE_BYTES = 512 * MEGABYTE;
/** All that is unpacked from one zip, the zips in it included. */
export const UNPACKED_BYTES = 2048 * MEGABYTE;
export const ARCHIVE_ENTRIES = 50_000;
export const ARCHIVE_DEPTH = 4;
export const PAGES = 20_000;
/** For one batch of a site's pages. */
export const SITE_BATCH_SECONDS = 120;

/** How long a worker may take for a file, or for one page of it. */
export function allowedSeconds(bytes: number, withOcr: boolean): number {
  return (withOcr ? 300 : 60) + Math.round((4 * bytes) / MEGABYTE);
}
