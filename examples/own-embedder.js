// Search by meaning with an embedder of your own. After ./build.sh, run:
//
//     node examples/own-embedder.js my-library

import { Library } from "citelet";

const TOPICS = [/notice|leave|cancel/gi, /dog|puppy|kitten/gi, /rent|pay|cost/gi];

const embedder = {
  // Change the id whenever the vectors change their meaning: the library is then embedded again.
  id: "topics-v1",
  // A toy with one dimension for each topic; the 0.01 keeps a vector from being all zeros. Call
  // your model here. A second argument says whether the texts are a "query" or a "passage".
  embed: async (texts) =>
    texts.map((text) => TOPICS.map((topic) => (text.match(topic)?.length ?? 0) + 0.01)),
};

const library = await Library.open(process.argv[2], { embedder });
await library.add([
  { id: "lease", text: "Either party must give sixty days' notice." },
  { id: "pets", text: "Dogs are welcome in the building." },
  { id: "rent", text: "Rent is due on the first of the month." },
]);
await library.idle();

// No record has the word "puppy", so only the vectors can find one.
for (const mode of ["keyword", "hybrid"]) {
  const { hits } = await library.search("puppy", { mode });
  console.log(`${mode}: ${hits[0]?.text ?? "nothing"}`);
}

await library.close();
