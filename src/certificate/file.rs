//! Trusted. The bytes of a certificate: a header, a table of sections, its hash, and the sections.
//!
//! Every byte is under a hash, and sizes are compared with the limits before they are allocated.

use std::io::{self, BufReader, Read};
use std::path::Path;

use super::{Certificate, Fault, Kind, Section, limits};
use crate::language::Version;
use crate::report::Digest;

const MAGIC: [u8; 8] = *b"\x89TLACERT";
const HEADER_BYTES: usize = 20;
const ENTRY_BYTES: usize = 84;

/// A row of the table of sections.
struct Entry {
    kind: u32,
    length: u64,
    hash: Digest,
    stored_length: u64,
    stored_hash: Digest,
}

impl Certificate {
    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        let read = || {
            let file = std::fs::File::open(path)?;
            let length = file.metadata()?.len();
            Self::read(BufReader::new(file), length)
        };
        read().map_err(|fault| match fault {
            Fault::Io(error) => io::Error::other(format!("{}: {error}", path.display())).into(),
            fault => fault,
        })
    }

    /// Reads a file of `length` bytes. Nothing is decompressed yet.
    pub(crate) fn read(mut input: impl Read, length: u64) -> Result<Self, Fault> {
        let (version, entries) = read_table(&mut input)?;
        let table = (HEADER_BYTES + entries.len() * ENTRY_BYTES + 32) as u64;
        let stated = entries.iter().fold(table, |sum, e| sum.saturating_add(e.stored_length));
        if stated != length {
            return Err(Fault::Damaged(format!("it has {length} bytes, and should have {stated}")));
        }
        within("its size in bytes", length, limits::FILE_BYTES)?;
        check_sizes(entries.iter().map(|e| (e.kind, e.length, e.stored_length)))?;

        let read_section = |(index, entry): (usize, &Entry)| {
            let stored = read_bytes(&mut input, entry.stored_length)?;
            if Digest::of(&stored) != entry.stored_hash {
                return Err(Fault::Damaged(format!("section {index} does not match its hash")));
            }
            let kind = Kind::from_repr(entry.kind).ok_or_else(|| {
                Fault::malformed(format!("section {index} has the unknown kind {}", entry.kind))
            })?;
            Ok(Section { kind, length: entry.length, hash: entry.hash, stored })
        };
        let sections = entries.iter().enumerate().map(read_section).collect::<Result<_, _>>()?;
        Ok(Self { version, sections })
    }

    /// Identifies the content, whatever compressed it.
    pub fn digest(&self) -> Digest {
        let mut bytes = self.header();
        for section in &self.sections {
            bytes.extend((section.kind as u32).to_le_bytes());
            bytes.extend(section.hash.0);
        }
        Digest::of(&bytes)
    }

    fn header(&self) -> Vec<u8> {
        let [format, semantics] = self.version.numbers();
        let numbers = [format, semantics, self.sections.len() as u32];
        MAGIC.into_iter().chain(numbers.into_iter().flat_map(u32::to_le_bytes)).collect()
    }

    /// Refuses to write what [`Self::read`] would refuse for its size.
    #[cfg(feature = "search")]
    pub(crate) fn write(&self, mut output: impl io::Write) -> io::Result<()> {
        let sizes = self.sections.iter().map(|s| (s.kind as u32, s.length, s.stored.len() as u64));
        check_sizes(sizes).map_err(io::Error::other)?;
        let mut table = self.header();
        for section in &self.sections {
            table.extend((section.kind as u32).to_le_bytes());
            table.extend(section.length.to_le_bytes());
            table.extend(section.hash.0);
            table.extend((section.stored.len() as u64).to_le_bytes());
            table.extend(Digest::of(&section.stored).0);
        }
        table.extend(Digest::of(&table).0);
        output.write_all(&table)?;
        self.sections.iter().try_for_each(|section| output.write_all(&section.stored))?;
        output.flush()
    }
}

fn read_table(input: &mut impl Read) -> Result<(Version, Vec<Entry>), Fault> {
    let mut table = Vec::new();
    input.take(MAGIC.len() as u64).read_to_end(&mut table)?;
    if table != MAGIC {
        return Err(Fault::NotACertificate);
    }
    table.extend(read_bytes(input, (HEADER_BYTES - MAGIC.len()) as u64)?);
    let mut header = &table[MAGIC.len()..];
    let [format, semantics, count] = [(); 3].map(|()| u32::from_le_bytes(field(&mut header)));
    let version = Version::of([format, semantics]).ok_or(Fault::Version { format, semantics })?;
    // No hash vouches for the count yet, so an excess may well be damage.
    if u64::from(count) > limits::SECTIONS {
        let limit = limits::SECTIONS;
        return Err(Fault::Damaged(format!("it lists {count} sections, and the limit is {limit}")));
    }
    table.extend(read_bytes(input, u64::from(count) * ENTRY_BYTES as u64)?);
    if read_bytes(input, 32)? != Digest::of(&table).0 {
        return Err(Fault::Damaged("its table of sections does not match its hash".into()));
    }
    let entries = table[HEADER_BYTES..].chunks_exact(ENTRY_BYTES).map(|mut row| Entry {
        kind: u32::from_le_bytes(field(&mut row)),
        length: u64::from_le_bytes(field(&mut row)),
        hash: Digest(field(&mut row)),
        stored_length: u64::from_le_bytes(field(&mut row)),
        stored_hash: Digest(field(&mut row)),
    });
    Ok((version, entries.collect()))
}

/// Takes the kind, the length and the stored length of each section.
fn check_sizes(sections: impl Iterator<Item = (u32, u64, u64)>) -> Result<(), Fault> {
    let (mut count, mut content, mut sources) = (0, 0, 0);
    for (kind, length, stored) in sections {
        within("the size of a section in bytes", length.max(stored), limits::SECTION_BYTES)?;
        count += 1;
        content += length;
        sources += if kind <= Kind::Config as u32 { length } else { 0 };
    }
    within("the number of sections", count, limits::SECTIONS)?;
    within("its decompressed size in bytes", content, limits::CONTENT_BYTES)?;
    within("the size of its sources in bytes", sources, limits::SOURCE_BYTES)
}

fn within(what: &'static str, found: u64, limit: u64) -> Result<(), Fault> {
    if found > limit { Err(Fault::Limit { what, found, limit }) } else { Ok(()) }
}

fn read_bytes(input: &mut impl Read, length: u64) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize).map_err(io::Error::from)?;
    if input.take(length).read_to_end(&mut bytes)? as u64 != length {
        return Err(Fault::Damaged("it is cut short".into()));
    }
    Ok(bytes)
}

fn field<const N: usize>(row: &mut &[u8]) -> [u8; N] {
    let (first, rest) = row.split_first_chunk().expect("a row has all its fields");
    *row = rest;
    *first
}

#[cfg(all(test, feature = "search"))]
mod tests {
    use super::*;
    use crate::report::{Report, Verdict};

    fn written(sections: Vec<Section>) -> Vec<u8> {
        let mut bytes = Vec::new();
        Certificate { version: Version::NEWEST, sections }.write(&mut bytes).unwrap();
        bytes
    }

    fn verdict(bytes: &[u8]) -> Verdict {
        let read = Certificate::read(bytes, bytes.len() as u64);
        read.map_or_else(|fault| Report::from(fault).verdict, |_| Verdict::Ok)
    }

    #[test]
    fn every_changed_bit_and_every_other_length_is_rejected() {
        let content = b"abcabcabcabcabcabcabcabcabcabcabcabc";
        let bytes =
            written([Kind::Module, Kind::Chunks].map(|k| Section::from_bytes(k, content)).into());
        assert_eq!(verdict(&bytes), Verdict::Ok);
        for at in 0..bytes.len() {
            assert_eq!(verdict(&bytes[..at]), Verdict::Rejected, "cut at {at}");
            for bit in 0..8 {
                let mut changed = bytes.clone();
                changed[at] ^= 1 << bit;
                assert_eq!(verdict(&changed), Verdict::Rejected, "bit {bit} of byte {at}");
            }
        }
        assert_eq!(verdict(&[&bytes[..], &[0]].concat()), Verdict::Rejected);
    }

    #[test]
    fn a_section_must_be_what_the_table_says() {
        let honest = Section::from_bytes(Kind::Chunks, &[7; 1000]);
        assert_eq!(honest.bytes().unwrap(), [7; 1000]);
        let trailing = [&honest.stored[..], &[0]].concat();
        for forged in [
            Section { length: 999, ..honest.clone() },
            Section { length: 1001, ..honest.clone() },
            Section { hash: Digest::of(b""), ..honest.clone() },
            Section { stored: trailing, ..honest.clone() },
        ] {
            assert!(forged.bytes().is_err());
        }
    }
}
