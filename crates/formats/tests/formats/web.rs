use crate::{samples::HTML, support::*};
use citelet_formats::html::{self, Scope};

#[test]
fn a_page_loses_its_boilerplate_and_keeps_its_anchors() {
    let page = document("terms.html", HTML);
    assert_eq!(
        outline(&page),
        [
            "# Terms",
            "Give sixty days,\nin writing.",
            "## Cookies",
            "- 3. Third",
            "-- Inner",
            "## Parts",
            "header: Part | Size",
            "row: Bolt | M4",
            "row: Bolt | M5|M6",
            "code: if x:\n    y()",
        ]
    );
    let anchors = [1, 3, 7].map(|at| page.blocks[at].place.anchor.as_deref());
    assert_eq!(anchors, [None, Some("cookies"), Some("parts")]);
    assert_eq!((&*page.title, page.language.as_deref()), ("Terms – Shop", Some("en-GB")));
}

#[test]
fn the_scope_decides_what_is_read() {
    let source = "<p>Banner</p><main><header><h1>Title</h1></header><p>Text</p><p data-citelet-ignore>Edit</p></main>";
    let read = |scope| outline(&html::read("a.html", source, scope).unwrap());
    assert_eq!(read(Scope::Main), ["# Title", "Text"]);
    assert_eq!(read(Scope::Everything), ["Banner", "# Title", "Text", "Edit"]);
}

#[test]
fn a_name_never_drops_the_bulk_of_a_page() {
    let text = "Words of the article. ".repeat(40);
    for wrapper in ["div class='has-sidebar menu-open'", "header", "nav", "form"] {
        assert_eq!(
            outline_of("a.html", format!("<html><{wrapper}><p>{text}")),
            [text.trim()],
            "{wrapper}"
        );
    }
}

#[test]
fn a_question_on_a_button_is_content() {
    let source =
        "<html><button>Close</button><button>How do I return an item I bought?</button><p>By post.";
    assert_eq!(outline_of("a.html", source), ["How do I return an item I bought?", "By post."]);
}

#[test]
fn a_heading_keeps_its_link_and_loses_its_controls() {
    let source = r##"<html><div class="header"><h2 id="a"><a class="header" href="#a">Types</a></h2></div><p>Text
    <h2>Swap <button>Copy</button></h2><h2><button>Why?</button></h2>"##;
    assert_eq!(outline_of("a.html", source), ["## Types", "Text", "## Swap", "## Why?"]);
}

#[test]
fn a_table_that_lays_out_a_page_is_read_as_text() {
    let source = "<table><tr><td><h2>News</h2><p>One.</p></td><td><p>Two.</p></td></tr></table>";
    assert_eq!(outline_of("a.html", source), ["## News", "One.", "Two."]);
}

#[test]
fn tags_that_are_never_closed_lose_no_text() {
    let source = format!("<html>{}end", "<span>word ".repeat(2000));
    assert_eq!(outline_of("a.html", source), ["word ".repeat(2000) + "end"]);
}

#[test]
fn a_stated_encoding_counts_unless_the_bytes_refute_it() {
    assert_eq!(outline_of("a.html", b"<meta charset=koi8-r><p>\xc4\xc1"), ["да"]);
    assert_eq!(outline_of("a.html", "<meta charset=iso-8859-1><p>Zürich"), ["Zürich"]);
    assert_eq!(
        outline_of("a.html", b"<meta charset=utf-8><p>Gr\xfc\xdfe aus Z\xfcrich"),
        ["Grüße aus Zürich"]
    );
}
