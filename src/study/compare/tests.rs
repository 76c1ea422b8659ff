use super::*;
use crate::{Block, BlockKind, retrieval::DocumentInfo};

/// Blank lines part the blocks. One that starts with `# ` is a heading.
fn text(written: &str) -> Text {
    let mut next = 0;
    let block = |own: &str| {
        let block = match own.strip_prefix("# ") {
            Some(heading) => Block::heading(1, heading),
            None if own.contains(" | ") => Block::new(BlockKind::TableHeader, own),
            None => Block::new(BlockKind::Paragraph, own),
        };
        let start = next;
        next += utf16_len(&block.text) + 2;
        (start, block)
    };
    Text::new(DocumentInfo::default(), written.split("\n\n").map(block).collect())
}

/// Each change, with its words in brackets and its numbers in braces.
fn changes(before: &str, after: &str) -> Vec<String> {
    let show = |side: &Option<Version>| {
        let Some(Version { passage, marks, numbers }) = side else { return "-".to_owned() };
        let mut units = Vec::from_iter(passage.text.encode_utf16());
        for mark in marks.iter().rev() {
            let signs = if numbers.contains(mark) { b"{}" } else { b"[]" };
            units.insert(mark.1 as usize, signs[1].into());
            units.insert(mark.0 as usize, signs[0].into());
        }
        String::from_utf16(&units).unwrap()
    };
    let all = compare(&text(before), &text(after)).changes;
    all.iter()
        .map(|one| format!("{:?} {} > {}", one.kind, show(&one.before), show(&one.after)))
        .collect()
}

const ROOF: &str = "The landlord keeps the roof in good repair.";
const PETS: &str = "No animals may be kept on the premises at any time.";
const KEYS: &str = "Lost keys are replaced by a locksmith within a week.";

#[test]
fn words_and_numbers_are_marked_apart() {
    assert_eq!(
        changes(
            &format!("{ROOF} 😀 The tenant shall pay $1,200 within thirty days. {PETS}"),
            &format!("{ROOF} 😀 The tenant may pay $1,350 within sixty days. {PETS}"),
        ),
        ["Changed 😀 The tenant [shall] pay ${1,200} within {thirty} days. > \
          😀 The tenant [may] pay ${1,350} within {sixty} days."]
    );
}

#[test]
fn a_sign_or_a_separator_changes_a_figure() {
    for (before, after) in [
        ("$500", "€500"),
        ("500", "-500"),
        ("1.500", "15.00"),
        ("5", "5%"),
        ("$500", "-$500"),
        ("$500", "($500)"),
        (".5", "5"),
        ("₩5", "₽5"),
        ("500", "(500)"),
    ] {
        let row = |amount| text(&format!("Net income for the year | {amount}"));
        let Comparison { changes, .. } = compare(&row(before), &row(after));
        assert!(changes.len() == 1 && changes[0].has_numbers(), "{after}: {changes:?}");
    }
}

#[test]
fn what_only_looks_like_layout_is_a_change() {
    for (before, after) in [
        ("☒ Pets are allowed", "☐ Pets are allowed"),
        ("Rent | 500 | ", "Rent |  | 500"),
        ("# 30 Day Notice", "# 90 Day Notice"),
        ("How many days of notice are needed? 30.", "How many days of notice are needed? 90."),
        ("15. März 2024", "31. März 2024"),
        ("1.5 Percent", "9.5 Percent"),
    ] {
        assert!(compare(&text(before), &text(after)).total > 0, "{after}");
    }
}

#[test]
fn what_printing_does_to_a_text_is_no_change() {
    assert_eq!(
        changes(
            "# Licence\n\nThe owner's non-exclusive licence[^1] runs for 3-5 years, \"as is\". It ends on notice.",
            "# LICENCE\n\nThe owner’s nonexclusive licence[^2] runs for\n\n3–5 years “as is”.\n\nIt ends\non notice.",
        ),
        [""; 0]
    );
}

#[test]
fn a_new_clause_renumbers_those_after_it() {
    let (before, after) =
        (format!("1. {ROOF}\n\n2. {PETS}"), format!("1. {ROOF}\n\n2. {KEYS}\n\n3. {PETS}"));
    assert_eq!(
        changes(&before, &after),
        [format!("Added - > 2. {KEYS}"), format!("Renumbered [2]. {PETS} > [3]. {PETS}")]
    );
    assert_eq!(compare(&text(&before), &text(&after)).total, 1);
    assert_eq!(
        changes("1.5 GB of storage is included.", "2.5 GB of storage is included."),
        ["Changed {1.5} GB of storage is included. > {2.5} GB of storage is included."]
    );
}

#[test]
fn a_moved_clause_shows_what_changed_on_the_way() {
    let moved = KEYS.replace("week", "month");
    assert_eq!(
        changes(&[KEYS, ROOF, PETS].join("\n\n"), &[ROOF, PETS, &moved].join("\n\n")),
        [format!("Moved {} > {}", KEYS.replace("week", "[week]"), KEYS.replace("week", "[month]"))]
    );
}

#[test]
fn unrelated_sentences_are_not_paired() {
    assert_eq!(
        changes(&format!("# Terms\n\n{ROOF} {PETS}"), &format!("# Terms\n\n{KEYS}")),
        [format!("Removed {ROOF} {PETS} > -"), format!("Added - > {KEYS}")]
    );
    assert!(compare(&text(ROOF), &text(KEYS)).overlap < 0.1);
}

#[test]
fn a_script_without_spaces_is_compared_by_character() {
    assert_eq!(
        changes("家賃は毎月末日に支払う。", "家賃は毎年末日に支払う。"),
        ["Changed 家賃は毎[月]末日に支払う。 > 家賃は毎[年]末日に支払う。"]
    );
}

#[test]
fn no_edit_goes_unseen_and_each_side_is_cited_where_it_stands() {
    let mut random = fastrand::Rng::with_seed(3);
    let word = |random: &mut fastrand::Rng| format!("W{}x", random.u8(..40));
    for _ in 0..300 {
        let mut words = Vec::from_iter((0..120).map(|_| word(&mut random)));
        let gaps = Vec::from_iter(
            (0..200).map(|_| [" ", " ", " ", " ", " ", " ", ". ", ".\n\n"][random.usize(..8)]),
        );
        let write = |words: &[String]| {
            text(
                words
                    .iter()
                    .zip(&gaps)
                    .flat_map(|(word, gap)| [word, *gap])
                    .collect::<String>()
                    .trim(),
            )
        };
        let before = write(&words);
        let at = random.usize(..110);
        words.splice(at..at + random.usize(..10), ["New".to_owned()]);
        let after = write(&words);
        let Comparison { changes, .. } = compare(&before, &after);
        let shows = |side: &Version| {
            let marked = |&(from, to): &(u32, u32)| {
                side.passage.text[from as usize..to as usize].contains("New")
            };
            side.marks.iter().any(marked)
        };
        let is_new = |one: &Change| {
            one.after.iter().any(|side| {
                shows(side) || (one.before.is_none() && side.passage.text.contains("New"))
            })
        };
        assert!(changes.iter().any(is_new), "{}\n{}", before.whole, after.whole);
        for Version { passage, .. } in changes.iter().flat_map(|one| &one.after) {
            assert_eq!(after.whole[passage.start as usize..passage.end as usize], passage.text);
        }
    }
}
