//! A Jupyter notebook: its cells, and of each output the one form that Jupyter would show.

use super::{parser::Value, records};
use crate::{
    clean,
    errors::ReadWarning,
    html::{self, Scope},
    latex, markdown,
    writer::Writer,
};
use citelet_document::{BlockKind, Result};

pub fn is_notebook(value: &Value) -> bool {
    value.member("nbformat").is_some()
        && value.member("cells").or(value.member("worksheets")).is_some()
}

pub fn write(notebook: &Value, out: &mut Writer) -> Result<()> {
    if let Some(metadata) = notebook.member("metadata") {
        out.set_title(&text(metadata, "title"));
        out.set_authors(members(metadata, "authors").map(|author| text(author, "name")));
    }
    let mut unread = 0;
    // Up to version 3 of the format, the cells were in worksheets.
    for cell in
        members(notebook, "worksheets").chain([notebook]).flat_map(|sheet| members(sheet, "cells"))
    {
        let (blocks, pictures) = (out.document.blocks.len(), out.held.pictures.len());
        write_source(cell, out)?;
        for output in members(cell, "outputs") {
            unread += usize::from(!write_output(output, out)?);
        }
        let places = out.document.blocks[blocks..].iter_mut().map(|block| &mut block.place);
        for place in
            places.chain(out.held.pictures[pictures..].iter_mut().map(|picture| &mut picture.place))
        {
            (place.lines, place.anchor) = (Some(cell.lines), None);
        }
    }
    if unread > 0 {
        out.warn(ReadWarning::UnreadOutputs { count: unread });
    }
    Ok(())
}

fn members<'a>(value: &'a Value<'a>, key: &str) -> impl Iterator<Item = &'a Value<'a>> + use<'a> {
    value.member(key).into_iter().flat_map(|list| &list.members)
}

/// A notebook stores text whole, or as a list of lines.
fn joined(value: &Value) -> String {
    value
        .members
        .iter()
        .fold(value.text.to_string(), |text, line| text + &line.text)
        .replace("\r\n", "\n")
}

fn text(value: &Value, key: &str) -> String {
    value.member(key).map(joined).unwrap_or_default()
}

fn write_source(cell: &Value, out: &mut Writer) -> Result<()> {
    let source = text(cell, "source") + &text(cell, "input");
    match &*text(cell, "cell_type") {
        "markdown" => markdown::write(&source, out)?,
        "heading" => out.heading(text(cell, "level").parse().unwrap_or(1u8).clamp(1, 6), &source),
        _ => out.push(BlockKind::Code, 0, &source),
    }
    members(cell, "attachments")
        .filter_map(picture)
        .for_each(|data| markdown::add_picture(&data, out));
    Ok(())
}

fn picture(forms: &Value) -> Option<String> {
    ["image/png", "image/jpeg", "image/gif", "image/webp", "png", "jpeg"]
        .iter()
        .find_map(|kind| forms.member(kind))
        .map(joined)
}

/// Returns whether the output could be read.
fn write_output(output: &Value, out: &mut Writer) -> Result<bool> {
    if output.member("ename").is_some() {
        out.push(BlockKind::Code, 0, &error(output));
        return Ok(true);
    }
    if text(output, "output_type") == "stream" {
        out.push(BlockKind::Code, 0, &as_in_terminal(&text(output, "text")));
        return Ok(true);
    }
    let forms = output.member("data").unwrap_or(output);
    let form = |kind: &str| {
        forms.member(kind).or_else(|| forms.member(kind.rsplit('/').next()?)).map(joined)
    };
    let before = out.document.blocks.len();
    let is_written = |out: &Writer| out.document.blocks.len() > before;
    if let Some(page) = form("text/html") {
        html::write(&html::parse(&page), Scope::Everything, out)?;
    }
    if let Some(source) = form("text/markdown").filter(|_| !is_written(out)) {
        markdown::write(&source, out)?;
    }
    if let Some(source) = form("text/latex").filter(|_| !is_written(out)) {
        latex::write(&source, out)?;
    }
    if is_written(out) {
        return Ok(true);
    }
    if let Some(data) = picture(forms) {
        markdown::add_picture(&data, out);
    } else if let Some(drawing) = form("image/svg+xml") {
        let labels: Vec<_> =
            html::parse(&drawing).root().find_all("text").map(|label| label.text()).collect();
        out.paragraph(&labels.join("; "));
        return Ok(!labels.is_empty());
    }
    if let Some(data) = forms.member("application/json") {
        data.members.iter().for_each(|member| records::write(member, "", out));
    }
    let is_live = |form: &Value| {
        [
            "application/vnd.jupyter.widget",
            "application/vnd.plotly",
            "application/vnd.vega",
            "application/vnd.bokehjs_exec",
        ]
        .iter()
        .any(|kind| form.key.starts_with(kind))
    };
    let is_live = forms.members.iter().any(is_live) && picture(forms).is_none();
    if !is_written(out) && !is_live {
        let plain = form("text/plain").unwrap_or_else(|| text(forms, "text"));
        let lines: Vec<_> = plain.lines().filter(|line| !names_object(line)).collect();
        out.push(BlockKind::Code, 0, &lines.join("\n"));
    }
    Ok(!is_live)
}

/// The traceback, which most kernels end with the error's name and message.
fn error(output: &Value) -> String {
    let lines = members(output, "traceback").map(|line| clean::characters(&line.text));
    let mut shown =
        lines.filter(|line| !line.trim_matches('-').is_empty()).collect::<Vec<_>>().join("\n");
    let (name, message) = (text(output, "ename"), text(output, "evalue"));
    if !shown.contains(&name) || !shown.contains(clean::characters(&message).trim()) {
        shown.extend(["\n", &name, ": ", &message]);
    }
    shown
}

/// A progress bar writes its line over and over, and only the last state is left to see.
fn as_in_terminal(text: &str) -> String {
    let lines = text
        .split('\n')
        .map(|line| line.rsplit('\r').find(|state| !state.trim_matches([' ', '\x08']).is_empty()));
    lines.map(Option::unwrap_or_default).collect::<Vec<_>>().join("\n")
}

/// What Python prints for an object that has no text, as `<Figure size 640x480 with 1 Axes>`.
fn names_object(line: &str) -> bool {
    let line = line
        .trim_start_matches("array(")
        .trim_end_matches("dtype=object)")
        .trim_matches([' ', '[', ']', '(', ')', ',']);
    line.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).is_some_and(|name| {
        name.contains(" at 0x")
            || name.ends_with(" object")
            || ["Figure", "Axes", "matplotlib.", "IPython.", "function "]
                .iter()
                .any(|kind| name.starts_with(kind))
    })
}
