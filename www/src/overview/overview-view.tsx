import type { NearDuplicates } from "citelet";
import { GitCompareArrows, MessageSquare } from "lucide-preact";
import { DocumentLink } from "../documents/document-link.tsx";
import { RepairOffer } from "../documents/repair.tsx";
import { useDocuments } from "../documents/use-documents.ts";
import { count } from "../format.ts";
import { currentLibrary } from "../state/libraries.ts";
import type { Session } from "../state/session.ts";
import { showComparison, showView } from "../state/view.ts";
import { Button, Empty, Note, Spinner } from "../ui/controls.tsx";
import { useFirst } from "../ui/show-more.tsx";
import { useAsync } from "../ui/use-async.ts";
import { ViewPage } from "../ui/view-page.tsx";

const TERMS_IN_NAME = 3;

function Group(props: { session: Session; name: string; detail: string; sources: string[] }) {
  const { session, name, detail, sources } = props;
  const [shown, more] = useFirst(sources, 4, 50);
  const found = useDocuments(session, shown);
  function useAsScope() {
    session.scope.value = { sources };
    showView("chat");
  }
  return (
    <li class="card">
      <div>
        <h3 dir="auto">{name}</h3>
        <p class="hint">
          {[count(sources.length, "document"), detail].filter(Boolean).join(" · ")}
        </p>
      </div>
      <ul class="document-links">
        {shown.map((source) => (
          <li key={source}>
            <DocumentLink session={session} source={source} title={found?.get(source)?.title} />
          </li>
        ))}
      </ul>
      {more}
      <div class="card-foot">
        <Button
          small
          icon={MessageSquare}
          aria-label={`Use as scope: ${name}`}
          onClick={useAsScope}
        >
          Use as scope
        </Button>
      </div>
    </li>
  );
}

function Duplicates({ session, pairs }: { session: Session; pairs: NearDuplicates[] }) {
  const [shown, more] = useFirst(pairs, 10);
  return (
    <section class="card" aria-label="Near-duplicates">
      <h3>Near-duplicates</h3>
      {shown.map(({ sources: [first, second], overlap }) => (
        <div class="row wrap" key={`${first}\n${second}`}>
          <span class="grow duplicate">
            <DocumentLink session={session} source={first} />
            <DocumentLink session={session} source={second} />
          </span>
          <span class="hint">{Math.floor(100 * overlap)}% the same</span>
          <Button small icon={GitCompareArrows} onClick={() => showComparison(first, second)}>
            Compare
          </Button>
        </div>
      ))}
      {more}
    </section>
  );
}

export function OverviewView({ session }: { session: Session }) {
  const { pending, model, documents } = session.status.value;
  // A topic that became the scope ticks its documents, which must not hide the other topics.
  const filter = { ...session.scope.value, sources: undefined };
  const { value, error, loading } = useAsync(
    () => session.library.overview(filter),
    [session.library, JSON.stringify(filter), session.revision.value, pending === 0],
  );
  const lacksModel = !model || currentLibrary.value?.options.keywordOnly;
  const covered = [
    ...(value?.topics.map(({ sources }) => sources) ?? []),
    value?.ungrouped ?? [],
  ].flat();
  return (
    <ViewPage title="Overview" wide>
      {error && (
        <Note tone="error">
          <p>{error.message}</p>
          <RepairOffer error={error} />
        </Note>
      )}
      {!value && loading && <Empty icon={Spinner}>Grouping the documents…</Empty>}
      {value && (
        <p class="muted">
          {count(covered.length, "document")}
          {covered.length < documents && " in scope"}, in {count(value.topics.length, "topic")}.
        </p>
      )}
      {pending > 0 && (
        <Note>The topics will settle once every document is indexed by meaning.</Note>
      )}
      {lacksModel && value?.topics.length === 0 && (
        <Note>Topics need a search model, which you can choose in the library's menu.</Note>
      )}
      {!!value?.nearDuplicates.length && (
        <Duplicates session={session} pairs={value.nearDuplicates} />
      )}
      <ul class="cards topics" aria-label="Topics">
        {value?.topics.map(({ terms, sources }) => (
          <Group
            key={sources[0]}
            session={session}
            name={terms.slice(0, TERMS_IN_NAME).join(", ") || "No key terms"}
            detail={terms.slice(TERMS_IN_NAME).join(", ")}
            sources={sources}
          />
        ))}
        {!!value?.ungrouped.length && (
          <Group session={session} name="In no topic" detail="" sources={value.ungrouped} />
        )}
      </ul>
    </ViewPage>
  );
}
