//! Questions of every kind, asked of a real library.

mod conversation;
mod operators;
mod places;
mod quotations;
mod routing;
mod sending;
mod tables;
mod units;

use crate::support::{Fixture, wait};
use async_trait::async_trait;
use citelet::{
    Block, BlockKind, Document, Place, Result,
    answer::{Answer, AskOptions, Event, Observer, ask},
    library::NewDocument,
    llm::{Client, Generator, Prompt},
    retrieve::{Role, Turn},
};
use futures::{StreamExt, future, stream, stream::LocalBoxStream};
use std::{cell::RefCell, collections::VecDeque};

/// A model that gives these replies in turn, and then cites the first source.
#[derive(Default)]
struct Model {
    replies: RefCell<VecDeque<&'static str>>,
    prompts: RefCell<Vec<String>>,
}

impl Model {
    fn saying(replies: &[&'static str]) -> Self {
        Self { replies: RefCell::new(replies.iter().copied().collect()), ..Self::default() }
    }

    fn last_prompt(&self) -> String {
        self.prompts.borrow().last().unwrap().clone()
    }
}

impl Generator for Model {
    fn generate(&self, prompt: &Prompt) -> LocalBoxStream<'_, Result<String>> {
        self.prompts
            .borrow_mut()
            .push(prompt.messages.iter().map(|one| format!("{}\n", one.content)).collect());
        stream::iter([Ok(self.replies.borrow_mut().pop_front().unwrap_or("See [1].").into())])
            .boxed_local()
    }
}

struct Patient;

#[async_trait(?Send)]
impl Observer for Patient {
    fn event(&self, _: Event) {}

    async fn approve(&self, _: &Prompt) -> Result<bool> {
        Ok(true)
    }

    async fn stopped(&self) {
        future::pending().await
    }
}

impl Fixture {
    fn of(documents: Vec<NewDocument>) -> Self {
        let fixture = Self::with(&[]);
        wait(fixture.library.add(documents)).unwrap();
        fixture
    }

    fn ask_with(&self, model: Option<&Model>, question: &str, options: AskOptions) -> Answer {
        let (searcher, client) =
            (self.searcher(), model.map(|model| Client::custom(model, Some(8192), None)));
        let options = AskOptions { rerank: false, ..options };
        wait(ask(searcher.services(client.as_ref(), &Patient), question, &options)).unwrap()
    }

    fn quote(&self, question: &str) -> Answer {
        self.ask_with(None, question, AskOptions::default())
    }

    /// The prompt, at a budget that holds a few passages.
    fn prompt(&self, question: &str) -> String {
        let model = Model::default();
        self.ask_with(Some(&model), question, AskOptions { budget: 1200, ..AskOptions::default() });
        model.last_prompt()
    }
}

fn after(turns: &[&str]) -> AskOptions {
    let turn = |(content, role): (&&str, Role)| Turn { role, content: (*content).into() };
    let mut options = AskOptions::default();
    options.search.history =
        turns.iter().zip([Role::User, Role::Assistant].into_iter().cycle()).map(turn).collect();
    options
}

/// A block to a line: `# ` opens a heading, `- ` an item, `= ` a header, and bars make a row.
fn blocks(text: &str, place: &Place) -> Vec<Block> {
    let block = |line: &str| {
        let block = match line.split_once(' ').unwrap_or_default() {
            ("#", text) => Block::heading(1, text),
            ("-", text) => Block::new(BlockKind::ListItem, text),
            ("=", text) => Block::new(BlockKind::TableHeader, text),
            _ if line.contains(" | ") => Block::new(BlockKind::TableRow, line),
            _ => Block::new(BlockKind::Paragraph, line),
        };
        Block { place: place.clone(), ..block }
    };
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(block).collect()
}

fn file_of(source: &str, blocks: Vec<Block>) -> NewDocument {
    let format = source.rsplit('.').next().unwrap().into();
    NewDocument {
        source: source.into(),
        hash: source.into(),
        document: Document { format, blocks, ..Document::default() },
        ..NewDocument::default()
    }
}

fn file(source: &str, text: &str) -> NewDocument {
    file_of(source, blocks(text, &Place::default()))
}

/// Sections that each fill a chunk, and say nothing that is asked for.
fn padding(count: usize) -> String {
    let section = |n: usize| {
        format!(
            "# Weather log {n}\n{}\n",
            format!("Clouds drifted over ridge {n} until dusk. ").repeat(14)
        )
    };
    (0..count).map(section).collect()
}

fn has_notice(answer: &Answer, code: &str) -> bool {
    answer.notices.iter().any(|notice| notice.code == code)
}
