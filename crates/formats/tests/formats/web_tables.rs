use crate::support::*;
use citelet_document::Block;

fn read(body: &str) -> Vec<String> {
    outline_of("a.html", format!("<!doctype html>{body}"))
}

#[test]
fn merged_cells_reach_their_rows_and_a_header_is_joined() {
    let table =
        "<table><thead><tr><th rowspan=9>Site<th colspan=2>Staff<tr><th>Role<th>Count</thead>
        <tfoot><tr><td colspan=2>Total<td>12</tfoot>
        <tbody><tr><td rowspan=0>Lisbon<td>Drivers<td>4<tr><td>Clerks<td>8</tbody></table>";
    assert_eq!(
        read(table),
        [
            "header: Site | Staff Role | Staff Count",
            "row: Lisbon | Drivers | 4",
            "row: Lisbon | Clerks | 8",
            "row: Total |  | 12"
        ]
    );
}

#[test]
fn words_that_recur_in_their_columns_are_values_under_a_merged_name() {
    let table = "<table><tr><td>Plan<td colspan=2>Support
        <tr><td>Free<td>No<td>Yes<tr><td>Team<td>Yes<td>Yes<tr><td>Trial<td>No<td>No</table>";
    assert_eq!(read(table)[..2], ["header: Plan | Support | Support", "row: Free | No | Yes"]);
}

#[test]
fn a_statement_keeps_its_signs_with_its_numbers() {
    let table = "<table><tr><td><td><td><td><td><td><td><td>
        <tr><td><td colspan=7>Years ended
        <tr><td><td colspan=3>June 30,<td><td colspan=3>July 1,
        <tr><td>(in millions)<td colspan=3>2023<td><td colspan=3>2022
        <tr><td colspan=8>Revenue:
        <tr><td>Products<td>$<td>1,200<td><td><td>$<td>(45<td>)
        <tr><td>Services<td colspan=2>310<td><td><td colspan=2>—<td>
        <tr><td>Margin<td colspan=2>12.5<td>%<td><td colspan=2>(3.1<td>)%</table>";
    assert_eq!(
        read(table),
        [
            "header: (in millions) | Years ended June 30, 2023 | Years ended July 1, 2022",
            "row: Revenue:",
            "row: Products | $1,200 | $(45)",
            "row: Services | 310 | —",
            "row: Margin | 12.5% | (3.1)%",
        ]
    );
}

#[test]
fn an_indented_label_and_a_missing_figure_make_no_column() {
    let table =
        "<table><tr><td colspan=2><td colspan=3>12/31/2023<tr><td colspan=2><td colspan=3>£m
        <tr><td colspan=2>Assets<td>£<td>80<td><tr><td><td>Cash<td>£<td>n/a<td>
        <tr><td><td>Loans<td>£<td>(9<td>)<sup>2</sup></table>";
    assert_eq!(
        read(table),
        ["header:  | 12/31/2023 £m", "row: Assets | £80", "row: Cash | £n/a", "row: Loans | £(9)²"]
    );
}

#[test]
fn a_title_or_a_label_with_a_colon_is_no_header() {
    let table = "<table><tr><th colspan=2>Steel<tr><td>Grade:<td>SNB<tr><td>Use:<td>Bolts</table>";
    assert_eq!(read(table), ["Steel", "row: Grade: | SNB", "row: Use: | Bolts"]);
}

#[test]
fn a_caption_comes_before_its_table() {
    let rows = "<tr><th>Part<th>Price<tr><td>Bolt<td>4";
    for page in [
        format!("<!doctype html><table><caption>In euros</caption>{rows}</table>"),
        format!(
            "<!doctype html><figure><table>{rows}</table><figcaption>In euros</figcaption></figure>"
        ),
    ] {
        let page = document("a.html", page);
        assert_eq!(page.blocks.len(), 3);
        assert_eq!((&*page.blocks[0].text, page.blocks[0].level), ("In euros", Block::CAPTION));
    }
}

#[test]
fn the_rows_of_a_table_in_a_cell_stay_apart() {
    let inner = "<table><tr><td>Outage<td>2 hours<tr><td>Slow<td>8 hours</table>";
    let blocks = read(&format!("<table><tr><td>Plan<td>Response<tr><td>Gold<td>{inner}</table>"));
    assert_eq!(blocks[1], "row: Gold | Outage: 2 hours; Slow: 8 hours");
}

#[test]
fn a_filtered_row_is_kept_and_marked() {
    let table = "<table><tr><th>Room<th>Rate<tr style=display:none><td>Old<td>395<tr><td>New<td hidden>7<td>450
        <tr hidden class=error><td colspan=2>Nothing found</table>";
    assert_eq!(read(table), ["header: Room | Rate", "row: Old | 395 | [hidden]", "row: New | 450"]);
}

#[test]
fn roles_and_styles_make_tables_too() {
    let by_role = "<div role=table><div role=row><b role=columnheader>Part</b><b role=columnheader>Price</b></div>
        <div role=row><i role=cell>M12</i><i role=cell>40</i></div></div>";
    let by_style =
        "<style>.t{display:table} .t p{display:table-row} .t i{display:table-cell}</style>
        <div class=t><p><i>Part</i><i>Price</i><p><i>M12</i><i>40</i></div>";
    for page in [by_role, by_style] {
        assert_eq!(read(page), ["header: Part | Price", "row: M12 | 40"]);
    }
    let with_loose_text = by_style.replace("</div>", "</p>Note</div>");
    assert_eq!(read(&with_loose_text), ["Part", "Price", "M12", "40", "Note"]);
}
