//! A corpus that ranks by shared words, and a model that follows a script.

mod checking;
mod retrieved;
mod several_prompts;

use super::*;
use crate::{
    Error,
    llm::{Generator, OVERFLOW, Purpose, tests::FakeClock},
    retrieval::{DocumentInfo, Evidence, Filter, Hit, Retrieval, Role, Turn, Verdict},
    text::{Language, terms, utf16_len},
    trace::Trace,
};
use futures::{StreamExt, executor::block_on, future, stream, stream::LocalBoxStream};
use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    task::Poll,
};

type Script = Box<dyn Fn(&Prompt) -> Result<String>>;
/// Ends a scripted reply that then never finishes, and makes the user stop.
const HANG: &str = "<hang>";

struct World {
    /// A chunk to a line.
    files: Vec<(String, String)>,
    script: Option<Script>,
    window: usize,
    /// The window that the model really has.
    overflows_at: usize,
    approves: bool,
    is_stopped: Cell<bool>,
    prompts: RefCell<Vec<Prompt>>,
    searches: RefCell<Vec<(String, SearchOptions)>>,
    events: RefCell<Vec<Event>>,
    notes: RefCell<BTreeMap<String, String>>,
}

fn world(files: &[(&str, &str)]) -> World {
    World {
        files: files.iter().map(|&(name, text)| (name.into(), text.into())).collect(),
        script: None,
        window: 8192,
        overflows_at: usize::MAX,
        approves: true,
        is_stopped: Cell::default(),
        prompts: RefCell::default(),
        searches: RefCell::default(),
        events: RefCell::default(),
        notes: RefCell::default(),
    }
}

impl World {
    fn with(self, script: impl Fn(&Prompt) -> Result<String> + 'static) -> Self {
        Self { script: Some(Box::new(script)), ..self }
    }

    fn saying(self, reply: &'static str) -> Self {
        self.with(move |_| Ok(reply.into()))
    }

    fn serve<T>(&self, work: impl AsyncFnOnce(Services<'_>) -> T) -> T {
        self.is_stopped.set(false);
        let client = Client::custom(self, Some(self.window), None);
        let client = self.script.is_some().then_some(&client);
        block_on(work(Services {
            corpus: self,
            clock: &FakeClock::default(),
            reranker: None,
            client,
            observer: self,
        }))
    }

    fn try_ask(&self, question: &str, options: AskOptions) -> Result<Answer> {
        self.serve(async |services| ask(services, question, &options).await)
    }

    fn ask(&self, question: &str) -> Answer {
        self.try_ask(question, AskOptions::default()).unwrap()
    }

    fn purposes(&self) -> Vec<Purpose> {
        self.prompts.borrow().iter().map(|prompt| prompt.purpose).collect()
    }

    fn last_prompt(&self) -> String {
        wording(self.prompts.borrow().last().unwrap())
    }
}

fn wording(prompt: &Prompt) -> String {
    prompt.messages.iter().map(|message| format!("{}\n", message.content)).collect()
}

/// The first source's text and marker, or all findings.
fn echo(prompt: &Prompt) -> Result<String> {
    let text = wording(prompt);
    let inside = |element: &str| element.lines().nth(1).unwrap().to_owned();
    Ok(match text.split("<source id=\"").nth(1) {
        Some(source) => format!("{} [{}]", inside(source), source.split('"').next().unwrap()),
        None => text.split("<finding").skip(1).map(inside).collect::<Vec<_>>().join(" "),
    })
}

fn using(strategy: Strategy) -> AskOptions {
    AskOptions { strategy, ..AskOptions::default() }
}

fn after(turns: &[&str]) -> AskOptions {
    let turn = |(content, role): (&&str, Role)| Turn { role, content: (*content).into() };
    let history =
        turns.iter().zip([Role::User, Role::Assistant].into_iter().cycle()).map(turn).collect();
    AskOptions {
        search: SearchOptions { history, ..SearchOptions::default() },
        ..AskOptions::default()
    }
}

fn long_report() -> String {
    (1..=60)
        .map(|n| {
            format!(
                "The output of the plant in week {n} was {} tonnes of the usual grade.\n",
                n * 7
            )
        })
        .collect()
}

#[async_trait(?Send)]
impl Corpus for World {
    async fn search(
        &self,
        query: &str,
        options: &SearchOptions,
        _: &mut Trace,
    ) -> Result<Retrieval> {
        self.searches.borrow_mut().push((query.into(), options.clone()));
        let wanted = terms(query, Language::ENGLISH);
        let mut hits = Vec::new();
        for document in self.documents(&options.filter).await? {
            hits.extend(self.passages(&document).await?);
        }
        for hit in &mut hits {
            hit.score = terms(&hit.text, Language::ENGLISH)
                .iter()
                .filter(|term| wanted.contains(term))
                .count() as f32;
        }
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        hits.truncate(options.limit);
        let total: f32 = hits.iter().map(|hit| hit.score.exp()).sum();
        hits.iter_mut().for_each(|hit| hit.weight = hit.score.exp() / total);
        let verdict = if hits[0].score > 0.0 { Verdict::Strong } else { Verdict::None };
        Ok(Retrieval {
            hits,
            evidence: Evidence { verdict, ..Evidence::default() },
            ..Retrieval::default()
        })
    }

    async fn documents(&self, filter: &Filter) -> Result<Vec<DocumentInfo>> {
        let describe = |(name, text): &(String, String)| DocumentInfo {
            source: name.clone(),
            hash: text.clone(),
            language: "en".into(),
            text_bytes: text.len() as u32,
            chunks: text.lines().count() as u32,
            ..DocumentInfo::default()
        };
        let passes = |(name, _): &&(String, String)| {
            filter.sources.as_ref().is_none_or(|names| names.contains(name))
        };
        Ok(self.files.iter().filter(passes).map(describe).collect())
    }

    async fn passages(&self, document: &DocumentInfo) -> Result<Vec<Hit>> {
        let hit = |(text, position): (&str, u32)| {
            let (id, start) = (format!("{}#{position}", document.source), position * 10_000);
            let note = self.notes.borrow().get(&id).cloned();
            let (source, end) = (document.source.clone(), start + utf16_len(text));
            Hit { id, source, position, text: text.into(), start, end, note, ..Hit::default() }
        };
        Ok(document.hash.lines().zip(0..).map(hit).collect())
    }

    async fn annotate(&self, _: &DocumentInfo, notes: BTreeMap<String, String>) -> Result<()> {
        self.notes.borrow_mut().extend(notes);
        Ok(())
    }
}

impl Generator for World {
    fn generate(&self, prompt: &Prompt) -> LocalBoxStream<'_, Result<String>> {
        assert!(
            prompt.tokens + prompt.max_answer_tokens <= self.window,
            "{} tokens",
            prompt.tokens
        );
        if prompt.tokens > self.overflows_at {
            return stream::iter([Err(Error::new(OVERFLOW, "Too long."))]).boxed_local();
        }
        self.prompts.borrow_mut().push(prompt.clone());
        let reply = self.script.as_ref().unwrap()(prompt);
        let Some(start) = reply.as_ref().ok().and_then(|text| text.strip_suffix(HANG)) else {
            return stream::iter([reply]).boxed_local();
        };
        self.is_stopped.set(true);
        let silence = stream::poll_fn(|context| {
            context.waker().wake_by_ref();
            Poll::Pending
        });
        stream::iter([Ok(start.to_owned())]).chain(silence).boxed_local()
    }
}

#[async_trait(?Send)]
impl Observer for World {
    fn event(&self, event: Event) {
        self.events.borrow_mut().push(event);
    }

    async fn approve(&self, _: &Prompt) -> Result<bool> {
        Ok(self.approves)
    }

    async fn stopped(&self) {
        future::poll_fn(|_| if self.is_stopped.get() { Poll::Ready(()) } else { Poll::Pending })
            .await;
    }
}
