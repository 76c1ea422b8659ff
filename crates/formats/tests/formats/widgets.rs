//! The parts of pages that are clicked, ticked or filled in.

use crate::support::*;
use citelet_formats::site::Page;

fn read(body: &str) -> Vec<String> {
    outline_of("a.html", format!("<!doctype html>{body}"))
}

#[test]
fn closed_answers_are_read_and_hidden_messages_are_not() {
    let page = r##"<style>.body,.oops{display:none} .item.open .body{display:block} .fold{max-height:0;overflow:hidden}</style>
        <h2><button aria-controls=a>Returns</button></h2><div id=a hidden>Sixty days.</div>
        <div class=item><p>Abroad</p><p class=body>To Norway.</div>
        <button class=accordion>Repairs</button><div class=fold>In a week.</div>
        <p><a href="#" onclick="show('more')">Sizes</a><hr><p id=more style="display: none">Up to 48.
        <details><summary>Gifts</summary>Wrapped.</details>
        <div role=alert hidden>It went wrong.</div><p class=oops>Try again.
        <form><button>Send</button><p hidden>Thank you.</form><p hidden>A draft."##;
    assert_eq!(
        read(page),
        [
            "## Returns",
            "Sixty days.",
            "Abroad",
            "To Norway.",
            "Repairs",
            "In a week.",
            "Sizes",
            "Up to 48.",
            "Gifts",
            "Wrapped."
        ]
    );
}

#[test]
fn each_tab_is_read_above_its_panel() {
    let page = r#"<div role=tablist><button role=tab aria-controls=m>Monthly</button><button role=tab id=t>Yearly</button></div>
        <div role=tabpanel id=m>9 euros</div><div role=tabpanel aria-labelledby=t style="display:none">90 euros</div>"#;
    assert_eq!(read(page), ["Monthly", "9 euros", "Yearly", "90 euros"]);
}

#[test]
fn icons_are_the_answers_of_a_table() {
    let pairs = [
        (r#"<img src=a.png alt=Yes>"#, r#"<img src=b.png title=No>"#, "Yes | No"),
        (r#"<img src="/i/green-tick.svg" alt="">"#, "<img src=red_cross.png>", "✓ | ✗"),
        (r#"<i class="fa-solid fa-circle-check"></i>"#, r#"<i class="bi bi-x-lg"></i>"#, "✓ | ✗"),
        (
            "<span class=material-icons>done</span>",
            "<span class=material-icons>close</span>",
            "✓ | ✗",
        ),
        (
            r#"<svg aria-label=Included></svg>"#,
            "<svg><title>Not included</title></svg>",
            "Included | Not included",
        ),
        (r##"<svg><use xlink:href="#icon-check"/></svg>"##, "<svg><circle/></svg>", "✓ | [icon]"),
        (
            r#"<svg><path d="M5 13l4 4L19 7"/></svg>"#,
            r#"<svg><path d="M6 18L18 6M6 6l12 12"/></svg>"#,
            "✓ | ✗",
        ),
        (
            "<svg class=check></svg><span class=sr-only>Yes</span>",
            "<b aria-hidden=true>–</b><b class=sr-only>No</b>",
            "Yes | No",
        ),
        ("<span class=on></span>", "<input type=checkbox>", "✔ | ☐"),
    ];
    for (yes, no, expected) in pairs {
        let page = format!(
            r#"<style>.on:after{{content:"\2714"}}</style><table><tr><th>Plan<th>A<th>B<tr><td>Backup<td>{yes}<td>{no}</table>"#
        );
        assert_eq!(read(&page)[1], format!("row: Backup | {expected}"));
    }
    let list = r#"<ul><li><i class="fas fa-times fa-2x"></i>Support <a href=/x><i class="fa fa-close"></i></a><li><i class="fa fa-home"></i>Home"#;
    assert_eq!(read(list), ["- ✗ Support", "- Home"]);
}

#[test]
fn a_form_shows_what_is_filled_in() {
    let page = r#"<form><p><label><input type=checkbox checked>Hotel</label><label><input type=radio>Car</label>
        <p>Cabin <select><option>Economy<option selected>Business</select> Meal <select><option value="">Choose</select>
        <p>Name<input value=Okonkwo placeholder=Surname><input type=password value=secret><input type=hidden value=token>
        <p><textarea>Late arrival</textarea><p><button role=switch aria-checked=true></button> Lounge</form>"#;
    assert_eq!(
        read(page),
        ["☑ Hotel ☐ Car", "Cabin Business Meal", "Name Okonkwo", "Late arrival", "☑ Lounge"]
    );
}

#[test]
fn a_page_about_cookies_loses_only_its_banner() {
    let banner = "<div class=cookieBar><p>Carry on to agree.</div><div id=cookie-consent>We use cookies.<button>OK</button></div>";
    let text = "Some words that make this a page of a usual length. ".repeat(3);
    for (title, class) in
        [("Cookie notice", "cookie-notice"), ("Privacy", "gdpr-part"), ("Surgery", "consent-text")]
    {
        let page = format!(
            "{banner}<h1>{title}</h1><p>{text}</p><div class={class}>Kept for a year.</div>"
        );
        assert_eq!(read(&page), [&format!("# {title}"), text.trim(), "Kept for a year."]);
    }
}

#[test]
fn descriptions_of_pictures_are_read_once_and_stay_out_of_headings() {
    let page = r#"<h1>Prices <img alt="Sale now on"></h1><p><img alt=T>he pier <img alt="IMG_2041.jpg"> <img alt=🚀>
        <figure><img alt="Old pier"><figcaption>Old pier</figcaption></figure>"#;
    assert_eq!(read(page), ["# Prices", "Sale now on", "The pier 🚀", "Old pier"]);
}

#[test]
fn a_link_keeps_its_address_unless_that_is_noise() {
    let page = r##"<link rel=canonical href="https://example.org/hr/leave.html">
        <p>Ask <a href="mailto:hr@example.org">HR</a> for <a href="../forms/l7.pdf">the leave request</a>, as <a href=/rules>the rules</a> <a href=#a>say</a>.
        <p><a href="https://www.google.com/url?q=https://example.com/a?b%3D1%26utm_source%3Dx&sa=D">Our insurer</a>, at <a href="https://example.net/">example.net</a>"##;
    assert_eq!(
        read(page),
        [
            "Ask HR <mailto:hr@example.org> for the leave request <https://example.org/forms/l7.pdf>, as the rules say.",
            "Our insurer <https://example.com/a?b=1>, at example.net"
        ]
    );
    let site = Page::read("a.html", page.as_bytes()).unwrap();
    assert_eq!(outline(&site.document)[1], "Our insurer, at example.net");
}

#[test]
fn a_page_of_many_links_keeps_only_those_that_point() {
    let topics = (0..40)
        .map(|n| format!("<p>Some words on <a href=https://example.com/{n}>open source</a>."));
    let blocks = read(
        &(String::from_iter(topics) + "<p>Sign up <a href=https://example.com/join>here</a>."),
    );
    assert_eq!(blocks[..40], ["Some words on open source."; 40]);
    assert_eq!(blocks[40], "Sign up here <https://example.com/join>.");
}
