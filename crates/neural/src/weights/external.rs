//! An ONNX file may keep its weights in other files. They are moved into it once, so that both
//! runtimes, the cache and a site know only one file. All other fields are copied unread.

use crate::errors::ModelError;
use citelet_document::Result;
use prost::{
    Message,
    encoding::{
        DecodeContext, WireType, decode_key, decode_varint, encode_key, encode_varint, skip_field,
    },
};
use std::collections::BTreeSet;

// Numbers of fields in onnx.proto.
const GRAPH: u32 = 7;
const INITIALIZER: u32 = 5;
const RAW_DATA: u32 = 9;
const EXTERNAL_DATA: u32 = 13;
const DATA_LOCATION: u32 = 14;

#[derive(Message)]
struct Entry {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(string, tag = "2")]
    value: String,
}

#[derive(Default)]
struct Place {
    file: String,
    offset: usize,
    length: Option<usize>,
}

struct Field<'a> {
    number: u32,
    whole: &'a [u8],
    /// Of a field that has a length.
    content: &'a [u8],
}

fn fields(mut message: &[u8]) -> Result<Vec<Field<'_>>> {
    let mut all = Vec::new();
    while !message.is_empty() {
        let (start, broken) = (message, |_| ModelError::NotOnnx);
        let (number, kind) = decode_key(&mut message).map_err(broken)?;
        let value = message;
        skip_field(kind, number, &mut message, DecodeContext::default()).map_err(broken)?;
        let mut content = &value[..value.len() - message.len()];
        if kind == WireType::LengthDelimited {
            decode_varint(&mut content).map_err(broken)?;
        }
        all.push(Field { number, whole: &start[..start.len() - message.len()], content });
    }
    Ok(all)
}

fn push_field(number: u32, content: &[u8], out: &mut Vec<u8>) {
    encode_key(number, WireType::LengthDelimited, out);
    encode_varint(content.len() as u64, out);
    out.extend_from_slice(content);
}

/// `None` for a tensor that holds its own data.
fn place_of(tensor: &[Field]) -> Result<Option<Place>> {
    let mut found = None;
    for field in tensor.iter().filter(|field| field.number == EXTERNAL_DATA) {
        let Entry { key, value } = Entry::decode(field.content).map_err(|_| ModelError::NotOnnx)?;
        let (place, number) = (found.get_or_insert_with(Place::default), value.parse::<usize>());
        match &*key {
            "location" => place.file = value,
            "offset" => place.offset = number.map_err(|_| ModelError::NotOnnx)?,
            "length" => place.length = Some(number.map_err(|_| ModelError::NotOnnx)?),
            _ => {}
        }
    }
    Ok(found)
}

fn inner(message: &[u8], number: u32) -> Result<impl Iterator<Item = &[u8]>> {
    Ok(fields(message)?.into_iter().filter(move |it| it.number == number).map(|it| it.content))
}

/// The paths, from the ONNX file's folder, of the files that have its weights.
pub fn external_files(onnx: &[u8]) -> Result<Vec<String>> {
    let mut files = BTreeSet::new();
    for graph in inner(onnx, GRAPH)? {
        for tensor in inner(graph, INITIALIZER)? {
            files.extend(place_of(&fields(tensor)?)?.map(|place| place.file));
        }
    }
    // A model must not have other files of the device read, or other hosts called.
    let leaves = |name: &&String| name.split(['/', '\\']).any(|step| matches!(step, "" | ".."));
    match files.iter().find(leaves) {
        Some(name) => Err(ModelError::ExternalPath { name }.into()),
        None => Ok(files.into_iter().collect()),
    }
}

/// The message, with each field of this number as `change` makes it.
fn rewrite(
    message: &[u8],
    number: u32,
    change: &dyn Fn(&[u8]) -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    for field in fields(message)? {
        match field.number == number {
            true => push_field(number, &change(field.content)?, &mut out),
            false => out.extend_from_slice(field.whole),
        }
    }
    Ok(out)
}

/// `files` are the contents of its [`external_files`], in their order.
pub fn with_external_data(onnx: &[u8], files: &[Vec<u8>]) -> Result<Vec<u8>> {
    let names = external_files(onnx)?;
    let fill = |tensor: &[u8]| {
        let own = fields(tensor)?;
        let Some(Place { file: name, offset, length }) = place_of(&own)? else {
            return Ok(tensor.to_vec());
        };
        let file = names.iter().zip(files).find(|(own, _)| **own == name);
        let rest = file.and_then(|(_, bytes)| bytes.get(offset..));
        let data = rest.and_then(|rest| rest.get(..length.unwrap_or(rest.len())));
        let mut out = Vec::new();
        for field in own.iter().filter(|it| ![EXTERNAL_DATA, DATA_LOCATION].contains(&it.number)) {
            out.extend_from_slice(field.whole);
        }
        push_field(RAW_DATA, data.ok_or(ModelError::ExternalRange { name: &name })?, &mut out);
        Ok(out)
    };
    rewrite(onnx, GRAPH, &|graph| rewrite(graph, INITIALIZER, &fill))
}
