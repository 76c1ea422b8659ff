/** An error as plain data, which survives `postMessage` and JSON. */
export interface Failure {
  code: string;
  message: string;
}
