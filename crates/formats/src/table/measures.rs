//! Numbers with a unit or a currency in letters, which are values though they have a word.

use super::{cells::is_numeric, grid::Grid};

/// In characters. A longer word beside a number makes it a label.
const LONGEST_UNIT: usize = 6;

/// Whether the unit comes first, if the cell is such as `60 kg` or `R$ 5.00`.
fn unit_leads(cell: &str) -> Option<bool> {
    let shown = cell.split(" (=").next()?;
    let start = shown.find(|c: char| c.is_ascii_digit())?;
    let end = shown.rfind(|c: char| c.is_ascii_digit())? + 1;
    let is_sign = |c: char| " -−+()~".contains(c);
    let (before, after) =
        (shown[..start].trim_matches(is_sign), shown[end..].trim_matches(is_sign));
    let has_cents = shown[start..end].contains(['.', ',']);
    let is_currency =
        before.chars().count() <= 3 && (before.ends_with(['$', '£', '¥']) || has_cents);
    let is_unit = after.chars().count() <= LONGEST_UNIT && !after.contains(' ');
    let fits = if before.is_empty() { is_unit } else { is_currency && after.is_empty() };
    (fits && is_numeric(&shown[start..end]) && !is_numeric(shown)).then_some(!before.is_empty())
}

pub fn is_measure(cell: &str) -> bool {
    unit_leads(cell).is_some()
}

impl Grid {
    /// Whether a row has a measure above a like one. Above others, `3 months` or `5 kg` names a column.
    pub(super) fn has_measures(&self, index: usize) -> bool {
        let below = |column| self.get(self.number(index + 1), column).and_then(unit_leads);
        index + 1 < self.row_count()
            && self.row(index).any(|(column, text)| {
                unit_leads(text).is_some_and(|own| below(column) == Some(own))
            })
    }
}
