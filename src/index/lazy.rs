use crate::Result;
use std::cell::OnceCell;

/// Two callers may both load; the first to finish is kept.
pub async fn lazily<T>(cell: &OnceCell<T>, load: impl Future<Output = Result<T>>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = load.await?;
    Ok(cell.get_or_init(|| value))
}
