// `citelet/publish`: the builder behind `citelet site` and `citelet publish`. It needs Node.

export { publishApp } from "./app/build.ts";
export { buildSite } from "./site/build.ts";
export type * from "../types/publish.ts";
