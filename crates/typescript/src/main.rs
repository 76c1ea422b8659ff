//! Prints js/generated/core.ts: the types that cross the boundary, and all that they refer to.

use citelet::{answer, eval, host, library, llm, retrieve};
use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only types with a declaration of their own have a path.
        if T::output_path().is_some() {
            let declaration =
                format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.0));
            match self.1.insert(T::ident(&self.0), declaration.clone()) {
                Some(other) => assert_eq!(other, declaration, "two types have one name"),
                None => T::visit_dependencies(self),
            }
        }
    }
}

macro_rules! declare {
    ($all:ident: $($root:ty),*) => { $($all.visit::<$root>();)* };
}

fn main() {
    let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    declare!(all: citelet::Place, host::Calibration, eval::Question, eval::Report,
        library::NewDocument, library::AddOutcome, library::Status, library::DocumentText,
        library::Backlog, library::PageRequest, library::DocumentPage, library::Counts,
        library::Curation, library::Location, library::Outline, library::Occurrences,
        library::DocumentChange, library::Note, library::NoteChange, library::Summary,
        library::SimilarDocument, library::Overview, citelet::study::Comparison, answer::BriefKind,
        library::publish::Extras, library::repair::Repair,
        retrieve::SearchOptions, retrieve::SearchResult, retrieve::DocumentInfo,
        answer::AskOptions, answer::Event, answer::TokenBudget, answer::Answer, answer::NotesEstimate, answer::NotesResult,
        citelet::cite::CitedText, llm::Endpoint, llm::Preset, llm::Prompt, llm::ConnectionReport, llm::Fault);
    all.1.values().for_each(|declaration| println!("{declaration}\n"));
}
