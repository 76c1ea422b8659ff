//! Little-endian fields. What lies past the end reads as zero or as empty, which is what these
//! formats mean by a structure that an older version wrote shorter.

pub trait Bytes {
    fn part(&self, start: usize, length: usize) -> &[u8];

    fn after(&self, start: usize) -> &[u8] {
        self.part(start, usize::MAX)
    }

    fn array_at<const N: usize>(&self, at: usize) -> [u8; N] {
        self.part(at, N).try_into().unwrap_or([0; N])
    }

    fn u8_at(&self, at: usize) -> u8 {
        u8::from_le_bytes(self.array_at(at))
    }

    fn u16_at(&self, at: usize) -> u16 {
        u16::from_le_bytes(self.array_at(at))
    }

    fn i16_at(&self, at: usize) -> i16 {
        self.u16_at(at) as i16
    }

    fn u32_at(&self, at: usize) -> u32 {
        u32::from_le_bytes(self.array_at(at))
    }

    /// An offset or a length of 32 bits.
    fn size_at(&self, at: usize) -> usize {
        self.u32_at(at) as usize
    }
}

impl Bytes for [u8] {
    fn part(&self, start: usize, length: usize) -> &[u8] {
        let rest = self.get(start..).unwrap_or_default();
        &rest[..length.min(rest.len())]
    }
}

/// Reads fields that follow each other.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, length: usize) -> &'a [u8] {
        let taken = self.0.part(0, length);
        self.0 = self.0.after(length);
        taken
    }

    pub fn u8(&mut self) -> u8 {
        self.take(1).u8_at(0)
    }

    pub fn u16(&mut self) -> u16 {
        self.take(2).u16_at(0)
    }

    pub fn u32(&mut self) -> u32 {
        self.take(4).u32_at(0)
    }

    /// A count of 16 bits, and so many of something `size` bytes long.
    pub fn counted(&mut self, size: usize) -> &'a [u8] {
        let count = usize::from(self.u16());
        self.take(count * size)
    }

    /// A length of 32 bits, and so many bytes.
    pub fn sized(&mut self) -> &'a [u8] {
        let length = self.u32() as usize;
        self.take(length)
    }

    /// The bytes up to a zero, which is skipped.
    pub fn terminated(&mut self) -> &'a [u8] {
        let text = self.take(self.0.iter().take_while(|&&byte| byte != 0).count());
        self.take(1);
        text
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

pub fn units(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.chunks_exact(2).map(|pair| pair.u16_at(0))
}

/// UTF-16 text, up to a zero if it has one.
pub fn utf16(bytes: &[u8]) -> String {
    String::from_utf16_lossy(&Vec::from_iter(units(bytes).take_while(|&unit| unit != 0)))
}

/// Text in a Windows code page, up to a zero. Where the page is not known, it is guessed.
pub fn in_code_page(bytes: &[u8], page: Option<u16>) -> String {
    let bytes = Fields(bytes).terminated();
    let stated = page.and_then(codepage::to_encoding_no_replacement);
    let stated = stated.filter(|encoding| !encoding.name().starts_with("UTF-16"));
    match stated.map(|encoding| encoding.decode_without_bom_handling(bytes)) {
        Some((text, false)) => text.into_owned(),
        _ => String::from_utf8(bytes.into())
            .unwrap_or_else(|_| crate::encoding::guess(bytes).decode(bytes).0.into_owned()),
    }
}
