use crate::codec::decode;
use crate::model::Rows;

#[test]
fn only_the_canonical_bytes_decode() {
    assert_eq!(decode::<u32>(&[7]).unwrap(), 7);
    assert!(decode::<u32>(&[251, 7, 0]).is_err(), "an overlong integer");
    assert!(decode::<u32>(&[7, 0]).is_err(), "a trailing byte");
}

#[test]
fn a_claimed_length_is_not_allocated() {
    let huge = [253, 0, 0, 0, 0, 0, 0, 0, 64];
    assert!(decode::<String>(&huge).is_err());
    assert!(decode::<Vec<u64>>(&huge).is_err());
}

#[test]
fn malformed_chunks_are_refused() {
    let rows = |bytes: &[u8]| Rows { width: 2, count: 1, chunks: vec![bytes.to_vec()] };
    assert_eq!(rows(&[0b10, 6]).decode(0), Some(vec![0, 3]));
    for bytes in [&[0b10][..], &[0b100, 6], &[0, 0], &[1, 0xff, 0xff, 0xff, 0xff, 0x7f]] {
        assert_eq!(rows(bytes).decode(0), None);
    }
    assert!(!Rows { width: u32::MAX, ..rows(&[0]) }.is_plausible());
}
