//! Keeps the text of documents that have left the scope from coming back through earlier turns.

use super::{AskOptions, DrawnOn};
use crate::retrieval::DocumentInfo;
use std::{borrow::Cow, collections::HashSet};

/// The options without the turns that drew on other documents, and how many those were.
pub fn confine<'a>(
    options: &'a AskOptions,
    scope: &[DocumentInfo],
) -> (Cow<'a, AskOptions>, usize) {
    if options.history_sources.is_empty() && options.last_sources.is_none() {
        return (Cow::Borrowed(options), 0);
    }
    let known: HashSet<_> =
        scope.iter().flat_map(|one| [(&*one.library, &*one.source), ("", &*one.source)]).collect();
    let is_inside =
        |DrawnOn { library, source }: &DrawnOn| known.contains(&(&**library, &**source));
    let mut confined = options.clone();
    let mut sources = std::mem::take(&mut confined.history_sources);
    let mut last_sources = options.last_sources.iter().flatten();
    let history = &mut confined.search.history;
    sources.resize(history.len(), Vec::new());
    let mut stays: Vec<_> = sources.iter().map(|drawn_on| drawn_on.iter().all(is_inside)).collect();
    // Those are the last turn's sources, whether or not it names them.
    if !last_sources.all(|one| known.contains(&(&*one.library, &*one.source))) {
        stays.last_mut().into_iter().for_each(|last| *last = false);
        confined.last_sources = None;
    }
    confined.last_sources.take_if(|_| stays.last() == Some(&false));
    let mut each = stays.iter();
    history.retain(|_| each.next() == Some(&true));
    let left_out = stays.len() - history.len();
    (Cow::Owned(confined), left_out)
}
