// Run in a page: a library's IndexedDB database as it is stored, with values in base64.

/** Creates the database as version 1 of Citelet did, or replaces the values that `stores` has. */
export async function restoreDatabase([name, stores, version]) {
  const request = indexedDB.open(`citelet:${name}`, version);
  request.onupgradeneeded = () =>
    Object.keys(stores).forEach((store) => request.result.createObjectStore(store));
  await new Promise((resolve) => (request.onsuccess = resolve));
  const transaction = request.result.transaction(Object.keys(stores), "readwrite", {
    durability: "strict",
  });
  for (const [store, values] of Object.entries(stores)) {
    for (const [key, value] of Object.entries(values)) {
      transaction.objectStore(store).put(
        Uint8Array.from(atob(value), (byte) => byte.charCodeAt(0)),
        key,
      );
    }
  }
  await new Promise((resolve) => (transaction.oncomplete = resolve));
  request.result.close();
}

export async function dumpDatabase(name) {
  const resultOf = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await resultOf(indexedDB.open(`citelet:${name}`));
  const stores = {};
  for (const name of database.objectStoreNames) {
    const store = database.transaction(name).objectStore(name);
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(resultOf));
    const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    stores[name] = Object.fromEntries(keys.map((key, index) => [key, base64(values[index])]));
  }
  database.close();
  return stores;
}
