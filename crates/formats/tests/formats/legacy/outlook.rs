use super::*;
use citelet_formats::{Content, read, read_with_pictures};

/// At half past eight, in tenths of microseconds since 1601.
pub const FIRST_OF_MARCH: u64 = (1_709_281_800 + 11_644_473_600) * 10_000_000;
const SUBJECT: u16 = 0x37;
const PLAIN: u16 = 0x1000;

enum Value<'a> {
    Text(&'a str),
    Narrow(&'a [u8]),
    Bytes(&'a [u8]),
    Number(u64),
}
use Value::*;

fn storage(header: usize, properties: &[(u16, Value)]) -> Parts {
    let (mut streams, mut fixed) = (Vec::new(), vec![0; header]);
    for (id, value) in properties {
        let mut add = |kind, bytes| streams.push((format!("__substg1.0_{id:04X}{kind}"), bytes));
        match *value {
            Text(text) => add("001F", wide(text)),
            Narrow(bytes) => add("001E", bytes.into()),
            Bytes(bytes) => add("0102", bytes.into()),
            Number(own) => {
                fixed.extend([shorts(&[3, *id, 0, 0]), own.to_le_bytes().into()].concat())
            }
        }
    }
    streams.push(("__properties_version1.0".into(), fixed));
    streams
}

fn message(properties: &[(u16, Value)]) -> Parts {
    storage(32, properties)
}

fn attachment(number: u32, properties: &[(u16, Value)]) -> Parts {
    within(&format!("__attach_version1.0_#{number:08X}"), storage(8, properties))
}

fn compressed(rtf: &str) -> Vec<u8> {
    compressed_rtf::compress_rtf(rtf).unwrap()
}

const WRAPPED_HTML: &str = r"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}}
{\*\htmltag64 <p>}\htmlrtf {\b only RTF \htmlrtf0 Gr\'fc\'dfe, 10{\*\htmltag84 <sup>}6{\*\htmltag92 </sup>}
\htmlrtf\par}\f1\htmlrtf0  \'c4\'e0 \u8364?5{\*\mhtmltag0 <p>twice}";

pub fn sample() -> Parts {
    let recipient = |number: u32, kind, name, address| {
        let own =
            storage(8, &[(0xc15, Number(kind)), (0x3001, Text(name)), (0x3003, Text(address))]);
        within(&format!("__recip_version1.0_#{number:08X}"), own)
    };
    let inner = storage(
        24,
        &[(SUBJECT, Text("First")), (PLAIN, Text("The core.")), (0x39, Number(FIRST_OF_MARCH))],
    );
    [
        message(&[
            (SUBJECT, Text("Kündigung")),
            (0x39, Number(FIRST_OF_MARCH)),
            (0xc1a, Text("Büro")),
            (0xc1f, Text("/O=COMPANY/CN=OFFICE")),
            (0x5d01, Text("office@example.com")),
            (PLAIN, Text("Plainer.")),
            (0x1009, Bytes(&compressed(WRAPPED_HTML))),
        ]),
        recipient(0, 1, "'sales@example.com'", "sales@example.com"),
        recipient(1, 2, "Legal", "/O=COMPANY/CN=LEGAL"),
        attachment(0, &[(0x3707, Text("parts.csv")), (0x3701, Bytes(b"part,days\nbolt,5"))]),
        attachment(1, &[(0x3001, Text("Forwarded"))]),
        within("__attach_version1.0_#00000001/__substg1.0_3701000D", inner),
        attachment(2, &[(0x3707, Text("terms.pdf")), (0x3701, Bytes(b"%PDF-1.4\n"))]),
    ]
    .concat()
}

#[test]
fn a_message_is_read_as_a_mail_is() {
    let Ok(Content::Mail(mail)) = read("a.msg", &packed(&sample())) else { panic!("not a mail") };
    assert_eq!(
        outline(&mail.document),
        [
            "# Kündigung",
            "From: Büro <office@example.com>\nTo: sales@example.com\nCc: Legal\nDate: 2024-03-01 08:30:00Z",
            "Grüße, 10⁶ Да €5",
            "## parts.csv",
            "header: part | days",
            "row: bolt | 5",
            "## Forwarded",
            "### First",
            "Date: 2024-03-01 08:30:00Z",
            "The core.",
        ]
    );
    let (date, author) = (mail.document.date.as_deref(), mail.document.author.as_deref());
    assert_eq!((date, author), (Some("2024-03-01"), Some("Büro")));
    assert_eq!((&*mail.unread[0].name, warnings(&mail.document).len()), ("terms.pdf", 0));
}

fn read_message(properties: &[(u16, Value)]) -> Vec<String> {
    outline_of("a.msg", packed(&message(properties)))
}

#[test]
fn the_richest_body_is_read() {
    let plain = || (PLAIN, Text("Plain."));
    let rtf = |source| read_message(&[plain(), (0x1009, Bytes(&compressed(source)))]);
    assert_eq!(rtf(r"{\rtf1 In {\strike 30}45 days\par}"), ["In ~~30~~ 45 days"]);
    assert_eq!(rtf(r"{\rtf1\ansi\fromtext Plain, wrapped.\par}"), ["Plain."]);
    assert_eq!(read_message(&[plain(), (0x1009, Bytes(b"broken"))]), ["Plain."]);
    let html = [plain(), (0x1013, Bytes(b"<h2>\xe4\xc1</h2>")), (0x3fde, Number(20866))];
    assert_eq!(read_message(&html), ["## Да"]);
    let unread = message(&[(SUBJECT, Text("Hi")), (0x1009, Bytes(b"broken"))]);
    assert_eq!(warnings(&document("a.msg", packed(&unread))), ["unread-part"]);
}

#[test]
fn older_messages_are_in_a_code_page() {
    assert_eq!(
        read_message(&[(SUBJECT, Narrow(b"\x8c\x5f\x96\xf1\0")), (0x3ffd, Number(932))]),
        ["# 契約"]
    );
    let body = encoding_rs::WINDOWS_1251.encode("Ваше сообщение было успешно получено.").0;
    assert_eq!(read_message(&[(SUBJECT, Narrow(b"\xc4\xe0")), (PLAIN, Narrow(&body))])[0], "# Да");
}

#[test]
fn the_headers_give_the_senders_time_zone() {
    let headers = Text("From: a@example.com\r\nDate: Fri, 1 Mar 2024 09:30:00 +0100\r\n\r\n");
    assert_eq!(
        read_message(&[(0x7d, headers), (0x39, Number(FIRST_OF_MARCH))]),
        ["From: a@example.com\nDate: 2024-03-01 09:30:00+01:00"]
    );
}

#[test]
fn a_meeting_gives_its_time_and_place() {
    let own = [
        (0x1a, Text("IPM.Appointment")),
        (0x8000, Number(FIRST_OF_MARCH)),
        (0x8001, Text("Hall 2")),
    ];
    let mut streams = message(&own);
    let names = longs(&[0x820d, 6, 0x8208, 0x1_0006]);
    set_part(&mut streams, "__nameid_version1.0/__substg1.0_00030102", names);
    assert_eq!(
        outline_of("a.msg", packed(&streams)),
        ["Start: 2024-03-01 08:30:00Z\nLocation: Hall 2"]
    );
}

#[test]
fn a_signed_message_is_opened_and_an_encrypted_one_says_so() {
    let with = |class, content: &[u8]| {
        let own = attachment(0, &[(0x3707, Text("smime.p7m")), (0x3701, Bytes(content))]);
        document(
            "a.msg",
            packed(&[message(&[(0x1a, Text(class)), (SUBJECT, Text("Hi"))]), own].concat()),
        )
    };
    let entity = b"Content-Type: multipart/signed; boundary=b\r\n\r\n--b\r\n\r\nSigned.\r\n--b\r\n\
        Content-Type: application/pkcs7-signature\r\n\r\nx\r\n--b--\r\n";
    let signed = with("IPM.Note.SMIME.MultipartSigned", entity);
    assert_eq!(
        (outline(&signed), signed.warnings),
        (vec!["# Hi".into(), "Signed.".into()], vec![])
    );
    assert_eq!(warnings(&with("IPM.Note.SMIME", b"\x30\x80")), ["encrypted-file"]);
}

#[test]
fn pictures_in_the_body_are_held_and_links_to_files_are_named() {
    let html =
        Bytes(b"<p>See<img src='cid:scan' width=600 height=400><img src=cid:dot width=1 height=1>");
    let picture = |number, id| {
        attachment(number, &[(0x3712, Text(id)), (0x3701, Bytes(&[PNG, id.as_bytes()].concat()))])
    };
    let link =
        attachment(2, &[(0x3707, Text("Plan.docx")), (0x370d, Text("https://example.org/plan"))]);
    let bytes =
        packed(&[message(&[(0x1013, html)]), picture(0, "scan"), picture(1, "dot"), link].concat());
    let read = document("a.msg", &bytes);
    assert_eq!(warnings(&read), ["unread-part", "unread-pictures"]);
    assert!(
        read.warnings[0].message.contains("Plan.docx is only a link to https://example.org/plan")
    );
    let Ok(Content::Mail(whole)) = read_with_pictures("a.msg", &bytes) else {
        panic!("no picture")
    };
    assert_eq!(Vec::from_iter(whole.unread.iter().map(|own| &own.bytes[PNG.len()..])), [b"scan"]);
}

#[test]
fn a_picture_pasted_into_a_message_is_no_attachment() {
    let object =
        parts(&[("__attach_version1.0_#00000000/__substg1.0_3701000D/CONTENTS", "BM....\0\0\0\0")]);
    let bytes = packed(&[message(&[(PLAIN, Text("See."))]), object].concat());
    let Ok(Content::Document(read)) = read("a.msg", &bytes) else { panic!("it has attachments") };
    assert_eq!(read.warnings, []);
}

#[test]
fn forwarded_messages_are_read_as_deep_as_the_limit() {
    let forward = |inner, _| {
        let held = within("__attach_version1.0_#00000000/__substg1.0_3701000D", inner);
        [storage(24, &[(SUBJECT, Text("Fwd"))]), held].concat()
    };
    let forwarded = |times| {
        document(
            "a.msg",
            packed(&(0..times).fold(storage(24, &[(PLAIN, Text("The core."))]), forward)),
        )
    };
    assert_eq!(forwarded(4).blocks.pop().unwrap().text, "The core.");
    assert_eq!(warnings(&forwarded(12)), ["too-deep"]);
}
