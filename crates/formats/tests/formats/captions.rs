use crate::support::*;

pub const VTT: &str = "WEBVTT - Meeting\nLanguage: en\n\nREGION\nid:left\n\nSTYLE\n::cue { color: red }\n\n\
    NOTE check this\nwith Jo\n\nintro-1\n00:01.000 --> 00:04.000 region:left\n<v.loud Ana Li>Health &amp; safety</v>\n\n\
    00:04.000 --> 00:06.000\n<v Ana Li>means &lt;&nbsp;85 <c.red>dB</c>.</v>\n<v Bo>Q&A next.</v>\n";

/// SubRip with a cue every two seconds.
fn cues(texts: &[&str]) -> String {
    let cue = |(index, text)| {
        format!(
            "{index}\n00:00:{:02},000 --> 00:00:{:02},000\n{text}\n\n",
            2 * index,
            2 * index + 2
        )
    };
    texts.iter().enumerate().map(cue).collect()
}

#[track_caller]
fn said(texts: &[&str]) -> String {
    outline_of("a.srt", cues(texts)).join("|").replace("(00:00:00) ", "")
}

#[test]
fn only_what_a_viewer_sees_is_read_with_its_speaker() {
    let document = document("a.vtt", VTT);
    assert_eq!(
        outline(&document),
        ["(00:01) Ana Li: Health & safety means < 85 dB.", "(00:04) Bo: Q&A next."]
    );
    assert_eq!(document.blocks[0].place.lines, Some((14, 19)));
    assert_eq!(document.language.as_deref(), Some("en"));
    assert_eq!(
        said(&[r#"{\an8}<font color="red">If a < 5 and b > 7,</font>"#, "1984"]),
        "If a < 5 and b > 7, 1984"
    );
    assert_eq!(outline_of("a.sbv", "0:00:01.000,0:00:03.000\nHello.\n"), ["(0:00:01) Hello."]);
}

#[test]
fn rolling_lines_are_read_once() {
    assert_eq!(
        said(&["one", "one\ntwo", "one\ntwo\nthree", "two\nthree\nfour"]),
        "one two three four"
    );
    assert_eq!(
        said(&["we", "we start", "we start now", "and", "and stop"]),
        "we start now and stop"
    );
    let automatic = "WEBVTT\n\n00:00.000 --> 00:02.990\n \ngo<00:00.400><c> on</c>\n\n00:02.990 --> 00:03.000\ngo on\n \n\n\
        00:03.000 --> 00:05.990\ngo on\ngo<00:03.400><c> on</c>\n\n00:05.990 --> 00:06.000\ngo on\n \n\n\
        00:06.000 --> 00:08.000\ngo on\nthen\n";
    assert_eq!(outline_of("a.vtt", automatic), ["(00:00) go on go on then"]);
}

#[test]
fn what_was_said_twice_is_read_twice() {
    assert_eq!(said(&["No!", "No!", "Stop."]), "No! No! Stop.");
    assert_eq!(
        said(&["Row,\nrow", "Row,\nrow", "a boat", "a boat\nafloat", "and", "on"]),
        "Row, row Row, row a boat a boat afloat and on"
    );
    assert_eq!(said(&["a", "a\nb", "b\nb", "b\nc"]), "a b b c");
}
