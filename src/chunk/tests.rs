use super::*;
use BlockKind::*;

fn paragraph(text: &str) -> Block {
    Block::new(Paragraph, text)
}

fn outline_and_text(blocks: &[Block]) -> Vec<String> {
    chunk(blocks)
        .iter()
        .map(|chunk| format!("{}: {}", chunk.headings.join(" > "), chunk.text))
        .collect()
}

#[test]
fn chunks_follow_headings_and_keep_their_path() {
    let blocks = [
        paragraph("* * *"),
        Block::heading(1, "Lease"),
        Block::heading(2, "Rent"),
        paragraph("Due monthly."),
        paragraph("Paid in advance."),
        Block::heading(2, "Reserved"),
        Block::heading(2, "Notice"),
        paragraph(" "),
        paragraph("Sixty days."),
    ];
    assert_eq!(
        outline_and_text(&blocks),
        [
            "Lease > Rent: Due monthly.\n\nPaid in advance.",
            "Lease: Reserved",
            "Lease > Notice: Sixty days."
        ]
    );
}

#[test]
fn a_chunk_stays_on_its_page_but_finishes_its_sentence() {
    let on_page = |page, text| Block {
        place: Place { page: Some(page), ..Place::default() },
        ..paragraph(text)
    };
    let chunks = chunk(&[
        on_page(1, "The term is"),
        on_page(2, "five years. It renews."),
        on_page(3, "Signed."),
    ]);
    let found: Vec<_> =
        chunks.iter().map(|chunk| (chunk.place.page.unwrap(), chunk.text.as_str())).collect();
    assert_eq!(
        found,
        [(1, "The term is\n\nfive years."), (2, "five years. It renews."), (3, "Signed.")]
    );
}

#[test]
fn a_table_repeats_its_header_and_tells_its_rows() {
    let row = |number, kind, text: String| Block {
        place: Place { rows: Some((number, number)), ..Place::default() },
        ..Block::new(kind, text)
    };
    let mut blocks = vec![row(1, TableHeader, "Part | Price".into())];
    blocks.extend((2..=300).map(|number| row(number, TableRow, format!("bolt {number} | 4"))));
    let chunks = chunk(&blocks);
    assert!(chunks.len() > 3);
    for chunk in &chunks[1..] {
        let (first, last) = chunk.place.rows.unwrap();
        assert!(chunk.text.starts_with(&format!("Part | Price\nbolt {first} |")), "{}", chunk.text);
        assert!(chunk.text.ends_with(&format!("bolt {last} | 4")));
        assert_eq!(chunk.lead, 13);
    }
}

fn table(header: &str, rows: usize) -> Vec<Block> {
    let rows =
        (0..rows).map(|number| Block::new(TableRow, format!("Division {number} | 1,204 | 998")));
    [Block::new(TableHeader, header)].into_iter().chain(rows).collect()
}

/// The text of each chunk that has rows of a table.
fn with_rows(parts: &[Vec<Block>]) -> Vec<String> {
    let texts = chunk(&parts.concat()).into_iter().map(|chunk| chunk.text);
    texts.filter(|text| text.contains("Division")).collect()
}

#[test]
fn every_chunk_of_a_table_has_its_caption_and_units() {
    let prose =
        "The year was one of growth in nearly all of the markets that we serve. ".repeat(11);
    let marked = Block { level: Block::CAPTION, ..paragraph("Sales, by where they were made.") };
    let long_lead_in = format!(
        "The table lists {}and tax (in thousands of euros):",
        "sales, returns, ".repeat(12)
    );
    for (above, below, wanted) in [
        (
            vec![paragraph("Table 4. Sales by division."), paragraph("(in millions)")],
            vec![],
            "Table 4. Sales by division.\n",
        ),
        (
            vec![paragraph("Sales by division"), paragraph("(Dollars in millions)")],
            vec![],
            "(Dollars in millions)\n",
        ),
        (vec![marked], vec![], "Sales, by where they were made.\n"),
        (
            vec![paragraph("We sold more. Sales were as follows:")],
            vec![],
            "Sales were as follows:\n",
        ),
        (vec![paragraph(&long_lead_in)], vec![], "(in thousands of euros):\n"),
        (
            vec![],
            vec![paragraph("Tabelle 2: Umsatz in Mio. Euro")],
            "Tabelle 2: Umsatz in Mio. Euro\n",
        ),
        (
            vec![],
            vec![paragraph("All amounts are in thousands.")],
            "All amounts are in thousands.\n",
        ),
    ] {
        let chunks =
            with_rows(&[vec![paragraph(&prose)], above, table(" | 2024 | 2023", 90), below]);
        assert!(chunks.len() > 3);
        for text in chunks {
            assert!(
                text.contains(wanted) && text.contains(" | 2024 | 2023\n"),
                "{wanted} in {text}"
            );
        }
    }
}

#[test]
fn what_only_stands_near_a_table_is_not_repeated() {
    let figure = Block { level: Block::CAPTION, ..paragraph("Figure 2. The harbour at dawn.") };
    let sentences =
        ["Table 3 shows that we grew.", "We invested in 40 million trees.", "Thousands came."];
    for near in sentences.map(paragraph).into_iter().chain([figure]) {
        let chunks = with_rows(&[vec![near.clone()], table("Unit | 2024 | 2023", 90), vec![near]]);
        assert!(chunks[1].starts_with("Unit | 2024 | 2023\nDivision"), "{}", chunks[1]);
    }
}

#[test]
fn a_caption_between_two_tables_goes_to_the_side_where_the_others_stand() {
    let caption = |number| vec![paragraph(&format!("Table {number}: Sales"))];
    let (one, two) = (table("One | 2024 | 2023", 60), table("Two | 2024 | 2023", 60));
    for parts in
        [[caption(1), one.clone(), caption(2), two.clone()], [one, caption(1), two, caption(2)]]
    {
        for text in with_rows(&parts).iter().filter(|text| text.starts_with("Table")) {
            let (caption, rest) = text.split_once('\n').unwrap();
            let header = if caption == "Table 1: Sales" { "One" } else { "Two" };
            assert!(rest.trim_start().starts_with(header), "{text}");
        }
    }
}

#[test]
fn a_table_keeps_its_caption_over_a_page_break() {
    let on_page =
        |page, blocks: Vec<Block>| {
            Vec::from_iter(blocks.into_iter().map(|block| Block {
                place: Place { page: Some(page), ..Place::default() },
                ..block
            }))
        };
    let header = "Unit | 2024 | 2023";
    let start = on_page(1, [vec![paragraph("(in millions)")], table(header, 3)].concat());
    for rest in [table(header, 3), table(header, 3).split_off(1)] {
        let chunks = with_rows(&[start.clone(), on_page(2, rest)]);
        assert!(
            chunks[1].starts_with("(in millions)\nUnit | 2024 | 2023\nDivision 0"),
            "{}",
            chunks[1]
        );
    }
}

#[test]
fn a_small_table_is_not_cut() {
    for sentences in 1..16 {
        let prose =
            paragraph(&"The year was one of growth in nearly all markets. ".repeat(sentences));
        assert_eq!(with_rows(&[vec![prose], table("Unit | 2024 | 2023", 10)]).len(), 1);
    }
}

#[test]
fn addresses_take_little_of_a_chunk() {
    let link = "See the form <https://intranet.example.org/forms/2024/expenses/ec-41.pdf>. ";
    assert_eq!(chunk(&[paragraph(&link.repeat(14))]).len(), 1);
}

#[test]
fn an_edit_near_the_start_leaves_later_chunks_alone() {
    let mut blocks: Vec<_> = (0..400)
        .map(|n| {
            paragraph(&format!("Clause {n} binds both parties for the whole term of the lease."))
        })
        .collect();
    let before = outline_and_text(&blocks);
    blocks.insert(1, paragraph("A clause that was added later, which moves all the others along."));
    let changed = outline_and_text(&blocks).iter().filter(|text| !before.contains(text)).count();
    assert!(before.len() > 25 && changed <= 4, "{changed} of {} changed", before.len());
}

fn random_blocks(random: &mut fastrand::Rng) -> Vec<Block> {
    let words = [
        "alpha",
        "Beta.",
        "新幹線。",
        "新",
        "e\u{301}té",
        "👩‍👧",
        "1,5",
        "x\ny",
        "Dr.",
        "ที่",
        "a | b",
        "!",
    ];
    let kinds =
        [Paragraph, Paragraph, Heading, ListItem, Code, TableHeader, TableRow, TableRow, Note];
    let mut page = 1;
    let mut block = |number: usize| {
        let length = [0, 1, 3, 30, 150, 900][random.usize(..6)];
        let gap = if random.u8(..5) == 0 { "" } else { " " };
        let mut text =
            (0..length).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(gap);
        text += &format!(" n{number}");
        page += u32::from(random.u8(..6) == 0);
        let place = Place { page: Some(page), slide: Some(page / 3), ..Place::default() };
        Block {
            level: random.u8(1..4),
            place,
            ..Block::new(kinds[random.usize(..kinds.len())], text)
        }
    };
    (0..25).map(&mut block).collect()
}

#[test]
fn chunking_loses_no_text_and_keeps_its_bounds() {
    for seed in 0..150 {
        let blocks = random_blocks(&mut fastrand::Rng::with_seed(seed));
        let chunks = chunk(&blocks);
        let mut layout = Layout::new(&blocks);
        let units: Vec<u16> = layout.text.encode_utf16().collect();
        let mut covered = vec![false; units.len()];
        for chunk in &chunks {
            let range = chunk.start as usize..chunk.end as usize;
            let body: Vec<u16> = chunk.text.encode_utf16().skip(chunk.lead as usize).collect();
            assert_eq!(body, units[range.clone()], "seed {seed}");
            assert!(
                text::word_pieces(&String::from_utf16(&body).unwrap()) <= 2 * TARGET,
                "seed {seed}"
            );
            covered[range].fill(true);
        }
        for (index, block) in blocks.iter().enumerate() {
            if chunks
                .iter()
                .any(|chunk| chunk.headings.iter().any(|heading| heading == block.text.trim()))
            {
                continue;
            }
            let mut at = layout.utf16_offset(layout.range(index).start) as usize;
            for c in block.text.chars() {
                assert!(
                    covered[at] || !c.is_alphanumeric(),
                    "seed {seed} lost {c} of block {index}"
                );
                at += c.len_utf16();
            }
        }
    }
}

/// Turns of a talk that moves through three subjects, with no mark between them.
fn talk() -> Vec<String> {
    let subjects = [
        ["budget", "invoice", "supplier", "payment", "audit"],
        ["garden", "tomato", "compost", "seedling", "greenhouse"],
        ["server", "backup", "outage", "firewall", "database"],
    ];
    let turn = |words: &[&str; 5], at: usize| {
        let [a, b, c] = [0, 1, 3].map(|step| words[(at + step) % 5]);
        format!("Speaker {}: The {a} and the {b} depend on that {c}, I would say.", at % 2)
    };
    let turns = subjects.iter().zip([7, 16, 8]);
    turns.flat_map(|(words, count)| (0..count).map(move |at| turn(words, at))).collect()
}

#[test]
fn topics_cut_where_the_subject_changes_within_a_paragraph_or_between() {
    let mixes = |chunk: &Chunk| {
        ["budget", "garden", "server"].iter().filter(|word| chunk.text.contains(**word)).count() > 1
    };
    let by_turn = Vec::from_iter(talk().iter().map(|turn| paragraph(turn)));
    for blocks in [by_turn, vec![paragraph(&talk().join(" "))]] {
        assert!(chunk(&blocks).iter().any(mixes));
        let chunks = chunk_by(&blocks, Chunking::Topics, Language::ENGLISH);
        assert!(!chunks.iter().any(mixes), "{chunks:#?}");
        let whole = Layout::new(&blocks).text;
        let mut covered = 0;
        for Chunk { text, start, end, .. } in &chunks {
            assert_eq!(*text, whole[*start as usize..*end as usize]);
            assert!(whole[covered..*start as usize].trim().is_empty() && size(text) <= LIMIT);
            covered = *end as usize;
        }
        assert_eq!(covered, whole.len());
    }
}

#[test]
fn topics_leave_short_sections_and_tables_as_they_are() {
    let blocks = [
        Block::heading(1, "Prices"),
        paragraph("They hold for a year."),
        Block::new(TableHeader, "Item | Price"),
        Block::new(TableRow, "Tea | 3"),
        Block::heading(1, "Notice"),
        paragraph("Sixty days."),
    ];
    assert_eq!(chunk_by(&blocks, Chunking::Topics, Language::ENGLISH), chunk(&blocks));
}
