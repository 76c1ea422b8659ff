import { Ellipsis, MessagesSquare, Pencil, Trash2 } from "lucide-preact";
import { day } from "../format.ts";
import { chatId, chats, deleteChats, openChat, renameChat } from "../state/chats.ts";
import type { Chat } from "../state/database.ts";
import { savedChat } from "../state/travelling-chats.ts";
import { panel, showView } from "../state/view.ts";
import { Empty } from "../ui/controls.tsx";
import { askForName, confirmAction } from "../ui/dialog.tsx";
import { Menu } from "../ui/menu.tsx";
import { exportItems } from "../ui/save-writing.ts";

/** With no id, a new chat. */
export async function showChat(id?: string): Promise<void> {
  await openChat(id);
  panel.value = undefined;
  showView("chat");
  if (!id) requestAnimationFrame(() => document.getElementById("question")?.focus());
}

export function ChatMenu({ chat, label }: { chat: Chat; label: string }) {
  const rename = () =>
    askForName({
      title: "Rename chat",
      action: "Rename",
      initial: chat.title,
      run: (title) => renameChat(chat.id, title),
    });
  const remove = () =>
    confirmAction("Delete this chat?", chat.title, {
      label: "Delete",
      danger: true,
      run: () => deleteChats([chat.id]),
    });
  return (
    <Menu
      class="icon-button"
      label={label}
      items={[
        { label: "Rename", icon: Pencil, run: rename },
        ...exportItems(chat.title, async () => (await savedChat(chat)).turns),
        { label: "Delete", icon: Trash2, danger: true, run: remove },
      ]}
    >
      <Ellipsis />
    </Menu>
  );
}

export function ChatList({ library }: { library: string }) {
  const own = chats.value.filter((chat) => chat.library === library);
  if (own.length === 0) {
    return (
      <Empty icon={MessagesSquare}>
        <p>Your chats are saved here, on this device.</p>
      </Empty>
    );
  }
  return (
    <ul class="chat-list" aria-label="Chats">
      {own.map((chat) => (
        <li key={chat.id} class={chat.id === chatId.value ? "document current" : "document"}>
          <button
            type="button"
            class="document-text"
            aria-current={chat.id === chatId.value}
            onClick={() => showChat(chat.id)}
          >
            <bdi class="clip name">{chat.title}</bdi>
            <span class="state">{day(chat.updatedAt)}</span>
          </button>
          <ChatMenu chat={chat} label={`Actions for ${chat.title}`} />
        </li>
      ))}
    </ul>
  );
}
