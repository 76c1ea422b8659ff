use crate::{samples::MAIL, support::*};
use citelet_formats::{Content, read};

#[test]
fn a_mail_is_read_with_its_attachments() {
    let Ok(Content::Mail(mail)) = read("a.eml", MAIL.as_bytes()) else { panic!("not a mail") };
    assert_eq!(
        outline(&mail.document),
        [
            "# Kündigung",
            "From: Büro <office@example.com>\nTo: sales@example.com\nDate: 2024-03-01 09:30:00+01:00",
            "Grüße, see the files.",
            "## parts.csv",
            "header: part | days",
            "row: bolt | 5",
        ]
    );
    assert_eq!(mail.document.blocks[5].place.chapter.as_deref(), Some("parts.csv"));
    assert_eq!(mail.document.date.as_deref(), Some("2024-03-01"));
    assert_eq!((&*mail.unread[0].name, &*mail.unread[0].bytes), ("terms.pdf", &b"%PDF-1.4\n"[..]));
    assert_eq!(warnings(&mail.document), ["unsupported-format"]);
    assert!(mail.document.warnings[0].message.contains("tool.bin"));
}

#[test]
fn a_body_with_no_stated_encoding_is_decoded_by_its_content() {
    let mail = b"From: a@example.com\nSubject: Hi\n\nViele Gr\xfc\xdfe aus M\xfcnchen";
    assert_eq!(outline_of("a.eml", mail)[2], "Viele Grüße aus München");
}

#[test]
fn a_mailbox_gives_every_message() {
    let message = |subject| {
        format!(
            "From a@example.com Fri Mar  1 09:30:00 2024\nFrom: a@example.com\nSubject: {subject}\n\nBody\n\n"
        )
    };
    let mut headings = outline_of("inbox.mbox", message("One") + &message("Two"));
    headings.retain(|line| line.starts_with('#'));
    assert_eq!(headings, ["# One", "# Two"]);
}

#[test]
fn forwarded_mails_are_read_as_deep_as_the_limit() {
    let forwarded = |times| {
        (0..times).fold("From: a@example.com\nSubject: First\n\nThe core.".to_owned(), |inner, level| {
            format!("From: a@example.com\nSubject: Fwd\nContent-Type: multipart/mixed; boundary=b{level}\n\n--b{level}\nContent-Type: message/rfc822\n\n{inner}\n--b{level}--\n")
        })
    };
    assert_eq!(document("a.eml", forwarded(3)).blocks.pop().unwrap().text, "The core.");
    assert_eq!(warnings(&document("a.eml", forwarded(6))), ["too-deep"]);
}

#[test]
fn a_memo_is_not_a_mail() {
    assert_eq!(
        document("memo.txt", "From: Sales\nTo: All\nSubject: Lunch\n\nAt noon.").format,
        "text"
    );
}

#[test]
fn a_saved_web_page_is_read_as_a_page() {
    let saved = "From: <Saved by Blink>\nSubject: Terms\nMIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n\
        --b\nContent-Type: text/html\n\n<nav>Menu</nav><p>Sixty days.\n--b\nContent-Type: text/css\n\np {}\n--b--\n";
    let page = document("terms.mhtml", saved);
    assert_eq!((&*page.format, outline(&page)), ("mhtml", vec!["Sixty days.".to_owned()]));
}

#[test]
fn flowed_text_is_rejoined_as_it_was_typed() {
    let body = |parameters, text| {
        let mail = format!("Subject: Hi\nContent-Type: text/plain; {parameters}\n\n{text}");
        outline_of("a.eml", mail)[1..].join("\n")
    };
    let cut = "Pay 12 \n00 euros by  \nMay.";
    assert_eq!(body("format=flowed; DelSp=Yes", cut), "Pay 1200 euros by May.");
    assert_eq!(body("format=flowed", cut), "Pay 12 00 euros by May.");
    assert_eq!(
        body("format=flowed; delsp=yes", "> Is it 4 \n> 0? \nYes.\n-- \nSales"),
        "> Is it 40?\nYes.\n--\nSales"
    );
}

fn related(headers: &str, images: &str) -> String {
    format!(
        "From: a@example.com\n{headers}\nSubject: Scan\nContent-Type: multipart/related; boundary=b\n\n\
        --b\nContent-Type: text/html\n\n<p>Before.</p>{images}<p>After.</p>\n\
        --b\nContent-Type: image/png\nContent-ID: <scan>\nContent-Transfer-Encoding: base64\n\niVBORw0KGgo=\n--b--\n"
    )
}

#[test]
fn a_mail_with_pictures_is_no_saved_page_for_lacking_to() {
    for field in ["Cc", "Bcc"] {
        let mail = document("a.eml", related(&format!("{field}: b@example.com"), ""));
        assert_eq!(mail.format, "eml");
        assert_eq!(mail.blocks[1].text, format!("From: a@example.com\n{field}: b@example.com"));
    }
}

#[test]
fn pictures_in_a_mail_count_as_those_in_a_document() {
    let mail = |size| {
        related("To: b@example.com", &format!("<img src=cid:scan width={size} height={size}>"))
    };
    assert_eq!(warnings(&document("a.eml", mail(600))), ["unread-pictures"]);
    assert_eq!(document("a.eml", mail(60)).warnings, []);
    let mailbox = format!("From a@example.com Fri Mar  1 09:30:00 2024\n{}\n", mail(600)).repeat(3);
    assert_eq!(warnings(&document("a.mbox", mailbox)), ["unread-pictures"]);

    let outcome = citelet_formats::read_with_pictures("a.eml", mail(600).as_bytes());
    let Ok(Content::Mail(mut whole)) = outcome else { panic!("not a mail") };
    let picture = whole.unread.pop().unwrap();
    whole.attach(&picture.name, Ok(document("a.txt", "Scanned.")));
    assert_eq!(outline(&whole.finish().unwrap())[2..], ["Before.", "Scanned.", "After."]);
}
