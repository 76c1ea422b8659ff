/** Remembers the result for each list of arguments. A failure is forgotten, to be tried again. */
export function memoize<Args extends string[], T>(make: (...args: Args) => Promise<T>) {
  const made = new Map<string, Promise<T>>();
  return (...args: Args): Promise<T> => {
    const key = args.join(" ");
    if (!made.has(key)) {
      const making = make(...args);
      made.set(key, making);
      making.catch(() => made.delete(key));
    }
    return made.get(key)!;
  };
}
