/** Works on `most` items at a time. It waits for all even after a failure, so that none runs on. */
export async function mapFew<T, R>(
  items: T[],
  most: number,
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const [waiting, results] = [items.entries(), [] as R[]];
  const lanes = Array.from({ length: Math.min(most, items.length) }, async () => {
    for (const [at, item] of waiting) results[at] = await work(item);
  });
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  return results;
}
