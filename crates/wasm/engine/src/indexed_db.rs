//! The store in IndexedDB: one database for each library, locked through Web Locks.
//!
//! A value can only be read whole, and a slice of a `Blob` takes several times as long as a small
//! value. So a pack is cut into records, the first of which has the blob's own key.

use crate::web_lock::web_lock;
use async_trait::async_trait;
use citelet::{
    Error, Result,
    storage::{BlobId, BlobRange, BlobSource, Lock, Store, is_pack, too_new},
};
use citelet_web_host::{HostError, bytes_of, error_from};
use js_sys::{Array, Object, Promise, Reflect, Uint8Array};
use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DomException, IdbDatabase, IdbFactory, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransaction,
};

/// Of the layout of object stores. The manifest has a version of its own.
const VERSION: f64 = 1.0;
const BLOBS: &str = "blobs";
const STATE: &str = "state";
const MANIFEST: &str = "manifest";
/// A judgement: smaller records are slower to write, and no quicker to read.
const RECORD_BYTES: usize = 16 << 10;
/// Begins the keys of a pack's further records, which so sort after every blob's own key.
const FURTHER: &str = "~";
/// A transaction that reads holds up those that write, so it serves only so many reads in a row.
const READS_A_TRANSACTION: usize = 16;

type Record = (BlobId, usize);

fn record_key(id: BlobId, record: usize) -> JsValue {
    if record == 0 { id.to_string() } else { format!("{FURTHER}{id}/{record:05}") }.into()
}

fn further_records(id: BlobId) -> Result<IdbKeyRange, JsValue> {
    IdbKeyRange::bound(&record_key(id, 1), &format!("{FURTHER}{id}/{FURTHER}").into())
}

/// One request for records that follow each other.
fn request_run(store: &IdbObjectStore, run: &[Record]) -> Result<IdbRequest, JsValue> {
    let key = |&(id, record): &Record| record_key(id, record);
    match run {
        [first, .., last] => {
            store.get_all_with_key(&IdbKeyRange::bound(&key(first), &key(last))?.into())
        }
        _ => store.get(&key(&run[0])),
    }
}

/// The records that a range touches, each with the range's part of it.
fn by_record(range: &Range<u32>) -> impl Iterator<Item = (usize, Range<u32>)> {
    let (Range { start, end }, size) = (range.clone(), RECORD_BYTES as u32);
    (start / size..end.div_ceil(size)).map(move |record| {
        (record as usize, start.saturating_sub(record * size)..size.min(end - record * size))
    })
}

#[wasm_bindgen]
extern "C" {
    /// web-sys offers the durability option only as an unstable API.
    type Transactions;
    #[wasm_bindgen(method, catch)]
    fn transaction(
        this: &Transactions,
        store: &str,
        mode: &str,
        options: &Object,
    ) -> Result<IdbTransaction, JsValue>;
}

fn name_of(error: &JsValue) -> Option<String> {
    error.dyn_ref::<DomException>().map(DomException::name)
}

fn failure(error: JsValue) -> Error {
    match name_of(&error).as_deref() {
        Some("QuotaExceededError") => HostError::QuotaExceeded.into(),
        Some("InvalidStateError") => HostError::DatabaseClosed.into(),
        _ => HostError::DatabaseFailed { cause: &error_from(&error, "").message }.into(),
    }
}

async fn result_of(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let done = Promise::new(&mut |resolve, _| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&resolve));
    });
    JsFuture::from(done).await?;
    request.error()?.map_or_else(|| request.result(), |error| Err(error.into()))
}

/// Only `complete` means saved: a full quota may abort a transaction whose every request succeeded.
fn completion(store: &IdbObjectStore) -> impl Future<Output = Result<(), JsValue>> + use<> {
    let transaction = store.transaction();
    let done = JsFuture::from(Promise::new(&mut |resolve, reject| {
        transaction.set_oncomplete(Some(&resolve));
        transaction.set_onabort(Some(&reject));
    }));
    async move { done.await.map(drop).map_err(|event| transaction.error().map_or(event, JsValue::from)) }
}

pub struct IndexedDb {
    database: IdbDatabase,
    /// The transaction of the last read by ranges, and how many it has served.
    reading: RefCell<Option<(IdbObjectStore, usize)>>,
}

impl IndexedDb {
    /// `None` if there is no such database and `create` is false.
    pub async fn open(name: &str, create: bool) -> Result<Option<Self>> {
        let unavailable = |_| HostError::NoIndexedDb;
        let factory: IdbFactory = Reflect::get(&js_sys::global(), &"indexedDB".into())
            .map_err(unavailable)?
            .unchecked_into();
        let request = factory.open(name).map_err(unavailable)?;
        let upgrade = Closure::<dyn Fn()>::new({
            let request = request.clone();
            move || match (
                request.result().map(IdbDatabase::unchecked_from_js),
                request.transaction(),
            ) {
                (Ok(database), _) if create => [BLOBS, STATE]
                    .into_iter()
                    .for_each(|store| drop(database.create_object_store(store))),
                (_, transaction) => drop(transaction.map(|transaction| transaction.abort())),
            }
        });
        request.set_onupgradeneeded(Some(upgrade.as_ref().unchecked_ref()));
        let database: IdbDatabase = match result_of(&request).await {
            Ok(database) => database.unchecked_into(),
            Err(error) if !create && name_of(&error).as_deref() == Some("AbortError") => {
                return Ok(None);
            }
            Err(error) => return Err(failure(error)),
        };
        if database.version() > VERSION {
            database.close();
            return Err(too_new());
        }
        // Until every tab has closed it, a database cannot be deleted.
        let close = Closure::once_into_js({
            let database = database.clone();
            move || database.close()
        });
        database.set_onversionchange(Some(close.unchecked_ref()));
        Ok(Some(Self { database, reading: RefCell::default() }))
    }

    fn store(&self, name: &str, mode: &str) -> Result<IdbObjectStore, JsValue> {
        let options = Object::new();
        if mode == "readwrite" {
            Reflect::set(&options, &"durability".into(), &"strict".into())?;
        }
        self.database
            .unchecked_ref::<Transactions>()
            .transaction(name, mode, &options)?
            .object_store(name)
    }

    /// A read that follows straight on another finds its transaction still active, and is spared
    /// the wait for a new one. Only a request tells whether it is.
    fn request_runs(&self, runs: &[&[Record]]) -> Result<Vec<IdbRequest>, JsValue> {
        let request = |store: &IdbObjectStore| -> Result<Vec<_>, _> {
            runs.iter().map(|run| request_run(store, run)).collect()
        };
        let mut reading = self.reading.borrow_mut();
        if let Some((store, reads)) = reading.as_mut().filter(|it| it.1 < READS_A_TRANSACTION)
            && let Ok(requests) = request(store)
        {
            *reads += 1;
            return Ok(requests);
        }
        request(&reading.insert((self.store(BLOBS, "readonly")?, 1)).0)
    }

    /// Those of the records that are there.
    async fn read_records(&self, wanted: &[Record]) -> Result<BTreeMap<Record, JsValue>, JsValue> {
        let follows = |a: &Record, b: &Record| a.1 > 0 && *b == (a.0, a.1 + 1);
        let runs = Vec::from_iter(wanted.chunk_by(follows));
        let requests = self.request_runs(&runs)?;
        // Requests end in the order in which they were made.
        if let Some(last) = requests.last() {
            result_of(last).await?;
        }
        let mut found = BTreeMap::new();
        for (run, request) in runs.into_iter().zip(requests) {
            let result = request.result()?;
            let values = if run.len() == 1 { vec![result] } else { Array::from(&result).to_vec() };
            // Where one is missing, nothing tells which the others are.
            if values.len() == run.len() {
                found.extend(run.iter().copied().zip(values));
            }
        }
        Ok(found)
    }

    async fn get(&self, store: &str, key: &str) -> Result<Option<Vec<u8>>> {
        let value = async { result_of(&self.store(store, "readonly")?.get(&key.into())?).await };
        match value.await {
            // The browser keeps a large value in a file of its own, and says this when that is gone.
            Err(error) if name_of(&error).as_deref() == Some("NotReadableError") => Ok(None),
            value => Ok(bytes_of(&value.map_err(failure)?)),
        }
    }

    async fn change_blobs(
        &self,
        change: impl FnOnce(&IdbObjectStore) -> Result<(), JsValue>,
    ) -> Result<()> {
        let store = self.store(BLOBS, "readwrite").map_err(failure)?;
        change(&store).map_err(failure)?;
        completion(&store).await.map_err(failure)
    }
}

impl Drop for IndexedDb {
    fn drop(&mut self) {
        self.database.close();
    }
}

#[async_trait(?Send)]
impl BlobSource for IndexedDb {
    async fn read_manifest(&self) -> Result<Option<Vec<u8>>> {
        self.get(STATE, MANIFEST).await
    }

    async fn read_blob(&self, id: BlobId) -> Result<Option<Vec<u8>>> {
        let Some(mut bytes) = self.get(BLOBS, &id.to_string()).await? else { return Ok(None) };
        if bytes.len() == RECORD_BYTES && is_pack(&bytes) {
            let rest = async {
                let store = self.store(BLOBS, "readonly")?;
                // With the first again, since a writer may have deleted the pack meanwhile.
                let first = store.get_key(&record_key(id, 0))?;
                let rest =
                    result_of(&store.get_all_with_key(&further_records(id)?.into())?).await?;
                Ok((!first.result()?.is_undefined()).then(|| Array::from(&rest)))
            };
            let Some(rest) = rest.await.map_err(failure)? else { return Ok(None) };
            rest.iter().for_each(|record| bytes.extend(bytes_of(&record).unwrap_or_default()));
        }
        Ok(Some(bytes))
    }

    async fn read_ranges(&self, ranges: &[BlobRange]) -> Result<Vec<Option<Vec<u8>>>> {
        let mut wanted = BTreeSet::new();
        for (id, range) in ranges {
            wanted.extend(by_record(range).map(|(record, _)| (*id, record)));
        }
        let records = self.read_records(&Vec::from_iter(wanted)).await.map_err(failure)?;
        let bytes_in = |(id, range): &BlobRange| {
            let mut bytes = Vec::with_capacity(range.len());
            for (record, part) in by_record(range) {
                let own = records.get(&(*id, record))?.dyn_ref::<Uint8Array>()?;
                bytes.extend(own.subarray(part.start, part.end).to_vec());
            }
            Some(bytes)
        };
        Ok(ranges.iter().map(bytes_in).collect())
    }
}

#[async_trait(?Send)]
impl Store for IndexedDb {
    async fn lock(&self) -> Result<Lock> {
        web_lock(&self.database.name()).await.map_err(failure)
    }

    async fn claim(&self, job: &str) -> Result<Lock> {
        web_lock(&format!("{job} {}", self.database.name())).await.map_err(failure)
    }

    async fn write_blobs(&self, blobs: Vec<(BlobId, Vec<u8>)>) -> Result<()> {
        let put = |store: &IdbObjectStore, (id, bytes): (BlobId, Vec<u8>)| {
            let size = if is_pack(&bytes) { RECORD_BYTES } else { bytes.len().max(1) };
            // A copy, since a view would store the whole of wasm's memory.
            bytes.chunks(size).enumerate().try_for_each(|(record, bytes)| {
                store.put_with_key(&Uint8Array::from(bytes), &record_key(id, record)).map(drop)
            })
        };
        self.change_blobs(|store| blobs.into_iter().try_for_each(|blob| put(store, blob))).await
    }

    async fn swap_manifest(&self, expected: Option<&[u8]>, next: &[u8]) -> Result<bool> {
        let swap = async {
            let store = self.store(STATE, "readwrite")?;
            let done = completion(&store);
            // This resumes in a microtask of the request's event, while the transaction is still active.
            let is_unchanged =
                bytes_of(&result_of(&store.get(&MANIFEST.into())?).await?).as_deref() == expected;
            if is_unchanged {
                store.put_with_key(&Uint8Array::from(next), &MANIFEST.into())?;
            }
            done.await.map(|()| is_unchanged)
        };
        swap.await.map_err(failure)
    }

    async fn list_blobs(&self) -> Result<Vec<BlobId>> {
        let keys = async {
            let own = IdbKeyRange::upper_bound(&FURTHER.into())?;
            result_of(&self.store(BLOBS, "readonly")?.get_all_keys_with_key(&own)?).await
        };
        let keys: Array = keys.await.map_err(failure)?.unchecked_into();
        Ok(keys.iter().filter_map(|key| BlobId::parse(&key.as_string()?)).collect())
    }

    async fn delete_blobs(&self, ids: &[BlobId]) -> Result<()> {
        self.change_blobs(|store| {
            ids.iter().try_for_each(|&id| {
                store.delete(&record_key(id, 0))?;
                store.delete(&further_records(id)?.into()).map(drop)
            })
        })
        .await
    }
}
