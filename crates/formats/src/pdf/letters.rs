//! Cuts runs between their characters, since a line, a link or a colour may hold for a part of one.

use super::input::Run;
use std::ops::Range;

/// A character, and where it starts and ends, from the start of its run.
#[derive(Clone, Copy)]
pub struct Letter {
    pub character: char,
    pub start: f32,
    pub end: f32,
}

impl Letter {
    pub fn middle(self) -> f32 {
        (self.start + self.end) / 2.0
    }
}

/// A page's `edges`.
#[derive(Clone, Copy)]
pub struct Letters<'a>(pub &'a [f32]);

impl<'a> Letters<'a> {
    fn edges(self, run: &Run, count: usize) -> Option<&'a [[f32; 2]]> {
        self.0.as_chunks().0.get(run.first_edge?..)?.get(..count)
    }

    /// Whether one of the run's letters is drawn over the one before it.
    pub fn overlap(self, run: &Run) -> bool {
        let edges = self.edges(run, run.text.chars().count()).unwrap_or_default();
        edges.windows(2).any(|pair| 2.0 * pair[1][0] < pair[0][0] + pair[0][1])
    }

    /// Without edges, all are taken to be equally wide.
    pub fn of(self, run: &Run) -> Vec<Letter> {
        let count = run.text.chars().count();
        let edges = self.edges(run, count);
        let width = run.length / count as f32;
        let letter = |(index, character): (usize, char)| {
            let [start, end] = match edges {
                Some(edges) => edges[index].map(|edge| (edge - edges[0][0]).abs()),
                None => [index, index + 1].map(|at| at as f32 * width),
            };
            Letter { character, start, end }
        };
        run.text.chars().enumerate().map(letter).collect()
    }

    /// The run in pieces, each with what `judge` says of all of its letters. Spaces go with either side.
    pub fn split<T: PartialEq + Copy>(
        self,
        run: Run,
        mut judge: impl FnMut(Letter) -> T,
    ) -> Vec<(Run, T)> {
        let letters = self.of(&run);
        // Right-to-left text is not in the order of its places.
        if run.glyphs.is_some() && !letters.is_empty() {
            return vec![(run, judge(letters[letters.len() / 2]))];
        }
        let mut groups: Vec<(Range<usize>, T)> = Vec::new();
        for (index, &letter) in letters.iter().enumerate().filter(|(_, own)| own.character != ' ') {
            let verdict = judge(letter);
            match groups.last_mut() {
                Some((range, last)) if *last == verdict => range.end = index + 1,
                _ => groups.push((index..index + 1, verdict)),
            }
        }
        if let [(_, verdict)] = groups[..] {
            return vec![(run, verdict)];
        }
        let run = Run { text: String::new(), ..run };
        groups.into_iter().map(|(range, verdict)| (piece(&run, &letters, range), verdict)).collect()
    }
}

fn piece(run: &Run, letters: &[Letter], range: Range<usize>) -> Run {
    let (start, end) = (letters[range.start].start, letters[range.end - 1].end);
    let (sin, cos) = run.angle.to_radians().sin_cos();
    let mut piece = Run {
        text: letters[range.clone()].iter().map(|letter| letter.character).collect(),
        spaced: letters[..range.start].last().map_or(run.spaced, |last| last.character == ' '),
        x: run.x + start * cos,
        y: run.y + start * sin,
        length: (end - start).abs(),
        first_edge: run.first_edge.map(|first| first + range.start),
        ..run.clone()
    };
    piece.findings.starts_cell &= range.start == 0;
    piece.findings.address.take_if(|_| range.end < letters.len());
    piece
}
