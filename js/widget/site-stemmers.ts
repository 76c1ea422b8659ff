// The stemmers' bindings, in a file of their own, since an English site needs none.

export { default, stem } from "../generated/stemmers.js";
