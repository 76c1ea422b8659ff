const lease = (days) =>
  `Père Noël 𝄞 lets the flat to the tenant. The notice period of the lease is ${days} days.`;

export const NOTICE = "What is the notice period of the lease?";

export const LEASES = [
  { id: "draft.txt", text: lease(30), date: "2025-01-05" },
  { id: "signed.txt", text: lease(60), date: "2025-02-01" },
  { id: "zoo.txt", text: "Penguins eat fish and krill. The zoo opens at nine." },
  { id: "brightwater.txt", text: "Brightwater Ltd lets flats. Its advantages are its low fees." },
  { id: "stonegate.txt", text: "The advantages of Stonegate are advantages of scale." },
];

/** Runs `library.ask` to its end. */
export async function answerOf(events, onEvent = () => {}) {
  for await (const event of events) {
    onEvent(event);
    if (event.type === "done") return event.answer;
  }
  throw new Error("There was no done event.");
}
