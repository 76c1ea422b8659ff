use super::BLOB_MISSING;
use crate::Result;

/// Readers take no lock, so a writer may delete a blob under them. They then `reload` the state and
/// start again. If the state has not changed, the blob is really gone.
pub async fn retry_on_missing_blob<State: PartialEq, T>(
    mut state: State,
    mut read: impl AsyncFnMut(&State) -> Result<T>,
    reload: impl AsyncFn() -> Result<State>,
) -> Result<T> {
    loop {
        let error = match read(&state).await {
            Err(error) if error.code == BLOB_MISSING => error,
            result => return result,
        };
        let latest = reload().await?;
        if latest == state {
            return Err(error);
        }
        state = latest;
    }
}
