//! Takes a certificate apart, and puts it together again with valid hashes.

use sha2::{Digest, Sha256};

#[derive(Clone)]
pub struct Section {
    pub kind: u32,
    pub content: Vec<u8>,
    /// The length that the table states, if not the true one.
    pub stated_length: Option<u64>,
    /// Likewise the hash of the content.
    pub stated_hash: Option<[u8; 32]>,
}

impl Section {
    pub fn new(kind: u32, content: Vec<u8>) -> Self {
        Self { kind, content, stated_length: None, stated_hash: None }
    }

    /// A module's section. Both texts must be shorter than 251 bytes.
    pub fn module(name: &str, text: &str) -> Self {
        let string = |text: &str| [&[u8::try_from(text.len()).unwrap()], text.as_bytes()].concat();
        Self::new(1, [string(name), string(text)].concat())
    }

    /// Replaces bytes that must be there.
    pub fn replace(&mut self, old: &str, new: &str) {
        let at = self.content.windows(old.len()).position(|part| part == old.as_bytes()).unwrap();
        self.content.splice(at..at + old.len(), new.bytes());
    }
}

pub fn unpack(file: &[u8]) -> Vec<Section> {
    let count = u32::from_le_bytes(file[16..20].try_into().unwrap()) as usize;
    let (table, rest) = file[20..].split_at(84 * count);
    let mut rest = &rest[32..];
    let section = |entry: &[u8]| {
        let length = u64::from_le_bytes(entry[44..52].try_into().unwrap()) as usize;
        let stored = rest.split_off(..length).unwrap();
        let kind = u32::from_le_bytes(entry[..4].try_into().unwrap());
        Section::new(kind, zstd::decode_all(stored).unwrap())
    };
    table.chunks(84).map(section).collect()
}

pub fn pack(sections: &[Section]) -> Vec<u8> {
    let mut file = b"\x89TLACERT".to_vec();
    file.extend([2, 2, sections.len() as u32].into_iter().flat_map(u32::to_le_bytes));
    let mut frames = Vec::new();
    for Section { kind, content, stated_length, stated_hash } in sections {
        let stored = zstd::bulk::compress(content, 1).unwrap();
        file.extend(kind.to_le_bytes());
        file.extend(stated_length.unwrap_or(content.len() as u64).to_le_bytes());
        file.extend(stated_hash.unwrap_or_else(|| Sha256::digest(content).into()));
        file.extend((stored.len() as u64).to_le_bytes());
        file.extend(Sha256::digest(&stored));
        frames.extend(stored);
    }
    file.extend(Sha256::digest(&file));
    [file, frames].concat()
}
