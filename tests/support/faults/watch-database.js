// Runs in the engine's worker before the engine does. It asks the test about each write to
// IndexedDB, and waits for the answer: none, or the name of the error that the write is to meet.

function ask(kind) {
  const request = new XMLHttpRequest();
  request.open("GET", `/write/${kind}`, false);
  request.send();
  return request.responseText;
}

for (const method of ["put", "delete"]) {
  const write = IDBObjectStore.prototype[method];
  IDBObjectStore.prototype[method] = function (...args) {
    const name = ask(method === "delete" ? "delete" : this.name === "state" ? "commit" : "blob");
    const request = write.apply(this, args);
    // As with a full quota, the request succeeds and its transaction does not.
    const abort = () => {
      Object.defineProperty(this.transaction, "error", {
        value: new DOMException("The disk failed.", name),
      });
      this.transaction.abort();
    };
    if (name) request.addEventListener("success", abort);
    return request;
  };
}

const begin = IDBDatabase.prototype.transaction;
IDBDatabase.prototype.transaction = function (...args) {
  const transaction = begin.apply(this, args);
  if (transaction.mode === "readwrite")
    transaction.addEventListener("complete", () => ask("complete"));
  return transaction;
};

// For tests of memory.
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = async (...args) => {
  const made = await instantiate(...args);
  globalThis.wasmMemory = (made.instance ?? made).exports.memory;
  return made;
};
