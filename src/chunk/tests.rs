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
