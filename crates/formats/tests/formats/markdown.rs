use crate::support::*;

pub const MDX: &str = r#"---
title: Plans
---
import Tabs from '@theme/Tabs';
import {
  Card,
} from "@site/src/Card";
import Terms from './_terms.mdx';

export const limit = 25;
export const plans = [
  { name: 'Team', price: 12, icon: "users" },
];

{/* Ask legal
    about this. */}

Uploads stop at {limit} MB for a `List<T>` of <name>{" "}files. <Badge text="Beta" color="red" />

<Tabs groupId="os">
    <TabItem value="mac" label="On a Mac" default>
        Press **Enter**, and it's done.

        ```js
        import { a } from 'b';
        ```
    </TabItem>
</Tabs>

<Card
  title="Rate limit"
  href="https://example.org/limits"
  onClick={() => open("x > y")}
  style={{ color: "red" }}
/>
<Field name="retries" default={-1} required />
<Prices items={plans} />

<details>
  <summary>Why 5?</summary>
  6 is too many.
</details>

:::tip[Take care]
Keep a copy.
:::
"#;

#[test]
fn mdx_shows_its_components_and_not_its_code() {
    for path in ["a.mdx", "a.md"] {
        let document = document(path, MDX);
        assert_eq!(
            outline(&document),
            [
                "Uploads stop at 25 MB for a List<T> of <name> files. Beta",
                "On a Mac",
                "Press Enter, and it's done.",
                "code: import { a } from 'b';",
                "Rate limit <https://example.org/limits>",
                "name: retries; default: -1; required",
                "name: Team; price: 12",
                "Why 5?",
                "6 is too many.",
                "Tip: Take care",
                "Keep a copy.",
            ]
        );
        let first_lines = document.blocks.iter().map(|block| block.place.lines.unwrap().0);
        assert_eq!(Vec::from_iter(first_lines), [18, 21, 22, 25, 30, 36, 37, 40, 41, 44, 45]);
        assert!(document.warnings[0].message.contains("./_terms.mdx"));
    }
}

#[test]
fn prose_about_imports_is_no_mdx() {
    let text = "import duties rose.\n\nexport figures fell {sharply}.";
    assert_eq!(
        outline_of("a.mdx", text),
        ["import duties rose.", "export figures fell {sharply}."]
    );
}

#[test]
fn inline_marks_keep_their_meaning() {
    for (source, shown) in [
        ("Pay in ~~30~~45 days.", "Pay in ~~30~~ 45 days."),
        ("From ~5 to ~10, or 3~5.", "From ~5 to ~10, or 3~5."),
        ("H~2~O and 10^6^", "H~2~O and 10^6^"),
        ("## GET /users/{id}", "## GET /users/{id}"),
        ("## Users {#users}", "## Users"),
        ("- [x] Paid", "- ☑ Paid"),
        ("- [ ] Sent", "- ☐ Sent"),
        ("[Open][form]\n\n[form]: https://example.org/f", "Open <https://example.org/f>"),
        ("<https://example.org/f>", "https://example.org/f"),
        ("![Floor plan](plan.png) ![image.png](b.png)", "Floor plan"),
        ("> [!WARNING]\n> Hot.", "Warning: Hot."),
        ("A <button>Save</button> key<!-- old -->.", "A Save key."),
    ] {
        assert_eq!(outline_of("a.md", source), [shown]);
    }
}

#[test]
fn html_within_markdown_is_read_as_on_a_page() {
    for (source, shown) in [
        ("Up to 10<sup>6</sup> l of H<sub>2</sub>O.", "Up to 10⁶ l of H₂O."),
        ("Now <del>18</del>14 *euros* & <name>.", "Now ~~18~~ 14 euros & <name>."),
        ("<a href=\"https://example.org/f\">Open</a> it", "Open <https://example.org/f> it"),
        ("<del>\n\nDogs are *welcome*.\n\n</del>", "~~Dogs are welcome.~~"),
    ] {
        assert_eq!(outline_of("a.md", source), [shown]);
    }
    let table =
        "<table>\n<tr><th>Part<th>Days\n\n<tr><td>\n\n**Bolt**\n\n<td>5\n</table>\n\nAfter.";
    assert_eq!(outline_of("a.md", table), ["header: Part | Days", "row: Bolt | 5", "After."]);
}

#[test]
fn formulas_are_set_and_prices_are_not_taken_for_them() {
    for (source, shown) in [
        (r"Rent is $\frac{a+b}{2}$ of $10^6$.", "Rent is (a+b)/2 of 10⁶."),
        ("$$\n\\sqrt{49} \\leq \\mathbf{74.5}\n$$", "√49 ≤ 74.5"),
        ("```math\nx_1 = 1\\frac{1}{2}\n```", "x₁ = 1 1/2"),
        ("\\begin{align}\na &= 2 \\\\\nb &= 3\n\\end{align}", "a = 2; b = 3"),
        ("It costs $5-$10, or $7 and $8.", "It costs $5-$10, or $7 and $8."),
        ("**$5**/**$10** in $HOME/$USER", "$5/$10 in $HOME/$USER"),
        ("Pay 5$/10$ or ~~$30~~$45.", "Pay 5$/10$ or ~~$30~~$45."),
        (r"Broken $x^{2}^{3}$ stays.", "Broken x^{2}^{3} stays."),
    ] {
        assert_eq!(outline_of("a.md", source), [shown]);
    }
}

#[test]
fn a_table_keeps_its_columns() {
    let source =
        "| Item | | Price |\n|-|-|-|\n| a \\| b | $ | 12 |\n| c<br>d | $ | ~~9~~ 8 |\n| e | | |";
    let document = document("a.md", source);
    assert_eq!(outline(&document)[1..], ["row: a|b | $12", "row: c d | $~~9~~ 8", "row: e"]);
    assert_eq!(document.blocks[2].place.lines, Some((4, 4)));
}

/// The start of a PNG file of 640 by 480 pixels.
const CHART: &str = "iVBORw0KGgoAAAANSUhEUgAAAoAAAAHgCAIAAAC6s0uz";

#[test]
fn a_picture_in_the_file_goes_to_ocr_or_is_reported() {
    let markdown = format!("Sales\n\n![By month](data:image/png;base64,{CHART})");
    let notebook = notebook(&format!(
        r#"{{"output_type": "display_data", "data": {{"image/png": "{CHART}\n", "text/plain": "<Figure size 640x480>"}}}}"#
    ));
    for (path, source, shown) in
        [("a.md", markdown, &["Sales", "By month"][..]), ("a.ipynb", notebook, &["code: run()"])]
    {
        let document = document(path, &source);
        assert_eq!(outline(&document), shown);
        assert_eq!(warnings(&document), ["unread-pictures"]);
        let Ok(citelet_formats::Content::Mail(read)) =
            citelet_formats::read_with_pictures(path, source.as_bytes())
        else {
            panic!("{path} hands over no picture");
        };
        assert!(read.unread[0].bytes.starts_with(b"\x89PNG"));
    }
}

pub fn notebook(outputs: &str) -> String {
    format!(
        r#"{{"nbformat": 4, "cells": [{{"cell_type": "code", "source": "run()", "outputs": [{outputs}]}}]}}"#
    )
}

pub const OUTPUTS: &str = r#"
    {"data": {"text/plain": "<IPython.core.display.Markdown object>", "text/markdown": ["It scored ", "**0.9**."]}},
    {"data": {"text/plain": "a 1", "text/html": "<style>td{}</style><table><tr><th>Site<th>Staff<tr><td>Porto<td>12</table>"}},
    {"data": {"text/plain": "x**2/2", "text/latex": "$\\displaystyle \\frac{x^{2}}{2}$"}},
    {"data": {"text/plain": "<IPython.core.display.JSON object>", "application/json": {"rate": 4}}},
    {"data": {"text/plain": "[<matplotlib.lines.Line2D at 0x7f>]"}},
    {"data": {"text/plain": "<Response [200]>", "text/html": "<script>draw()</script>"}},
    {"data": {"text/plain": "HBox(children=())", "application/vnd.jupyter.widget-view+json": {}}},
    {"output_type": "stream", "text": ["10%\r50%\r", "100%\r\n", "done"]},
    {"output_type": "error", "ename": "KeyError", "evalue": "'zip'", "traceback": ["\u001b[0;31m-----\u001b[0m", "\u001b[0;31mKeyError\u001b[0m: 'zip'"]},
    {"output_type": "error", "ename": "Timeout", "evalue": "5 s", "traceback": []}"#;

#[test]
fn a_notebook_gives_each_output_as_it_is_shown() {
    let document = document("a.ipynb", notebook(OUTPUTS));
    assert_eq!(
        outline(&document),
        [
            "code: run()",
            "It scored 0.9.",
            "header: Site | Staff",
            "row: Porto | 12",
            "x²/2",
            "rate: 4",
            "code: <Response [200]>",
            "code: 100%\ndone",
            "code: KeyError: 'zip'",
            "code: Timeout: 5 s",
        ]
    );
    assert_eq!(warnings(&document), ["unread-part"]);
    assert!(document.blocks.iter().all(|block| block.place.lines == Some((1, 11))));
}

#[test]
fn a_notebook_of_version_3_is_read() {
    let source = r#"{"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "heading", "level": 2, "source": "Sums"},
        {"cell_type": "code", "input": "1+1", "outputs": [{"output_type": "pyout", "text": ["2"]}, {"html": "<p>Two</p>"}]}]}]}"#;
    assert_eq!(outline_of("a.ipynb", source), ["## Sums", "code: 1+1", "code: 2", "Two"]);
}
