use super::*;
use citelet::{PageLabel, PageRun};

const ANIMALS: [&str; 6] = ["Aardvarks", "Badgers", "Cranes", "Dingoes", "Egrets", "Ferrets"];

fn spread(source: &str, place: impl Fn(u32) -> Place) -> NewDocument {
    let part = |(name, n)| blocks(&format!("{name} are counted every spring."), &place(n));
    file_of(source, ANIMALS.iter().zip(1..).flat_map(part).collect())
}

fn library() -> Fixture {
    let mut census = spread("census.pdf", |page| Place { page: Some(page), ..Place::default() });
    census.document.page_count = Some(6);
    census.document.author = Some("Wildlife Office".into());
    census.document.page_numbers =
        vec![PageRun { page: 3, count: 4, first: PageLabel::plain(11), step: 1 }];
    let sheet = |n| Place {
        sheet: Some(if n == 2 { "Costs".into() } else { format!("Area {n}") }),
        ..Place::default()
    };
    let manual = "# 4.1 Filters\nRinse them weekly, as section 4.2 explains.\n# 4.2 Seals\nGrease the rubber ring.\n\
        # Chapter 6 Storage\nDrain the tank before winter comes.\n# Chapter 7 Disposal\nRecycle the housing.\n\
        Table 3: Torques\n= Bolt | Torque\nLid | 12\n# Appendix C Parts\nOrder gaskets by colour.";
    Fixture::of(vec![
        census,
        spread("talk.pptx", |slide| Place { slide: Some(slide), ..Place::default() }),
        spread("budget.xlsx", sheet),
        file("manual.md", manual),
    ])
}

#[test]
fn a_place_is_found_by_where_it_is_and_not_by_its_words() {
    let fixture = library();
    for (question, source, text) in [
        ("What is on page 2 of census.pdf?", "census.pdf", "Badgers"),
        ("What does page 12 say?", "census.pdf", "Dingoes"),
        ("What is on the last slide?", "talk.pptx", "Ferrets"),
        ("What is in the Costs sheet?", "budget.xlsx", "Badgers"),
        ("What does section 4.2 say?", "manual.md", "Grease"),
        ("What is in Appendix C?", "manual.md", "gaskets"),
        ("What is the torque in Table 3?", "manual.md", "Torque: 12"),
    ] {
        let answer = fixture.quote(question);
        let first = answer.cited.text.split("\n\n").next().unwrap();
        assert!(first.contains(text), "{question}: {first}");
        assert_eq!(answer.cited.citations[0].source.source, source, "{question}");
    }
    assert!(has_notice(&fixture.quote("What does page 12 say?"), "printed-page-number"));
    assert!(has_notice(&fixture.quote("What is on page 90 of census.pdf?"), "place-not-found"));
}

#[test]
fn a_summary_of_a_chapter_reads_that_chapter() {
    let prompt = library().prompt("Summarise chapter 6 of manual.md");
    assert!(
        prompt.contains("Drain the tank")
            && !prompt.contains("Recycle")
            && !prompt.contains("Grease")
    );
}

#[test]
fn a_document_is_described_from_its_details() {
    let fixture = library();
    for (question, text) in [
        ("Who wrote census.pdf?", "Wildlife Office"),
        ("How many pages does census.pdf have?", "has 6 pages"),
        ("How many slides are in the deck?", "has 6 slides"),
        ("How many documents are there?", "4 documents"),
        ("what files do I have?", "census.pdf, manual.md"),
    ] {
        let answer = fixture.quote(question);
        assert!(answer.cited.text.contains(text), "{question}: {}", answer.cited.text);
        assert!(answer.trace.stage("details").is_some());
    }
}

#[test]
fn a_document_that_is_not_there_is_not_described() {
    assert!(!library().quote("When was the handbook written?").found);
}
