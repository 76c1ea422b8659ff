use crate::Input;
use citelet_document::Result;

/// Runs an encoder over one window of tokens.
pub trait Runtime {
    fn max_tokens(&self) -> usize;
    /// The last layer's states, a row for each token, and their width. With `first_only`, rows after
    /// the first may be left out; a model that pools by itself returns one row.
    fn run(&mut self, input: &Input, first_only: bool) -> Result<(&[f32], usize)>;

    /// Whether the model has turned out to pool by itself. It then has its dense layers too.
    fn pools(&self) -> bool {
        false
    }
}
