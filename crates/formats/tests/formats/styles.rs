//! What a page's tags and style sheets say about its words.

use crate::support::*;

fn read(body: &str) -> Vec<String> {
    outline_of("a.html", format!("<!doctype html>{body}"))
}

#[test]
fn raised_and_lowered_text_stays_apart_from_its_base() {
    let page = r#"<style>.c3{vertical-align:super} sup{vertical-align:baseline} p .low{vertical-align:sub}</style>
        <p>10<sup>6</sup> H<sub>2</sub>O on the 3<sup>rd</sup>, 2<sup>2<sup>3</sup></sup>
        <p>5<span class=c3>4</span> and CO<span class=low>2</span>
        <p>250<span style="font-size:6pt;position:relative;top:-3.5pt">(1)</span> and 7<span style="position:relative;top:1px">0</span>
        <pre>2<sup>31</sup>-1</pre>"#;
    assert_eq!(
        read(page),
        ["10⁶ H₂O on the 3rd, 2^(2^3)", "5⁴ and CO₂", "250⁽¹⁾ and 70", "code: 2³¹-1"]
    );
}

#[test]
fn struck_text_is_marked_however_it_is_struck() {
    let page = r#"<style><!-- /* Word */ span.msoDel {text-decoration:line-through} --></style>
        <p><del>18</del><ins>14</ins> <strike>a</strike> <span class=msoDel>30</span>45 <span class="line-through">9</span>
        <div style="TEXT-DECORATION: underline line-through"><p>Gone <b>too</b>.</p></div>"#;
    assert_eq!(read(page), ["~~18~~ 14 ~~a~~ ~~30~~ 45 ~~9~~", "~~Gone too.~~"]);
}

#[test]
fn symbol_fonts_show_their_signs() {
    let page = r#"<style>.greek{font:12pt "Symbol",serif}</style>
        <p>50 <font face=Symbol>m</font>g, <span style='font-family:Symbol'>³</span> 120, 4 <i class=greek>W</i>
        <p><span style="font-family:Wingdings">þ</span> Yes <span style="font-family:'Segoe UI Symbol'">m</span>"#;
    assert_eq!(read(page), ["50 μg, ≥ 120, 4 Ω", "☑ Yes m"]);
}

#[test]
fn the_cascade_decides() {
    let page = r#"<style>#a{text-decoration:none} .old{text-decoration:line-through} .sure{text-decoration:line-through!important}
        @media print{.web{display:none}} @media screen and (min-width:600px){.phone{display:none}} a:hover{display:none}
        div>.sm\:x[lang=en]{display:none}</style>
        <p id=a class=old>One<p class=sure style="text-decoration:none">Two<p class=web><a>Three</a><p class=phone>Four
        <div><p class="sm:x" lang=en>Five<p class="sm:x">Six</div>"#;
    assert_eq!(read(page), ["One", "~~Two~~", "Three", "Six"]);
}

#[test]
fn what_the_layout_parts_does_not_run_together() {
    let page = r#"<style>.stat span{display:block} .row{display:flex} .cap{float:left}</style>
        <p class=stat><span>Bays: 12</span><span>40 lorries</span>
        <p class=row><span>Weight</span><span>12</span><span>400</span>
        <p><span class=cap>T</span>he total is <span>1</span><span>2</span></p>
        <div>It was <div style="display:inline">5</div>%.</div>"#;
    assert_eq!(
        read(page),
        ["Bays: 12\n40 lorries", "Weight 12; 400", "The total is 12", "It was 5%."]
    );
    let elsewhere =
        "<link rel=stylesheet href=a.css><p><span class=a>12</span><span class=b>40</span>";
    assert_eq!(read(elsewhere), ["12; 40"]);
}

#[test]
fn unseen_text_is_marked_and_light_text_on_dark_is_not() {
    let page = r##"<style>.hero{background:url(a.jpg)} .light{color:#FFF}</style>
        <p>8,400 <span class=light>or 5,100</span> euros
        <p style="font-size:0">Tiny <span style="font-size:12px">but not this</span>
        <p style="position:absolute;left:-9999px">Far away
        <div class=hero><p class=light>On a photo</div>
        <table bgcolor="#003366"><tr><td><font color=white>On blue</font></table>
        <p>12<font color="#ffffff">)</font> and 5<span style="visibility:hidden">0</span>"##;
    assert_eq!(
        read(page),
        [
            "8,400 [hidden] or 5,100 [shown] euros",
            "[hidden] Tiny [shown] but not this",
            "[hidden] Far away",
            "On a photo",
            "On blue",
            "12 and 5"
        ]
    );
    assert_eq!(read("<link rel=stylesheet href=dark.css><p style=color:white>Light"), ["Light"]);
}

#[test]
fn a_style_sheet_never_loses_a_long_text() {
    let (long, rest) = ("Some words. ".repeat(20), "More words. ".repeat(40));
    let page = format!(
        "<style>.x{{display:none}} body{{display:none}}</style><p class=x>Oops<p class=x>{long}<p>{rest}"
    );
    assert_eq!(read(&page), [format!("[hidden] {}", long.trim()), rest.trim().into()]);
}

#[test]
fn lists_have_the_numerals_that_they_show() {
    let page = r#"<style>.cjk{list-style:cjk-ideographic inside} .bare{list-style:none}</style>
        <ol type=a start=26><li>z<li>aa<ol type=I><li value=4>in<ul><li>dot</ul><li>on</ol><li>ab</ol>
        <ol reversed><li>two<li>one</ol><ol class=cjk start=2><li>请假</ol><ol class=bare><li>(a) typed</ol>"#;
    assert_eq!(
        read(page),
        [
            "- z. z",
            "- aa. aa",
            "-- IV. in",
            "--- dot",
            "-- V. on",
            "- ab. ab",
            "- 2. two",
            "- 1. one",
            "- 二、请假",
            "- (a) typed"
        ]
    );
}

#[test]
fn counters_number_clauses_and_headings() {
    let page = r#"<style>body{counter-reset:part} h2:before{counter-increment:part;content:"Part "counter(part,upper-roman)": "}
        ol{list-style:none;counter-reset:item} li{counter-increment:item} li::before{content:counters(item, ".") " "}
        q:before{content:"\201C"}</style>
        <h2>Rent</h2><ol><li>Due<ol><li>Monthly<li>Ahead</ol><li>Late</ol><h2><q>Repairs</q></h2>"#;
    assert_eq!(
        read(page),
        [
            "## Part I: Rent",
            "- 1 Due",
            "-- 1.1 Monthly",
            "-- 1.2 Ahead",
            "- 2 Late",
            "## Part II: Repairs"
        ]
    );
}

#[test]
fn a_book_has_its_style_sheets_and_pictures() {
    let chapter = r#"<html xmlns:epub="e"><head><link rel="stylesheet" href="../css/a.css"/></head><body>
        <p>10<span class="up">3</span> of <span class="gone">4</span> in 1990<a epub:type="noteref" href="n.xhtml">2</a></p>
        <img src="../cover.png"/><img src="../map.png" width="600" height="400" alt="Map of Kent"/></body></html>"#;
    let package = r#"<package><manifest><item id="c" href="text/c.xhtml"/><item id="i" href="cover.png" properties="cover-image"/></manifest>
        <spine><itemref idref="c"/></spine></package>"#;
    let bytes = zip(&parts(&[
        ("META-INF/container.xml", r#"<container><rootfile full-path="p.opf"/></container>"#),
        ("p.opf", package),
        ("text/c.xhtml", chapter),
        ("css/a.css", "@import url(b.css); .up{vertical-align:super}"),
        ("css/b.css", ".gone{text-decoration:line-through}"),
        ("cover.png", &"c".repeat(50_000)),
        ("map.png", "m"),
    ]));
    let book = document("a.epub", &bytes);
    assert_eq!(outline(&book), ["10³ of ~~4~~ in 1990²", "Map of Kent"]);
    assert_eq!(warnings(&book), ["unread-pictures"]);
    let Ok(citelet_formats::Content::Mail(held)) =
        citelet_formats::read_with_pictures("a.epub", &bytes)
    else {
        panic!("no picture is handed over")
    };
    assert_eq!(Vec::from_iter(held.unread.iter().map(|picture| &picture.bytes[..])), [b"m"]);
}

#[test]
fn rules_that_would_take_too_long_to_match_lose_no_text() {
    let rules = "div ".repeat(10) + "p{color:red}" + &"i p{color:red}".repeat(20_000);
    let page = format!("<style>b {rules}</style>{}{}", "<div>".repeat(100), "<p>word".repeat(5000));
    assert_eq!(read(&page), ["word"; 5000]);
}
