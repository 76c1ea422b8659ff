//! Verified reads of blobs and pieces, through the cache or past it.

use super::{
    BlobId, BlobRange, BlobSource, Piece, Weighed, cache::Cache, coalesce, pack::MAX_PACK_BYTES,
};
use crate::{Result, site_module::IS_SITE_MODULE};
use futures::future::LocalBoxFuture;
use rustc_hash::FxHashSet;
use std::{cell::RefCell, rc::Rc};

/// Bounds the requests in flight, and what they hold outside the cache.
const PIECES_AT_A_TIME: usize = 256;
/// Enough for any one step of a query.
const REMOTE_PIECES_AT_A_TIME: usize = 2048;

pub struct Blobs {
    source: Rc<dyn BlobSource>,
    cache: RefCell<Cache>,
}

impl Blobs {
    pub fn new(source: Rc<dyn BlobSource>) -> Self {
        Self { source, cache: RefCell::new(Cache::new()) }
    }

    pub async fn manifest(&self) -> Result<Option<Vec<u8>>> {
        self.source.read_manifest().await
    }

    pub fn is_remote(&self) -> bool {
        !IS_SITE_MODULE && self.source.is_remote()
    }

    pub async fn has_all(&self, ids: &[BlobId]) -> Result<bool> {
        let first_bytes = Vec::from_iter(ids.iter().map(|&id| (id, 0..1)));
        Ok(self.source.read_ranges(&first_bytes).await?.iter().all(Option::is_some))
    }

    /// A whole blob, past the cache.
    pub async fn read(&self, id: BlobId) -> Result<Vec<u8>> {
        let bytes = self.source.read_blob(id).await?.ok_or_else(|| id.missing())?;
        id.verify(&bytes)?;
        Ok(bytes)
    }

    /// The encoded value in what [`encode_deflated`](super::encode_deflated) wrote to this blob.
    pub async fn inflate_value(&self, id: BlobId, bytes: &[u8]) -> Result<Vec<u8>> {
        self.source.inflate(bytes.get(1..).unwrap_or_default()).await.ok_or_else(|| id.damaged())
    }

    /// The pieces as they are stored, past the cache, in one round trip.
    pub async fn stored(&self, pieces: &[Piece]) -> Result<Vec<Vec<u8>>> {
        let read = async |piece: &Piece| match piece.in_pack {
            Some(_) => Ok(Vec::new()),
            None => self.read(piece.blob).await,
        };
        let wholes = crate::join::all(pieces.iter().map(read));
        let (mut all, in_packs) = futures::try_join!(wholes, self.in_packs(pieces))?;
        let places = all.iter_mut().zip(pieces).filter(|(_, piece)| piece.in_pack.is_some());
        places.zip(in_packs).for_each(|((place, _), bytes)| *place = bytes);
        Ok(all)
    }

    /// Those of the pieces that lie in packs. Neighbours are read as one range.
    async fn in_packs(&self, pieces: &[Piece]) -> Result<Vec<Vec<u8>>> {
        let pieces = Vec::from_iter(pieces.iter().filter(|piece| piece.in_pack.is_some()));
        if let Some(piece) = pieces.iter().find(|piece| piece.range().end > MAX_PACK_BYTES) {
            return Err(piece.blob.damaged());
        }
        let runs = || pieces.chunk_by(|a, b| a.blob == b.blob && a.range().end == b.offset());
        let ranges: Vec<BlobRange> = runs()
            .map(|run| (run[0].blob, run[0].offset()..run[run.len() - 1].range().end))
            .collect();
        let mut found = Vec::with_capacity(pieces.len());
        if ranges.is_empty() {
            return Ok(found);
        }
        let replies = match self.is_remote() {
            true => coalesce::read(&*self.source, &ranges).await?,
            false => self.source.read_ranges(&ranges).await?,
        };
        let mut replies = replies.into_iter();
        for run in runs() {
            let bytes = replies.next().flatten().ok_or_else(|| run[0].blob.missing())?;
            let mut rest = &bytes[..];
            for piece in run {
                let is_sound =
                    |own: &&[u8]| piece.in_pack.is_some_and(|(_, sum)| sum == Piece::checksum(own));
                let own = rest.split_off(..piece.length as usize).filter(is_sound);
                found.push(own.ok_or_else(|| piece.blob.damaged())?.to_vec());
            }
        }
        Ok(found)
    }

    pub async fn content_of(&self, piece: &Piece, stored: Vec<u8>) -> Result<Vec<u8>> {
        match piece.is_deflated {
            true => self.source.inflate(&stored).await.ok_or_else(|| piece.blob.damaged()),
            false => Ok(stored),
        }
    }

    /// What the pieces hold, past the cache.
    pub fn contents<'a>(&'a self, pieces: &'a [Piece]) -> LocalBoxFuture<'a, Result<Vec<Vec<u8>>>> {
        // Boxed, since the compiler keeps a branch that awaits, even one that is never taken.
        if IS_SITE_MODULE {
            let read = move |piece: &'a Piece| async move {
                self.content_of(piece, self.read(piece.blob).await?).await
            };
            return Box::pin(crate::join::all(pieces.iter().map(read)));
        }
        Box::pin(self.contents_anywhere(pieces))
    }

    async fn contents_anywhere(&self, pieces: &[Piece]) -> Result<Vec<Vec<u8>>> {
        let mut all = self.stored(pieces).await?;
        for (piece, bytes) in pieces.iter().zip(&mut all) {
            *bytes = self.content_of(piece, std::mem::take(bytes)).await?;
        }
        Ok(all)
    }

    /// What the pieces hold. Each is read once, however often it is named.
    pub async fn cached(&self, pieces: &[Piece]) -> Result<Vec<Rc<Vec<u8>>>> {
        let mut all = Vec::with_capacity(pieces.len());
        // Only ranges are joined into fewer requests.
        let are_ranges = self.is_remote() && pieces.iter().any(|piece| piece.in_pack.is_some());
        let most = if are_ranges { REMOTE_PIECES_AT_A_TIME } else { PIECES_AT_A_TIME };
        for pieces in pieces.chunks(most) {
            // Each piece's content, or its place among those to be read.
            let (mut found, mut wanted) = (Vec::new(), Vec::<Piece>::new());
            for piece in pieces {
                let known = self.cache.borrow_mut().get::<Vec<u8>>(piece.blob, piece.offset());
                found.push(known.ok_or_else(|| {
                    wanted.iter().position(|other| other == piece).unwrap_or_else(|| {
                        wanted.push(*piece);
                        wanted.len() - 1
                    })
                }));
            }
            let mut read = Vec::new();
            if !wanted.is_empty() {
                for (piece, bytes) in wanted.iter().zip(self.contents(&wanted).await?) {
                    read.push(self.keep(piece.blob, piece.offset(), bytes));
                }
            }
            for known in found {
                all.push(known.unwrap_or_else(|at| read[at].clone()));
            }
        }
        Ok(all)
    }

    pub async fn cached_one(&self, piece: Piece) -> Result<Rc<Vec<u8>>> {
        self.cached(&[piece]).await?.pop().ok_or_else(|| piece.blob.missing())
    }

    /// What `load` makes of a blob, or of whatever `id` is the hash of, while the budget has room.
    pub async fn kept<T: Weighed>(
        &self,
        id: BlobId,
        load: impl Future<Output = Result<T>>,
    ) -> Result<Rc<T>> {
        let known = self.cache.borrow_mut().get(id, 0);
        match known {
            Some(value) => Ok(value),
            None => Ok(self.keep(id, 0, load.await?)),
        }
    }

    fn keep<T: Weighed>(&self, id: BlobId, offset: u32, value: T) -> Rc<T> {
        self.cache.borrow_mut().put(id, offset, value)
    }

    /// Frees what was read from blobs that have been deleted.
    pub fn forget(&self, ids: &[BlobId]) {
        let ids = FxHashSet::from_iter(ids);
        self.cache.borrow_mut().forget(|id| ids.contains(id));
    }

    pub fn set_budget(&self, bytes: usize) {
        let mut cache = self.cache.borrow_mut();
        cache.budget = bytes;
        cache.shrink_to(bytes);
    }

    /// How much more can be read ahead without crowding what queries bring in.
    pub fn room(&self) -> usize {
        self.cache.borrow().room()
    }

    pub fn cached_bytes(&self) -> usize {
        self.cache.borrow().bytes
    }
}

/// [`Blobs::cached`] for pieces of several libraries, with one round trip for each.
pub async fn cached_across(pieces: &[(&Blobs, Piece)]) -> Result<Vec<Rc<Vec<u8>>>> {
    let mut all = Vec::with_capacity(pieces.len());
    for run in pieces.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
        all.append(&mut run[0].0.cached(&Vec::from_iter(run.iter().map(|one| one.1))).await?);
    }
    Ok(all)
}
