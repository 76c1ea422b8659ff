//! The formats module. Structured values cross as JSON, and documents as `Document::to_bytes`.

mod errors;
mod markup;
mod site;
mod view;

use citelet_document::{Document, Error};
use citelet_formats::{Content, Entry, pdf};
use errors::{CallError, thrown};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, JsValue> {
    serde_json::from_str(json).map_err(|cause| thrown(CallError::InvalidJson { cause }))
}

/// A file, read as far as is possible without pdf.js or OCR.
#[wasm_bindgen]
pub struct Reading(Content);

#[wasm_bindgen]
impl Reading {
    #[wasm_bindgen(constructor)]
    pub fn new(path: &str, bytes: &[u8], has_ocr: Option<bool>) -> Result<Reading, JsValue> {
        let read = if has_ocr == Some(true) {
            citelet_formats::read_with_pictures
        } else {
            citelet_formats::read
        };
        read(path, bytes).map(Self).map_err(thrown)
    }

    #[wasm_bindgen(getter, unchecked_return_type = r#""document" | "pdf" | "image" | "zip""#)]
    pub fn kind(&self) -> String {
        match self.0 {
            Content::Document(_) | Content::Mail(_) => "document",
            Content::Pdf => "pdf",
            Content::Image => "image",
            Content::Zip(_) => "zip",
        }
        .into()
    }

    /// The files of a zip.
    pub fn entries(&self) -> String {
        let entries = if let Content::Zip(entries) = &self.0 { &entries[..] } else { &[] };
        serde_json::to_string(entries).expect("entries are plain data")
    }

    /// The names of a mail's PDFs and pictures, which the host must read and `attach`.
    pub fn attachments(&self) -> Vec<String> {
        let unread = if let Content::Mail(mail) = &self.0 { &mail.unread[..] } else { &[] };
        unread.iter().map(|attachment| attachment.name.clone()).collect()
    }

    #[wasm_bindgen(js_name = takeAttachment)]
    pub fn take_attachment(&mut self, index: usize) -> Vec<u8> {
        let Content::Mail(mail) = &mut self.0 else { return Vec::new() };
        std::mem::take(&mut mail.unread[index].bytes)
    }

    pub fn attach(&mut self, name: &str, document: &[u8]) {
        if let Content::Mail(mail) = &mut self.0 {
            mail.attach(name, Document::from_bytes(document));
        }
    }

    #[wasm_bindgen(js_name = attachFailure)]
    pub fn attach_failure(&mut self, name: &str, code: String, message: &str) {
        if let Content::Mail(mail) = &mut self.0 {
            mail.attach(name, Err(Error::new(code, message)));
        }
    }

    /// Takes the document out.
    pub fn document(&mut self) -> Result<Vec<u8>, JsValue> {
        match std::mem::replace(&mut self.0, Content::Zip(Vec::new())) {
            Content::Document(document) => Ok(document.to_bytes()),
            Content::Mail(mail) => Ok(mail.finish().map_err(thrown)?.to_bytes()),
            _ => Err(thrown(CallError::NotADocument)),
        }
    }
}

/// Unpacks one of a zip's entries from its own range of bytes.
#[wasm_bindgen]
pub fn unpack(entry: &str, packed: &[u8]) -> Result<Vec<u8>, JsValue> {
    from_json::<Entry>(entry)?.unpack(packed).map_err(thrown)
}

/// The pages of a PDF or an image.
#[wasm_bindgen]
#[derive(Default)]
pub struct Pages(pdf::Pages);

#[wasm_bindgen]
impl Pages {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn set(
        &mut self,
        number: u32,
        page: &str,
        edges: Option<Vec<f32>>,
        shapes: Option<Vec<f32>>,
    ) -> Result<(), JsValue> {
        let (edges, shapes) =
            (edges.unwrap_or_default(), pdf::Shape::list(&shapes.unwrap_or_default()));
        self.0.set(number, pdf::Page { edges, shapes, ..from_json(page)? });
        Ok(())
    }

    pub fn attach(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.attach(name, bytes);
    }

    #[wasm_bindgen(js_name = inNeedOfOcr)]
    pub fn in_need_of_ocr(&self) -> Vec<u32> {
        self.0.in_need_of_ocr()
    }

    /// A list of pages, each with the areas of its pictures.
    #[wasm_bindgen(js_name = takePictures)]
    pub fn take_pictures(&mut self) -> String {
        serde_json::to_string(&self.0.take_pictures()).expect("areas are plain data")
    }

    #[wasm_bindgen(js_name = addPicture)]
    pub fn add_picture(&mut self, number: u32, area: &str, read: &str) -> Result<(), JsValue> {
        self.0.add_picture(number, from_json(area)?, from_json(read)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = finishImage)]
    pub fn finish_image(&mut self, path: &str) -> Result<Vec<u8>, JsValue> {
        let document =
            std::mem::take(&mut self.0).finish("image", path, &pdf::Properties::default());
        Ok(document.map_err(thrown)?.to_bytes())
    }

    #[wasm_bindgen(js_name = finishPdf)]
    pub fn finish_pdf(
        &mut self,
        path: &str,
        properties: &str,
        has_ocr: bool,
    ) -> Result<Reading, JsValue> {
        let pages = std::mem::take(&mut self.0);
        citelet_formats::read_pages(path, pages, &from_json(properties)?, has_ocr)
            .map(Reading)
            .map_err(thrown)
    }
}

/// A document as `citelet extract` prints it.
#[wasm_bindgen(js_name = toJson)]
pub fn to_json(document: &[u8], with_boxes: bool) -> Result<String, JsValue> {
    Ok(view::json(&Document::from_bytes(document).map_err(thrown)?, with_boxes))
}
