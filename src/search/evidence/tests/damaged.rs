use crate::raw_section;
use checker::{Conclusion, Verdict};
use format::{Certificate, Digest, Kind, Limits, Section};
use language::Version;

fn written(sections: Vec<Section>) -> Vec<u8> {
    Certificate { version: Version::NEWEST, sections }.to_bytes()
}

fn verdict(bytes: &[u8]) -> Verdict {
    let read = Certificate::read(bytes, bytes.len() as u64, &Limits::default(), None);
    read.map_or_else(|fault| Conclusion::from(fault).verdict, |_| Verdict::Ok)
}

#[test]
fn every_changed_bit_and_every_other_length_is_rejected() {
    let content = b"abcabcabcabcabcabcabcabcabcabcabcabc";
    let bytes = written([Kind::Module, Kind::Chunks].map(|k| raw_section(k, content)).into());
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
    let honest = raw_section(Kind::Chunks, &[7; 1000]);
    assert_eq!(honest.bytes().unwrap(), [7; 1000]);
    let trailing = format::Stored::Held([&honest.stored.bytes().unwrap()[..], &[0]].concat());
    for forged in [
        Section { length: 999, ..honest.clone() },
        Section { length: 1001, ..honest.clone() },
        Section { hash: Digest::of(b""), ..honest.clone() },
        Section { stored: trailing, ..honest.clone() },
    ] {
        assert!(forged.bytes().is_err());
    }
}
