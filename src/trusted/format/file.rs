//! Trusted. The bytes of a certificate: a header, a table of sections, its hash, and the sections.
//!
//! Every byte is under a hash, and sizes are compared with the limits before they are allocated.

use std::io::{self, Read, Write};
use std::sync::Arc;

use super::{Certificate, Fault, Kind, Limits, Medium, Section, Stored, limits};
use crate::Digest;
use language::Version;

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
    /// Reads a file of `length` bytes. Nothing is decompressed yet.
    ///
    /// If a `medium` has the same bytes, the chunks of a model's evidence are left there.
    pub fn read(
        mut input: impl Read,
        length: u64,
        limits: &Limits,
        medium: Option<Arc<dyn Medium>>,
    ) -> Result<Self, Fault> {
        let (version, entries) = read_table(&mut input)?;
        let table = (HEADER_BYTES + entries.len() * ENTRY_BYTES + 32) as u64;
        let stated = entries.iter().fold(table, |sum, e| sum.saturating_add(e.stored_length));
        if stated != length {
            return Err(Fault::Damaged(format!("it has {length} bytes, and should have {stated}")));
        }
        within("its size in bytes", length, limits.file_bytes)?;
        check_sizes(entries.iter().map(|e| (e.kind, e.length, e.stored_length)), limits)?;

        let mut end = table;
        let read_section = |(index, entry): (usize, &Entry)| {
            let stored = read_bytes(&mut input, entry.stored_length)?;
            if Digest::of(&stored) != entry.stored_hash {
                return Err(Fault::Damaged(format!("section {index} does not match its hash")));
            }
            let kind = Kind::from_repr(entry.kind).ok_or_else(|| {
                Fault::malformed(format!("section {index} has the unknown kind {}", entry.kind))
            })?;
            let range = end..end + entry.stored_length;
            end = range.end;
            let stored = match medium.clone().filter(|_| kind == Kind::Chunks) {
                Some(medium) => Stored::Away { medium, range, hash: entry.stored_hash },
                None => Stored::Held(stored),
            };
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

    /// Refuses what [`Self::read`] would refuse for the sizes of its sections.
    pub fn fits(&self, limits: &Limits) -> Result<(), Fault> {
        let sizes = self.sections.iter().map(|s| (s.kind as u32, s.length, s.stored.size()));
        check_sizes(sizes, limits)
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = self.header();
        for section in &self.sections {
            table.extend((section.kind as u32).to_le_bytes());
            table.extend(section.length.to_le_bytes());
            table.extend(section.hash.0);
            table.extend(section.stored.size().to_le_bytes());
            table.extend(section.stored.hash().0);
        }
        table.extend(Digest::of(&table).0);
        out.write_all(&table)?;
        self.sections.iter().try_for_each(|section| out.write_all(&section.stored.bytes()?))
    }

    /// For a certificate that is all in memory.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).expect("no section is away");
        bytes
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
fn check_sizes(
    sections: impl Iterator<Item = (u32, u64, u64)>,
    limits: &Limits,
) -> Result<(), Fault> {
    let (mut count, mut content, mut sources) = (0, 0, 0);
    for (kind, length, stored) in sections {
        within("the size of a section in bytes", length.max(stored), limits::SECTION_BYTES)?;
        count += 1;
        content += length;
        sources += if kind <= Kind::Config as u32 { length } else { 0 };
    }
    within("the number of sections", count, limits::SECTIONS)?;
    within("its decompressed size in bytes", content, limits.content_bytes)?;
    within("the size of its sources in bytes", sources, limits.source_bytes)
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
