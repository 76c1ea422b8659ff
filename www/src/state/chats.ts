// Saved conversations.

import { batch, signal } from "@preact/signals";
import {
  database,
  onChangeElsewhere,
  tellOtherTabs,
  type Chat,
  type Exchange,
} from "./database.ts";

/** Of all libraries, the latest first. */
export const chats = signal<Chat[]>([]);
/** Nothing, until a new chat has its first question. */
export const chatId = signal<string | undefined>(undefined);
export const exchanges = signal<Exchange[]>([]);

let wanted: string | undefined;

export async function readExchanges(chat: string): Promise<Exchange[]> {
  const found = await (await database()).getAllFromIndex("exchanges", "chat", chat);
  return found.sort((a, b) => a.askedAt - b.askedAt);
}

export async function openChat(id: string | undefined): Promise<void> {
  wanted = id;
  const found = id ? await readExchanges(id) : [];
  if (wanted !== id) return;
  batch(() => {
    chatId.value = id;
    exchanges.value = found;
  });
}

async function readChats(): Promise<void> {
  chats.value = (await (await database()).getAll("chats")).sort(
    (a, b) => b.updatedAt - a.updatedAt,
  );
}

async function reopen(): Promise<void> {
  await readChats();
  await openChat(chats.peek().find((chat) => chat.id === chatId.peek())?.id);
}

export function loadChats(): Promise<void> {
  onChangeElsewhere("chats", reopen);
  return readChats();
}

/** Puts an exchange on the screen, if its chat is open. */
export function showExchange(exchange: Exchange): void {
  if (exchange.chat !== chatId.peek()) return;
  const shown = exchanges.peek();
  const at = shown.findIndex(({ id }) => id === exchange.id);
  exchanges.value = at < 0 ? [...shown, exchange] : shown.with(at, exchange);
}

/** `library` is given for a question just asked. Without it, a chat deleted since stays deleted. */
export async function saveExchange(exchange: Exchange, library?: string): Promise<void> {
  const { answer, rows, question, streamed } = exchange;
  const transaction = (await database()).transaction(["chats", "exchanges"], "readwrite");
  const store = transaction.objectStore("chats");
  const title = [...question.replace(/\s+/g, " ")].slice(0, 120).join("");
  const chat =
    (await store.get(exchange.chat)) ??
    (library === undefined ? undefined : { id: exchange.chat, library, title, quotes: [] });
  if (!chat) return;

  const quoted = [
    chat.quotes,
    answer?.sources,
    answer?.nearest,
    answer?.table?.rows,
    rows,
    streamed?.sources,
  ].flatMap((list) => (list ?? []).map(({ library, source }) => ({ library, source })));
  const quotes = [...new Map(quoted.map((quote) => [JSON.stringify(quote), quote])).values()];
  await Promise.all([
    store.put({ ...chat, quotes, updatedAt: Date.now() }),
    transaction.objectStore("exchanges").put(exchange),
    transaction.done,
  ]);
  await readChats();
  tellOtherTabs("chats");
}

export async function renameChat(id: string, title: string): Promise<void> {
  const db = await database();
  const chat = await db.get("chats", id);
  if (chat) await db.put("chats", { ...chat, title });
  await readChats();
  tellOtherTabs("chats");
}

/** Stores the chats, and their exchanges, as `change` leaves them. */
export async function changeChats(
  changed: Iterable<Chat>,
  change: (chat: Chat, own: Exchange[]) => void,
): Promise<void> {
  const transaction = (await database()).transaction(["chats", "exchanges"], "readwrite");
  const [store, ofExchanges] = [
    transaction.objectStore("chats"),
    transaction.objectStore("exchanges"),
  ];
  for (const { id } of changed) {
    const [chat, own] = [await store.get(id), await ofExchanges.index("chat").getAll(id)];
    if (!chat) continue;
    change(chat, own);
    await Promise.all([store.put(chat), ...own.map((exchange) => ofExchanges.put(exchange))]);
  }
  await transaction.done;
  await reopen();
  tellOtherTabs("chats");
}

export async function deleteChats(ids: string[]): Promise<void> {
  const transaction = (await database()).transaction(["chats", "exchanges"], "readwrite");
  const store = transaction.objectStore("exchanges");
  for (const id of ids) {
    await transaction.objectStore("chats").delete(id);
    for (const key of await store.index("chat").getAllKeys(id)) await store.delete(key);
  }
  await transaction.done;
  await reopen();
  tellOtherTabs("chats");
}

/** The chats that hold text of these documents, or of any in the library. */
export function chatsQuoting(library: string, sources?: string[]): Chat[] {
  const among = sources && new Set(sources);
  return chats.value.filter((chat) =>
    chat.quotes.some((quote) => quote.library === library && (among?.has(quote.source) ?? true)),
  );
}
