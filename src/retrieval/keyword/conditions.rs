//! Narrows a scope to what a query's operators allow. Every later stage sees only that scope.

use super::{
    Matches, Query,
    group::{Filed, terms_of},
    in_titles,
    phrases::{self, in_all},
    query::QUOTES,
    syntax::{Field, Item, Part, Syntax},
};
use crate::{
    Result,
    index::{PostingList, Record, StoredDocument},
    retrieval::{Scope, Scored, filter::has_format},
    text::{
        Languages, fold,
        spelling::{FLAG, after, has},
    },
};

/// What `type:` may name even if the library has none of it. Those in one line are of one kind,
/// which the first names. Any other type is text, as in `type:string`.
const TYPES: &str = "\
word docx doc odt rtf
excel xlsx xls xlsb ods
powerpoint pptx ppt odp
email eml msg mbox
image png jpg jpeg
web html htm
- pdf epub csv tsv json xml md markdown txt text";
/// So many passages of an outdated index are read to tell a flag from an exclusion.
const PASSAGES_READ: usize = 8;

/// Where results are `whole_documents`, a word anywhere in a document meets a condition.
pub async fn apply(
    scope: &mut Scope,
    syntax: &mut Syntax<'_>,
    whole_documents: bool,
    as_you_type: bool,
) -> Result<()> {
    if !syntax.has_conditions() {
        return Ok(());
    }
    for at in 0..syntax.items.len() {
        if only_looks_like_one(scope, &syntax.items, at).await? {
            syntax.items[at].make_text();
        }
    }
    // A document has one type, so `type:pdf type:docx` can only mean either.
    let (mut types, mut alternatives) = (Vec::new(), Vec::new());
    for (at, item) in syntax.items.iter().enumerate().filter(|(_, item)| item.is_condition()) {
        let is_unfinished = as_you_type && at + 1 == syntax.items.len() && !item.is_negated;
        let mut met = chunks_with(scope, item, is_unfinished).await?;
        if whole_documents || item.field != Field::Text {
            spread_over_documents(scope, &mut met);
        }
        let has_more = syntax.items.get(at + 1).is_some_and(|next| next.part == Part::Or);
        let is_type =
            item.field == Field::Type && !item.is_negated && !has_more && alternatives.is_empty();
        let any = if is_type { &mut types } else { &mut alternatives };
        any.resize(met.len(), false);
        any.iter_mut().zip(met).for_each(|(any, own)| *any |= own != item.is_negated);
        if !is_type && !has_more {
            scope.keep(&|at| alternatives[at as usize]);
            alternatives.clear();
        }
    }
    scope.keep(&|at| types.get(at as usize) != Some(&false));
    Ok(())
}

/// The first passages of the documents that are left, for a query with no words to rank by.
pub fn openings(scope: &Scope, count: usize) -> Vec<Scored> {
    let mut openings: Vec<Scored> = Vec::new();
    for at in (0..scope.chunks).filter(|&at| scope.admits(at)) {
        if openings.last().is_none_or(|last| scope.document_of(last.at) != scope.document_of(at)) {
            openings.push(Scored { at, score: 1.0 });
        }
    }
    scope.best(openings, count)
}

/// What only the library can tell: `find -name` is a command if a passage has it so.
async fn only_looks_like_one(scope: &Scope, items: &[Item<'_>], at: usize) -> Result<bool> {
    let item = &items[at];
    if item.field == Field::Type {
        let wanted = fold(item.value.trim_start_matches('.'));
        let is_known = TYPES.split([' ', '\n']).any(|known| known == wanted);
        return Ok(!is_known && !chunks_with(scope, item, false).await?.contains(&true));
    }
    let command = items.iter().find(|other| other.part == Part::Text);
    let (true, Some(command)) = (item.is_excluded_word(), command) else { return Ok(false) };
    let Some(word) = Query::parse(item.value, false).words.into_iter().next() else {
        return Ok(false);
    };
    let filed = Filed::load(scope, terms_of(scope, &word.folded), Languages::default()).await?;
    let is_outdated = scope.is_outdated();
    let mut uses = filed.spelt(&|spelling| is_outdated || has(spelling, FLAG)).to_vec();
    if !uses.is_empty() {
        let has_command = chunks_with(scope, command, false).await?;
        uses.retain(|one| has_command[one.chunk as usize] && scope.admits(one.chunk));
    }
    if !is_outdated {
        return Ok(!uses.is_empty());
    }
    let flag = [" -", item.value].concat();
    for one in uses.iter().take(PASSAGES_READ) {
        let (part, chunk) = scope.locate(one.chunk);
        if after(&part.segment.chunk(chunk).await?.text, &flag).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// For each chunk, whether it has what the item names. A document's own is marked on its first.
async fn chunks_with(scope: &Scope, item: &Item<'_>, is_unfinished: bool) -> Result<Vec<bool>> {
    let mut met = vec![false; scope.chunks as usize];
    if matches!(item.field, Field::File | Field::Type) {
        let wanted = fold(item.value.trim_matches(|c| has(QUOTES, c)));
        let fits = if item.field == Field::File { is_named } else { is_of_type };
        for part in &scope.parts {
            let mut visit = |number, record: &Record| {
                let first = part.first_chunk + part.segment.chunks_of(number).start;
                met[first as usize] = fits(&record.info, &wanted);
            };
            part.segment.each_record(&mut visit).await?;
        }
        return Ok(met);
    }
    let query = Query::parse(item.value, is_unfinished);
    let mut wanted = Vec::new();
    if let (Field::Text, [phrase, ..]) = (item.field, &query.phrases[..]) {
        wanted.push(phrases::find(scope, phrase).await?);
    } else {
        // A guess may widen what is found, but must exclude nothing.
        let matches = Matches::find(scope, &query, !item.is_negated).await?;
        let whole = matches.words.iter().find(|one| one.word.typed == item.value);
        for one in matches.words.iter().filter(|one| match whole {
            Some(whole) => std::ptr::eq(*one, whole),
            None => one.word.weight >= 1.0,
        }) {
            let mut any = PostingList::default();
            let closest = if item.is_negated && !one.word.is_prefix { 2 } else { 3 };
            for group in &one.groups()[..closest] {
                match item.field {
                    Field::Title => any.add(&in_titles(scope, group).await?.postings, u32::max),
                    _ => any.add(&group.postings, u32::max),
                }
            }
            wanted.push(any);
        }
    }
    in_all(&wanted).iter().for_each(|posting| met[posting.chunk as usize] = true);
    Ok(met)
}

fn spread_over_documents(scope: &Scope, met: &mut [bool]) {
    let mut at = 0;
    while at < scope.chunks {
        let end = scope.chunks_of_document(at).end;
        let own = &mut met[at as usize..end as usize];
        own.fill(own.contains(&true));
        at = end;
    }
}

/// Whether the path has `wanted` in it, where a star stands for anything.
fn is_named(info: &StoredDocument, wanted: &str) -> bool {
    let path = fold(&info.source);
    wanted.split('*').try_fold(&*path, after).is_some()
}

fn is_of_type(info: &StoredDocument, wanted: &str) -> bool {
    let mut kinds = TYPES.split('\n').map(|line| line.split(' '));
    has_format(info, wanted)
        || kinds.any(|mut kind| kind.next() == Some(wanted) && kind.any(|it| has_format(info, it)))
}
