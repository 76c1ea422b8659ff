// What tells this tab from the others: its own memory, and locks that show whose work is alive.

const nameOf = (work: string) => `citelet-app working ${work}`;

/** Marks the work as going on, until the function that is returned is called or the tab closes. */
export async function beginWork(work: string): Promise<() => void> {
  return new Promise((begun, failed) => {
    navigator.locks.request(nameOf(work), () => new Promise<void>(begun)).catch(failed);
  });
}

export const whenWorkEnds = (work: string, signal?: AbortSignal) =>
  navigator.locks.request(nameOf(work), { mode: "shared", signal }, () => {});

export const isGoingOn = (work: string) =>
  navigator.locks.request(nameOf(work), { mode: "shared", ifAvailable: true }, (lock) => !lock);

/** Runs `work` while no other tab runs any under this name. */
export const inTurn = <T>(name: string, work: () => Promise<T>) =>
  navigator.locks.request(`citelet-app ${name}`, work);

/** Several copies of the app may share an origin. */
const keyOf = (name: string) => `citelet-app ${name} ${location.pathname.replace(/[^/]*$/, "")}`;

/** What this tab had before a reload. */
export const recallOwn = (name: string) => sessionStorage.getItem(keyOf(name)) ?? undefined;

/** The same, and in a new tab what any had last. */
export const recall = (name: string) =>
  recallOwn(name) ?? localStorage.getItem(keyOf(name)) ?? undefined;

export function remember(name: string, value: string | undefined): void {
  for (const storage of [sessionStorage, localStorage]) {
    if (value === undefined) storage.removeItem(keyOf(name));
    else storage.setItem(keyOf(name), value);
  }
}

/** For what all tabs keep together. */
export const recallShared = (name: string) => localStorage.getItem(keyOf(name)) ?? undefined;
export const rememberShared = (name: string, value: string) =>
  localStorage.setItem(keyOf(name), value);
