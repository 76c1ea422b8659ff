//! Answers that no model writes. Their markers are made rather than parsed, since a quotation may
//! hold brackets of its own.

use super::{Event, run::Run};
use crate::{
    cite::{Citation, CitedText, Marker, Support},
    context::Source,
    llm::Piece,
    retrieval::{Evidence, Hit, Verdict},
    text::utf16_len,
};
use std::ops::Range;

const MARGIN_BYTES: usize = 80;

#[derive(Default)]
pub struct Composition(CitedText);

impl Composition {
    pub fn paragraph(&mut self, text: &str) {
        self.0.text += if self.0.text.is_empty() { "" } else { "\n\n" };
        self.0.text += text;
    }

    pub fn write(&mut self, text: &str) {
        self.0.text += text;
    }

    /// `marks` are ranges of the text's bytes, in order.
    pub fn write_marked(&mut self, text: &str, marks: &[Range<usize>]) {
        let start = utf16_len(&self.0.text);
        let offset = |at: usize| start + utf16_len(&text[..at]);
        self.0.highlights.extend(marks.iter().map(|mark| (offset(mark.start), offset(mark.end))));
        self.write(text);
    }

    /// As [`Self::write_marked`], but only the words around `kept`, with an ellipsis for the rest.
    pub fn write_around(&mut self, text: &str, marks: &[Range<usize>], kept: Range<usize>) {
        let before = &text[..text.floor_char_boundary(kept.start.saturating_sub(MARGIN_BYTES))];
        let after = text.floor_char_boundary(kept.end.saturating_add(MARGIN_BYTES));
        let start = before.rfind(' ').filter(|&at| at > MARGIN_BYTES / 2).map_or(0, |at| at + 1);
        let end = text[after..].find(' ').map(|at| after + at);
        let end = end.filter(|end| text.len() - end > MARGIN_BYTES / 2).unwrap_or(text.len());
        let inside = marks.iter().filter(|mark| start <= mark.start && mark.end <= end);
        self.write(if start > 0 { "… " } else { "" });
        self.write_marked(
            &text[start..end],
            &Vec::from_iter(inside.map(|it| it.start - start..it.end - start)),
        );
        self.write(if end < text.len() { " …" } else { "" });
    }

    /// Numbers the sources as they come. `quoted` is a range of the bytes of the source's body.
    pub fn cite(&mut self, source: &Source, quoted: Option<Range<usize>>) {
        let CitedText { text, citations, markers, .. } = &mut self.0;
        let support = quoted.map(|range| Support::new(source, range));
        let is_same = |Citation { source: known, .. }: &Citation| {
            (&known.library, &known.source, &known.chunks)
                == (&source.library, &source.source, &source.chunks)
                && (!source.chunks.is_empty() || known.start == source.start)
        };
        let index = citations.iter().position(is_same).unwrap_or(citations.len());
        let id = index as u32 + 1;
        if index == citations.len() {
            citations.push(Citation { source: Source { id, ..source.clone() }, support: None });
        }
        citations[index].support = citations[index].support.take().or(support.clone());
        if markers.last().is_none_or(|last| last.end < utf16_len(text)) {
            text.push(' ');
        }
        let start = utf16_len(text);
        *text += &format!("[{id}]");
        markers.push(Marker { id, start, end: utf16_len(text), known: true, support });
    }
}

impl Run<'_> {
    pub fn present(&self, Composition(cited): Composition) {
        self.show_sources(cited.citations.iter().map(|citation| citation.source.clone()).collect());
        self.show(Piece::Text(cited.text.clone()));
        self.answer.borrow_mut().cited = cited;
    }

    /// For what was looked up or computed, and not searched for.
    pub fn present_as_fact(&self, composition: Composition, hits: Vec<Hit>) {
        let evidence = Evidence {
            verdict: Verdict::Strong,
            basis: "keywords".into(),
            score: 1.0,
            confidence: 1.0,
        };
        self.answer.borrow_mut().evidence = Some(evidence.clone());
        self.caller.emit(Event::Hits { hits, evidence });
        self.present(composition);
    }
}
