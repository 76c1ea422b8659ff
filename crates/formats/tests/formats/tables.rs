use crate::{samples::CSV, support::*};

const TABLE: [&str; 4] = [
    "header: name | city | amount",
    "row: Müller | Zürich, CH | 12.50",
    "row: García | Málaga | 80",
    "row: Martin |  | 7",
];

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let with =
        |separator: &str| CSV.replace(", ", "\0").replace(',', separator).replace('\0', ", ");
    let variants = [
        CSV.to_owned(),
        with(";"),
        with("\t"),
        with("|"),
        with(";").replace('"', ""),
        with(";").replace('\n', ";;\r\n"),
        format!("sep=;\n{}", with(";")),
        format!("\u{feff}{}\n,,\n\n", CSV.replace('\n', "\r")),
        CSV.replace('\n', "\n\n"),
        format!("```csv\n{CSV}```\n"),
        CSV.replace("80", "=\"80\""),
    ];
    for variant in variants {
        assert_eq!(outline_of("a.csv", &variant), TABLE, "{variant:?}");
    }
}

#[test]
fn decimal_commas_are_not_separators() {
    assert_eq!(outline_of("a.csv", "tea;1,50\nrye;2,25\n"), ["row: tea | 1,50", "row: rye | 2,25"]);
}

#[test]
fn a_title_above_the_header_is_not_the_header() {
    let table = document("a.csv", format!("Customers,,\nExported in March\n\n{CSV}"));
    assert_eq!(outline(&table), [&["## Customers", "Exported in March"][..], &TABLE].concat());
    let rows: Vec<_> = table.blocks.iter().map(|block| block.place.rows.unwrap().0).collect();
    assert_eq!(rows, [1, 2, 4, 5, 6, 7]);
}

#[test]
fn a_second_table_gets_its_own_header() {
    let lines = outline_of("a.csv", format!("{CSV}\nStock\npart,count\nbolt,5\n"));
    assert_eq!(lines[4..], ["## Stock", "header: part | count", "row: bolt | 5"]);
}

#[test]
fn a_cell_of_several_lines_is_one_row() {
    let table = document("a.csv", "part,note\nbolt,\"long\nand \"\"thin\"\"\"\nnut,5\" wide\n");
    assert_eq!(outline(&table)[1..], ["row: bolt | long and \"thin\"", "row: nut | 5\" wide"]);
    assert_eq!((table.blocks[2].place.rows, table.warnings.len()), (Some((3, 3)), 0));
}

#[test]
fn an_unclosed_quote_does_not_swallow_the_rows_after_it() {
    let table = document("a.csv", "part,days\n\"bolt,5\nnut,6\npin,7\n");
    assert_eq!(outline(&table)[2..], ["row: nut | 6", "row: pin | 7"]);
    assert!(table.warnings[0].message.contains("row 2"));
}

#[test]
fn prose_with_commas_is_not_a_table() {
    let prose = "First, we mix it, slowly.\nThen, we bake it, gently.\nLast, we eat it, gladly.\n";
    assert_eq!(document("notes.txt", prose).format, "text");
}
