//! Reads a built static site. Each page is read alone, and then all are cleaned together, since
//! only the whole site shows what is template, copy or stub.

mod attributes;
mod fragments;
mod page;
mod repeats;
mod titles;

pub use page::{Page, Skip};

/// Sets `skip` on the pages that no visitor wants as a result, and cleans the others.
pub fn clean(pages: &mut [Page]) {
    // A fixed order, so that the same site gives the same index.
    pages.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    if pages.iter().any(|page| page.is_marked) {
        let unmarked = kept(pages).filter(|page| !page.is_marked);
        unmarked.for_each(|page| page.skip = Some(Skip::Unmarked));
    }
    let steps = [
        titles::shorten,
        repeats::skip_copies,
        repeats::drop_template,
        repeats::skip_compilations,
        repeats::drop_shared_sections,
    ];
    for step in steps {
        step(&mut kept(pages).collect::<Vec<_>>());
    }
}

fn kept(pages: &mut [Page]) -> impl Iterator<Item = &mut Page> {
    pages.iter_mut().filter(|page| page.skip.is_none())
}
