//! Measures the citation check on MTRAG-UN's reference answers (IBM/mt-rag-benchmark):
//!
//!     cargo run --release --example measure_checks < reference.jsonl
//!
//! The answers have no markers, so each sentence is made to cite all of a task's passages.

use citelet::{
    cite::{CheckKind, check},
    context::Source,
    text::{Language, sentences, terms},
};
use serde_json::Value;
use std::{collections::HashSet, error::Error};

struct Task {
    collection: String,
    answer: String,
    sources: Vec<Source>,
    terms: HashSet<String>,
}

impl Task {
    fn read(task: &Value) -> Option<Self> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let source = |(passage, id): (&Value, u32)| Source {
            id,
            chunks: vec![text(&passage["document_id"])],
            title: text(&passage["title"]),
            text: text(&passage["text"]),
            ..Source::default()
        };
        let sources: Vec<_> = task["contexts"].as_array()?.iter().zip(1..).map(source).collect();
        let terms =
            sources.iter().flat_map(|source| terms(&source.text, Language::ENGLISH)).collect();
        let (collection, answer) = (text(&task["Collection"]), text(&task["targets"][0]["text"]));
        (task["answerability"][0] == "ANSWERABLE").then_some(Self {
            collection,
            answer,
            sources,
            terms,
        })
    }

    /// Of the same collection, with no passage in common.
    fn is_stranger_to(&self, other: &Self) -> bool {
        let is_shared =
            |own: &Source| other.sources.iter().any(|source| source.chunks == own.chunks);
        self.collection == other.collection && !self.sources.iter().any(is_shared)
    }

    /// In thousandths.
    fn likeness(&self, other: &Self) -> usize {
        1000 * self.terms.intersection(&other.terms).count()
            / self.terms.union(&other.terms).count()
    }
}

fn report<'a>(name: &str, pairs: impl Iterator<Item = (&'a Task, &'a Task)>) {
    let kinds = [CheckKind::Unsupported, CheckKind::Number, CheckKind::Quotation];
    let (mut claims, mut answers) = (Vec::new(), Vec::new());
    for (task, cited) in pairs {
        let markers: String =
            cited.sources.iter().map(|source| format!("[{}]", source.id)).collect();
        let first = claims.len();
        for sentence in sentences(&task.answer) {
            let checks =
                check(&format!("{} {markers}", &task.answer[sentence]), &cited.sources).checks;
            claims.push(kinds.map(|kind| checks.iter().any(|check| check.kind == kind)));
        }
        answers.push(claims[first..].iter().any(|flags| flags.contains(&true)));
    }
    let percent = |count: usize, of: usize| format!("{:.1}%", 100.0 * count as f64 / of as f64);
    let share = |test: &dyn Fn(&&[bool; 3]) -> bool| {
        percent(claims.iter().filter(test).count(), claims.len())
    };
    println!(
        "{name}: {} of {} sentences flagged (unsupported {}, number {}, quotation {}); {} of {} answers",
        share(&|flags| flags.contains(&true)),
        claims.len(),
        share(&|flags| flags[0]),
        share(&|flags| flags[1]),
        share(&|flags| flags[2]),
        percent(answers.iter().filter(|&&flagged| flagged).count(), answers.len()),
        answers.len(),
    );
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut tasks = Vec::new();
    for line in std::io::stdin().lines() {
        tasks.extend(Task::read(&serde_json::from_str(&line?)?));
    }
    for (half, name) in
        ["Even tasks, for setting thresholds", "Odd tasks, held out"].iter().enumerate()
    {
        println!("{name}");
        let own = || tasks.iter().enumerate().skip(half).step_by(2);
        let strangers = |index: usize| {
            let (task, following) =
                (&tasks[index], tasks.iter().cycle().skip(index).take(tasks.len()));
            following.filter(move |other| other.is_stranger_to(task))
        };
        let nearest =
            |index: usize| strangers(index).max_by_key(|other| other.likeness(&tasks[index]));
        report("  right passages", own().map(|(_, task)| (task, task)));
        report(
            "  another task's",
            own().filter_map(|(index, task)| Some((task, strangers(index).next()?))),
        );
        report(
            "  the most similar task's",
            own().filter_map(|(index, task)| Some((task, nearest(index)?))),
        );
    }
    Ok(())
}
