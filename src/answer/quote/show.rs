//! A unit as it stands in the answer.

use super::{units::Unit, wanted::Wanted};
use crate::{
    answer::compose::Composition,
    context::{clip, cuts::ends_sentence},
};

const MAX_TOKENS: usize = 400;
/// In a review table, a quotation is cut to about this much from its first mark on.
const REVIEW_BYTES: usize = 240;
const MAX_CELLS: usize = 16;
/// A shorter quotation, such as "9 to 5", needs its heading.
const SELF_EXPLAINING_BYTES: usize = 60;

pub fn quote(
    unit: &Unit,
    wanted: Option<&Wanted>,
    is_in_review: bool,
    composition: &mut Composition,
) {
    match unit.cells() {
        Some(cells) => row(&cells, wanted, composition),
        None => prose(unit, wanted, is_in_review, composition),
    }
    composition.cite(unit.source, Some(unit.range.clone()));
}

fn prose(unit: &Unit, wanted: Option<&Wanted>, is_in_review: bool, composition: &mut Composition) {
    let (text, body) = (unit.text(), unit.source.body());
    let is_bare = text.len() < SELF_EXPLAINING_BYTES && !ends_sentence(text);
    if let Some(heading) =
        unit.source.headings.last().filter(|heading| is_bare && !text.contains(*heading))
    {
        composition.write(&format!("{}: ", heading.trim_end_matches(':')));
    }
    // What a page break has cut is not passed off as a whole sentence.
    let before =
        if unit.source.start > 0 && unit.range.start == 0 && text.starts_with(char::is_lowercase) {
            "… "
        } else {
            ""
        };
    let is_cut = unit.range.end == body.len()
        && text.len() > SELF_EXPLAINING_BYTES
        && !text.contains('\n')
        && text.ends_with(|c: char| c.is_lowercase() || c == ',');
    let lead_in =
        unit.lead.map(|lead| format!("{} … ", clip(lead, MAX_TOKENS / 4))).unwrap_or_default();
    // A blank line would part the quotation from its marker.
    let shown = clip(&text.replace("\n\n", "\n"), MAX_TOKENS);
    composition.write(&format!("“{before}{lead_in}"));
    let marks = wanted.map_or(Vec::new(), |wanted| wanted.marks_in(&shown));
    let first = marks.first().map_or(0, |mark| mark.start);
    composition.write_around(
        &shown,
        &marks,
        if is_in_review { first..first + REVIEW_BYTES } else { 0..shown.len() },
    );
    composition.write(if is_cut && unit.source.place.page.is_some() { " …”" } else { "”" });
}

/// Marks the cells whose columns the question names, unless it has their values already.
fn row(cells: &[(&str, String)], wanted: Option<&Wanted>, composition: &mut Composition) {
    let is_asked = |(name, cell): &(&str, String)| {
        wanted.is_some_and(|wanted| wanted.has_word_of(name) && !wanted.has_word_of(cell))
    };
    let is_any_asked = cells.iter().any(is_asked);
    let shown = cells.iter().enumerate().filter(|(at, cell)| *at < MAX_CELLS || is_asked(cell));
    for (at, pair @ (name, cell)) in shown {
        let follows_label = at == 1 && cells[0].0.is_empty();
        composition.write(match at {
            0 => "",
            _ if follows_label && name.is_empty() => ": ",
            _ if follows_label => " — ",
            _ => "; ",
        });
        composition.write(&if name.is_empty() { String::new() } else { format!("{name}: ") });
        let cell = clip(cell, MAX_TOKENS / 2);
        let marks = match wanted {
            _ if is_any_asked => Vec::from_iter(is_asked(pair).then_some(0..cell.len())),
            Some(wanted) => wanted.answers_in(&cell),
            None => Vec::new(),
        };
        composition.write_marked(&cell, &marks);
    }
}
