use serde::{Deserialize, Serialize};

/// A document passes when it meets every condition given; a list is met by any of its entries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Filter {
    pub sources: Option<Vec<String>>,
    pub folders: Option<Vec<String>>,
    pub formats: Option<Vec<String>>,
    pub tags: Option<Vec<String>>,
    /// The first date to include: `YYYY`, `YYYY-MM` or `YYYY-MM-DD`.
    pub from: Option<String>,
    /// The last date to include.
    pub to: Option<String>,
}
