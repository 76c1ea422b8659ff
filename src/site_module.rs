//! The small module that searches a site is this crate too, less what a site has no use for.

/// A site's index names the code that was built with it. So that code needs neither the first
/// format, nor packs, nor blocks of postings, and testing this constant leaves them out.
pub const IS_SITE_MODULE: bool = option_env!("CITELET_SITE_MODULE").is_some();
