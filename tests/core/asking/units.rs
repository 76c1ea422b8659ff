use super::*;

fn padded(text: &str) -> Fixture {
    Fixture::of(vec![file("terms.md", &format!("{}{text}\n{}", padding(10), padding(10)))])
}

#[test]
fn a_list_comes_with_its_lead_in() {
    let items: String = (1..=24)
        .map(|n| format!("- a spare widget of the kind numbered {n} with its box\n"))
        .collect();
    let prompt = padded(&format!("# Kit\nEvery expedition must pack:\n{items}- a theodolite"))
        .prompt("What must an expedition pack?");
    assert!(prompt.contains("theodolite"));
}

#[test]
fn rows_come_with_their_caption() {
    let rows: String = (1..=150).map(|n| format!("Sample s{n}x | {}\n", n * 3)).collect();
    let prompt = padded(&format!("# Assay\nYields, in millions of spores\n= Name | Yield\n{rows}"))
        .prompt("s140x");
    assert!(prompt.contains("s140x | 420") && prompt.contains("in millions of spores"));
}

#[test]
fn a_clause_comes_with_what_it_refers_to() {
    let text = format!(
        "# 1 Terms\n“Quiet Hours” means ten at night to six.\n{}# 7 Fines\nThirty pounds for each breach.\n{}\
         # 9 Music\nTrumpets are banned in Quiet Hours, on pain of clause 7.",
        padding(4),
        padding(4)
    );
    let prompt = padded(&text).prompt("Are trumpets banned?");
    assert!(prompt.contains("ten at night") && prompt.contains("Thirty pounds"));
}

#[test]
fn a_scope_that_fits_is_sent_whole_and_in_order() {
    let fixture = Fixture::of(vec![file(
        "recipe.md",
        "# One\nBoil water.\n# Two\nAdd oats.\n# Three\nStir in honey.",
    )]);
    let prompt = fixture.prompt("When does the honey go in?");
    let places = ["Boil", "oats", "Stir"].map(|word| prompt.find(word).unwrap());
    assert!(places.is_sorted());
}

#[test]
fn copies_do_not_fill_the_rerankers_shortlist() {
    let mut all: Vec<_> = (0..15)
        .map(|n| (format!("copy{n}"), "Ask about the rent of the rent office for rent.".to_owned()))
        .collect();
    all.push((
        "answer".into(),
        "As agreed in the spring, the rent is due on the first of the month. logit=12".into(),
    ));
    let fixture = Fixture::with(&[]);
    fixture.add(&all);
    let options = citelet::retrieve::SearchOptions { rerank: true, ..Default::default() };
    assert_eq!(fixture.search("rent", &options).hits[0].source, "answer");
}
