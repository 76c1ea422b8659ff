//! Exports of Notion, Confluence and Slack, laid out as those write them.

use crate::support::*;
use citelet_formats::{Content, read};

/// Each document's path, title, date and text.
fn documents(files: &[(&str, &str)]) -> Vec<[String; 4]> {
    let bytes = zip(&parts(files));
    let Ok(Content::Zip(entries)) = read("export.zip", &bytes) else { panic!("not a zip") };
    let describe = |entry: citelet_formats::Entry| {
        let read = document(&entry.path, entry.unpack(&bytes[entry.start..entry.end]).unwrap());
        let (date, text) = (read.date.clone().or(entry.date), outline(&read).join("\n"));
        [entry.path, entry.title.unwrap_or(read.title), date.unwrap_or_default(), text]
    };
    entries.into_iter().map(describe).collect()
}

#[test]
fn a_slack_thread_is_one_document_over_its_days_with_names_for_ids() {
    let found = documents(&[
        (
            "users.json",
            r#"[{"id":"U1","name":"ops","profile":{"real_name":"Operator"}},{"id":"U2","name":"support"}]"#,
        ),
        ("channels.json", r#"[{"id":"C1","name":"outages"}]"#),
        ("integration_logs.json", "[]"),
        (
            "outages/2024-03-02.json",
            r#"[{"user":"U2","ts":"1709370000.000300","thread_ts":"1709285400.000200","text":"Fixed: <https://example.com/fix|the patch>"}]"#,
        ),
        (
            "outages/2024-03-01.json",
            r#"[
            {"subtype":"channel_join","user":"U2","ts":"1709285000.000100","text":"<@U2> has joined"},
            {"user":"U1","ts":"1709285400.000200","thread_ts":"1709285400.000200","text":"<@U2> is &lt;b&gt; down in <#C1>?"},
            {"username":"monitor","ts":"1709289000.000100","text":"","attachments":[{"fallback":"Disk at 91%"}],"files":[{"name":"graph.png"}]}]"#,
        ),
    ]);
    assert_eq!(
        found,
        [
            [
                "outages/2024-03-01.html",
                "#outages on 2024-03-01",
                "2024-03-01",
                "monitor (2024-03-01 10:30): Disk at 91%\nFile: graph.png"
            ],
            [
                "outages/2024-03-01 thread 1709285400.000200.html",
                "#outages: @support is <b> down in #outages?",
                "2024-03-01",
                "Operator (2024-03-01 09:30): @support is <b> down in #outages?\nsupport (2024-03-02 09:00): Fixed: the patch <https://example.com/fix>"
            ],
        ]
    );
}

#[test]
fn notion_pages_lose_their_ids_and_take_their_dates_from_their_properties() {
    let [a, b, c] = ['a', 'b', 'c'].map(|digit| String::from(digit).repeat(32));
    let found = documents(&[
        (
            &format!("Export-1f2e/Plans {a}/Roadmap {b}.md"),
            "# Roadmap\n\nCreated: January 9, 2023 2:15 PM\nLast edited time: March 3, 2024 9:00 AM\n\nShip it.",
        ),
        (&format!("Export-1f2e/Plans {a}.csv"), "Name,State\nRoadmap,Open\n"),
        (&format!("Export-1f2e/Plans {a}_all.csv"), "Name,State\nRoadmap,Open\nBudget,Done\n"),
        (
            &format!("Notes {a}.html"),
            "<title>Notes</title><header><table><tr><th>Date</th><td><time>@May 7, 2022</time></td></tr></table></header><p>One.</p>",
        ),
        (&format!("Notes {c}.html"), "<title>Notes</title><p>Two.</p>"),
    ]);
    let details =
        Vec::from_iter(found.iter().map(|[path, title, date, _]| format!("{path}|{title}|{date}")));
    assert_eq!(
        details,
        [
            "Plans/Roadmap.md|Roadmap|2024-03-03".into(),
            "Plans.csv|Plans|".into(),
            format!("Notes {a}.html|Notes|2022-05-07"),
            format!("Notes {c}.html|Notes|")
        ]
    );
    assert!(found[1][3].contains("Budget"));
}

#[test]
fn a_confluence_site_gives_its_pages_without_the_name_of_the_space() {
    let found = documents(&[
        ("OPS/index.html", "<title>OPS (Operations)</title><p>Available pages</p>"),
        ("OPS/styles/site.css", "body {}"),
        ("OPS/images/icons/bullet_blue.gif", "GIF89a"),
        (
            "OPS/Backups_98307.html",
            r#"<title>Operations : Backups</title><div class="page-metadata">
            Created by <span class="author">Operator</span>, last modified on Mar 03, 2024</div><div id="main-content"><p>Nightly.</p></div>"#,
        ),
    ]);
    assert_eq!(found.len(), 1);
    assert_eq!(found[0][..3], ["OPS/Backups_98307.html", "Backups", "2024-03-03"]);
}

#[test]
fn a_confluence_backup_gives_the_current_version_of_each_page() {
    let page = |id: u32, more: &str, body: &str| {
        format!(
            r#"<object class="Page"><id name="id">{id}</id><property name="title"><![CDATA[Backups/Restores]]></property>
            <property name="lastModificationDate">2024-03-0{id} 10:00:00.000</property>{more}</object>
            <object class="BodyContent"><id name="id">9{id}</id><property name="body"><![CDATA[{body}]]></property>
            <property name="content" class="Page"><id name="id">{id}</id></property></object>"#
        )
    };
    let status =
        |name: &str| format!(r#"<property name="contentStatus"><![CDATA[{name}]]></property>"#);
    let earlier = status("current")
        + r#"<property name="originalVersion" class="Page"><id name="id">2</id></property>"#;
    let code = r#"<p>Nightly.</p><ac:structured-macro ac:name="code"><ac:parameter ac:name="language">bash</ac:parameter><ac:plain-text-body><![CDATA[restore <file>]] ></ac:plain-text-body></ac:structured-macro>"#;
    let all = [
        page(1, &earlier, "<p>Weekly.</p>"),
        page(2, &status("current"), code),
        page(3, &status("deleted"), "<p>Never.</p>"),
    ];
    let entities = format!("<hibernate-generic>{}</hibernate-generic>", all.concat());
    assert_eq!(
        documents(&[("entities.xml", &entities), ("exportDescriptor.properties", "spaceKey=OPS")]),
        [[
            "Backups Restores.html",
            "Backups/Restores",
            "2024-03-02",
            "# Backups/Restores\nNightly.\ncode: restore <file>"
        ]]
    );
}
