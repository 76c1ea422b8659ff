//! Answers "What changed between these two?" by comparing them, with no model.

use super::{
    Compared, DocumentName, Strategy, compose::Composition, place::without_file_names,
    plan::file_name, run::Run,
};
use crate::{
    Result,
    question::changes::{self, Asked},
    retrieval::DocumentInfo,
    sort::Order,
    study::{Change, ChangeKind, Comparison, Text, Version, compare, expect_comparable},
    text::skip_utf16,
};
use serde_json::json;

/// With less in common, they are no versions of one text, and a search serves better.
const LEAST_OVERLAP: f32 = 0.3;
const CHANGES_QUOTED: usize = 8;
/// How much is quoted of what was added, removed or only moved.
const UNMARKED_BYTES: usize = 320;

fn has_name(document: &DocumentInfo, word: &str) -> bool {
    let path = document.source.to_lowercase();
    let is_part = |part: &str| path.split(|c: char| !c.is_alphanumeric()).any(|own| own == part);
    word.split(|c: char| !c.is_alphanumeric()).all(is_part)
}

impl Run<'_> {
    /// False if the question asks for something else.
    pub async fn answer_with_changes(&self, named: &[&DocumentInfo]) -> Result<bool> {
        let started = self.caller.now();
        let Some(both) = self.versions_meant(named) else { return Ok(false) };
        let mut texts = Vec::new();
        for document in both {
            if expect_comparable(&document.source, document.text_bytes).is_err() {
                return Ok(false);
            }
            let blocks = self.caller.services.corpus.blocks(document, 0..u32::MAX).await?;
            texts.push(Text::new(document.clone(), blocks));
        }
        let comparison = compare(&texts[0], &texts[1]);
        if comparison.overlap < LEAST_OVERLAP || texts.iter().any(|text| text.whole.is_empty()) {
            return Ok(false);
        }
        self.adopt(Strategy::Quotations, "The two documents are compared.");
        let summary =
            format!("{} was compared with {}, word by word.", both[1].source, both[0].source);
        let detail = json!({ "changes": comparison.total, "overlap": comparison.overlap });
        self.decide("compare", &summary, detail, started);
        let [before, after] = both
            .map(|one| DocumentName { library: one.library.clone(), source: one.source.clone() });
        self.answer.borrow_mut().compared = Some(Compared { before, after });
        self.present_as_fact(report(&comparison, both), Vec::new());
        Ok(true)
    }

    /// The earlier first.
    fn versions_meant<'a>(&'a self, named: &[&'a DocumentInfo]) -> Option<[&'a DocumentInfo; 2]> {
        let Asked { names, is_reversed } =
            changes::asked(&without_file_names(&self.in_english, named))?;
        let (mut meant, lower) = (named.to_vec(), self.question.to_lowercase());
        meant.order_by_key(|one| {
            let find = |name: &str| lower.find(&name.to_lowercase());
            find(&one.source).or_else(|| find(file_name(one)))
        });
        for name in &names {
            let called =
                Vec::from_iter(self.scope.iter().filter(|one| has_name(one, name)).take(2));
            meant.extend(called.first().filter(|only| called.len() == 1 && !meant.contains(only)));
        }
        if is_reversed {
            meant.reverse();
        }
        if meant.is_empty() && self.scope.len() == 2 {
            meant.extend(self.scope);
            meant.order_by(|a, b| a.date.cmp(&b.date));
        }
        let has_subject = names.iter().any(|name| !meant.iter().any(|one| has_name(one, name)));
        meant.try_into().ok().filter(|_| !has_subject)
    }
}

fn report(comparison: &Comparison, both: [&DocumentInfo; 2]) -> Composition {
    let has_one_name = file_name(both[0]) == file_name(both[1]);
    let names = both.map(|one| if has_one_name { &*one.source } else { file_name(one) });
    let (mut composition, [before, after]) = (Composition::default(), names);
    let mut changes = Vec::from_iter(
        comparison.changes.iter().filter(|one| one.kind != ChangeKind::Renumbered).enumerate(),
    );
    let in_numbers = changes.iter().filter(|(_, one)| one.has_numbers()).count();
    composition.paragraph(&match comparison.total {
        0 if comparison.changes.is_empty() => {
            format!("{before} and {after} have the same wording.")
        }
        0 => format!(
            "{before} and {after} have the same wording, but number their parts differently."
        ),
        1 => format!("{after} differs from {before} in one place."),
        total if in_numbers == 0 => format!("{after} differs from {before} in {total} places."),
        total => format!(
            "{after} differs from {before} in {total} places, {in_numbers} of them in a number."
        ),
    });
    if comparison.total > CHANGES_QUOTED {
        composition.write(&format!(" Here are {CHANGES_QUOTED} of them."));
    }
    changes.order_by_key(|(_, one)| (!one.has_numbers(), one.kind == ChangeKind::Moved));
    changes.truncate(CHANGES_QUOTED);
    changes.order_by_key(|(at, _)| *at);
    for (_, Change { kind, before, after }) in changes {
        let passage = after.iter().chain(before).next().map(|side| &side.passage);
        let under = passage.and_then(|it| it.headings.last()).map(|it| format!(", under “{it}”"));
        composition.paragraph(&format!("{kind:?}{}:", under.unwrap_or_default()));
        for (side, name) in [before, after].into_iter().zip(names) {
            side.iter().for_each(|side| quote(side, name, &mut composition));
        }
    }
    composition
}

fn quote(Version { passage, marks, .. }: &Version, name: &str, composition: &mut Composition) {
    // A blank line would part the quotation from its marker.
    let text = passage.text.replace("\n\n", " \n");
    let byte = |offset: u32| text.len() - skip_utf16(&text, offset).len();
    composition.write(&format!("\n{name}: “"));
    let marks = Vec::from_iter(marks.iter().map(|&(from, to)| byte(from)..byte(to)));
    let kept = marks
        .first()
        .zip(marks.last())
        .map_or(0..UNMARKED_BYTES, |(first, last)| first.start..last.end);
    composition.write_around(&text, &marks, kept);
    composition.write("”");
    composition.cite(passage, Some(0..text.len()));
}
