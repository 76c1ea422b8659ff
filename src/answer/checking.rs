//! The `check` stage.

use super::run::Run;
use crate::{
    cite::{CitedText, check},
    context::Source,
};

impl Run<'_> {
    pub async fn check(&self, text: &str, sources: &[Source]) -> CitedText {
        check(text, sources)
    }
}
