//! Runs futures side by side. `futures::future::try_join_all` does the same, but its scheduler is
//! compiled anew for every kind of future, which the search module has no room for.

use crate::Result;
use std::{future::poll_fn, pin::Pin, task::Poll};

type Job<'a> = Pin<Box<dyn Future<Output = Result<()>> + 'a>>;

/// The results in order, or the first error. Meant for up to a few hundred futures.
pub async fn all<T>(
    futures: impl IntoIterator<Item = impl Future<Output = Result<T>>>,
) -> Result<Vec<T>> {
    let futures: Vec<_> = futures.into_iter().collect();
    let mut results: Vec<Option<T>> = futures.iter().map(|_| None).collect();
    let mut jobs: Vec<Job> = Vec::new();
    for (future, result) in futures.into_iter().zip(&mut results) {
        jobs.push(Box::pin(async move { future.await.map(|value| *result = Some(value)) }));
    }
    run(jobs).await?;
    Ok(results.into_iter().flatten().collect())
}

fn run(mut jobs: Vec<Job>) -> impl Future<Output = Result<()>> {
    poll_fn(move |context| {
        let mut outcome = Ok(());
        jobs.retain_mut(|job| match job.as_mut().poll(context) {
            Poll::Ready(result) => {
                outcome = outcome.clone().and(result);
                false
            }
            Poll::Pending => true,
        });
        if jobs.is_empty() || outcome.is_err() { Poll::Ready(outcome) } else { Poll::Pending }
    })
}
