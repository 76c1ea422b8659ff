use crate::support::*;

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const HEX: &[u8] = b"0123456789abcdef";

fn noise(digits: &[u8], length: usize) -> String {
    let mut random = Random(length as u64);
    (0..length).map(|_| char::from(random.pick(digits))).collect()
}

fn wrapped(data: &str, width: usize, gap: &str) -> String {
    Vec::from_iter(data.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap()))
        .join(gap)
}

#[test]
fn encoded_data_is_cut_short_in_every_kind_of_text() {
    let long = noise(BASE64, 9002) + "==";
    for data in [
        long.clone(),
        noise(HEX, 600),
        wrapped(&long, 76, "\n  "),
        wrapped(&noise(HEX, 630), 60, "\n  "),
    ] {
        let mark = format!("{}… [encoded data]", &data[..12]);
        for (path, source) in [
            (
                "a.json",
                format!(r#"{{"name": "Rosa", "photo": {{"data": {data:?}}}, "role": "pilot"}}"#),
            ),
            ("a.xml", format!("<a><name>Rosa</name><photo>{data}</photo><role>pilot</role></a>")),
            ("a.yaml", format!("name: Rosa\nphoto: |\n  {data}\nrole: pilot\n")),
            ("a.csv", format!("name,photo,role\nRosa,\"{data}\",pilot\n")),
            ("a.md", format!("Rosa\n\n```\n{data}\n```\n\npilot")),
            ("a.txt", format!("Rosa\n{data}\npilot")),
            ("a.html", format!("<p>Rosa {data} pilot")),
        ] {
            let text = outline_of(path, source).join("\n");
            let is_short = text.len() < 110 && text.contains(&mark);
            assert!(is_short && text.contains("Rosa") && text.contains("pilot"), "{path}: {text}");
        }
    }
    let address = format!("url(data:image/gif;base64,{}) here", noise(BASE64, 60));
    assert_eq!(outline_of("a.txt", address), ["url(data:image/gif;base64,… [encoded data]) here"]);
}

#[test]
fn the_lines_after_a_blob_keep_their_numbers() {
    let source =
        format!("-----BEGIN-----\n{}\n-----END-----\n", wrapped(&noise(BASE64, 6400), 64, "\n"));
    let last = document("a.txt", source).blocks.pop().unwrap();
    assert_eq!((&*last.text, last.place.lines), ("-----END-----", Some((102, 102))));
}

#[test]
fn ids_hashes_keys_and_sequences_stay() {
    for text in [
        noise(HEX, 128),
        format!("sha512-{}==", noise(BASE64, 86)),
        format!("sk-{}", noise(&BASE64[..62], 160)),
        format!("AAAAB3Nza{}", noise(BASE64, 535)),
        wrapped(&noise(HEX, 640), 64, "\n"),
        wrapped(&noise(&BASE64[..62], 640), 64, "\n"),
        noise(b"ACGT", 900),
        noise(&HEX[..10], 900),
        "docs/Part2/getting-started_now/".repeat(20),
    ] {
        assert_eq!(outline_of("a.py", &text), [format!("code: {text}")]);
    }
}
