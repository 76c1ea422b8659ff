use crate::support::*;

pub const CALENDAR: &str = "BEGIN:VCALENDAR\r\nX-WR-CALNAME:School\r\n\
    BEGIN:VTIMEZONE\r\nTZID:Europe/Berlin\r\nBEGIN:STANDARD\r\nDTSTART:19701025T030000\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\n\
    BEGIN:VEVENT\r\nUID:7c1e\r\nDTSTAMP:20250220T101500Z\r\nSUMMARY:Fire drill\r\n\
    DTSTART;TZID=Europe/Berlin:20250314T093000\r\nDURATION:PT1H30M\r\nRRULE:FREQ=MONTHLY;INTERVAL=2;BYDAY=2FR,-1MO;COUNT=6\r\n\
    EXDATE;TZID=Europe/Berlin:20250509T093000\r\nLOCATION:Hall\\, north\r\nORGANIZER;CN=\"Li, Ana: head\":mailto:ana@example.org\r\n\
    ATTENDEE;PARTSTAT=DECLINED;CN=Bo:MAILTO:bo@example.org\r\nDESCRIPTION:Wait for the headte\r\n acher.\\nBring a badge\\; or two.\r\n\
    ATTACH;ENCODING=BASE64;VALUE=BINARY;X-FILENAME=plan.txt:VXNlIGdhdGUgNC4=\r\n\
    BEGIN:VALARM\r\nDESCRIPTION:Reminder\r\nEND:VALARM\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n";

pub const CONTACTS: &str = "BEGIN:VCARD\nVERSION:3.0\nN:Almeida;Rosa;;Dr.;\nFN:Dr. Rosa Almeida\nORG:Port Authority;Pilots\n\
    TEL;TYPE=WORK,VOICE;TYPE=pref:+351 21 555 0100\nitem1.EMAIL;TYPE=INTERNET:rosa@example.org\nitem1.X-ABLabel:_$!<Other>!$_\n\
    ADR;TYPE=home:;;Rua Nova 1\\, 2;Porto;;4000;\nBDAY:19800229\nPHOTO;ENCODING=b:AAAA\n AAAA\nEND:VCARD\n\
    BEGIN:VCARD\nVERSION:2.1\nN;CHARSET=ISO-8859-1;ENCODING=QUOTED-PRINTABLE:M=FCl=\nler;Jo\nTEL;CELL:0171\nEND:VCARD\n";

#[track_caller]
fn event(lines: &str) -> Vec<String> {
    outline_of(
        "a.ics",
        format!("BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Fair\n{lines}\nEND:VEVENT\nEND:VCALENDAR"),
    )
}

#[test]
fn an_event_reads_as_a_calendar_shows_it() {
    let document = document("export", CALENDAR);
    assert_eq!(
        outline(&document),
        [
            "# School",
            "## Fire drill",
            "When: Friday 2025-03-14, 09:30 to 11:00 (Europe/Berlin)\n\
             Repeats: every 2 months on the 2nd Friday and the last Monday, 6 times\n\
             Except: Friday 2025-05-09, 09:30 (Europe/Berlin)\n\
             Where: Hall, north\n\
             Organiser: Li, Ana: head (ana@example.org)\n\
             Attendees: Bo (bo@example.org, declined)",
            "Wait for the headteacher.\nBring a badge; or two.",
            "## plan.txt",
            "Use gate 4.",
        ]
    );
    assert_eq!((&*document.format, document.blocks[1].place.lines), ("calendar", Some((9, 26))));
}

#[test]
fn an_event_ends_on_its_last_day() {
    for (times, shown) in [
        (
            "DTSTART;VALUE=DATE:20240228\nDTEND;VALUE=DATE:20240301",
            "Wednesday 2024-02-28 to Thursday 2024-02-29, all day",
        ),
        ("DTSTART;VALUE=DATE:20241231\nDTEND;VALUE=DATE:20250101", "Tuesday 2024-12-31, all day"),
        (
            "DTSTART:19650301T230000Z\nDTEND:19650302T010000Z",
            "Monday 1965-03-01, 23:00 to Tuesday 1965-03-02, 01:00 (UTC)",
        ),
        ("DTSTART:20250230T090000", "20250230T090000"),
    ] {
        assert_eq!(event(times)[1], format!("When: {shown}"));
    }
}

#[test]
fn a_cancelled_event_says_so() {
    assert_eq!(event("STATUS:CANCELLED"), ["## Fair (cancelled)", "Status: cancelled"]);
    let withdrawn = CALENDAR.replace("X-WR-CALNAME:School", "METHOD:CANCEL");
    assert_eq!(outline_of("a.ics", withdrawn)[0], "## Fire drill (cancelled)");
}

#[test]
fn a_description_may_be_a_web_page() {
    assert_eq!(event("DESCRIPTION:Tea &amp\\; <b>cake</b>")[1], "Tea & cake");
}

#[test]
fn a_fold_may_fall_within_a_character() {
    let source = b"BEGIN:VEVENT\r\nSUMMARY:Z\xc3\r\n \xbcrich\r\nEND:VEVENT\r\n";
    assert_eq!(outline_of("a.ics", source), ["## Zürich"]);
}

#[test]
fn a_calendar_that_breaks_off_is_read_with_a_warning() {
    let document = document("a.ics", &CALENDAR[..CALENDAR.find("DURATION").unwrap()]);
    assert_eq!(outline(&document)[2], "When: Friday 2025-03-14, 09:30 (Europe/Berlin)");
    assert_eq!(warnings(&document), ["malformed-content"]);
    assert_eq!(failure("a.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\n".repeat(200)).code, "too-deep");
}

#[test]
fn a_contact_reads_as_an_address_book_shows_it() {
    assert_eq!(
        outline_of("a.vcf", CONTACTS),
        [
            "## Dr. Rosa Almeida",
            "Organisation: Port Authority, Pilots\nPhone (work): +351 21 555 0100\nEmail (Other): rosa@example.org\n\
             Address (home): Rua Nova 1, 2, Porto, 4000\nBirthday: 1980-02-29",
            "## Jo Müller",
            "Phone (cell): 0171",
        ]
    );
}
