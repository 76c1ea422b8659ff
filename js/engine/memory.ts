import { platform } from "#platform";

/** Safari and Firefox do not tell. */
const ASSUMED_GIGABYTES = 4;
/** A judgement. At the most, a million passages are searched with few reads. */
const MEGABYTES = { least: 64, aGigabyte: 32, most: 256 };

/** In bytes. A library takes only as much of it as it needs. */
export function defaultMemoryBudget(): number {
  const share = (platform.gigabytes() ?? ASSUMED_GIGABYTES) * MEGABYTES.aGigabyte;
  return Math.round(Math.min(Math.max(share, MEGABYTES.least), MEGABYTES.most) * 1e6);
}
