//! Trusted. The only use of bincode: values to bytes, and back from their one canonical form.
//!
//! bincode has no recursion guard, so no type stored in a certificate may contain itself.

use bincode::config::{Config, standard};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Fault;
use super::limits::SECTION_BYTES;

/// bincode allocates the length that a string claims before it reads the string.
fn config() -> impl Config {
    standard().with_limit::<{ SECTION_BYTES as usize }>()
}

pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, config()).expect("every stored type has a known length")
}

pub fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    let (value, _) = bincode::serde::decode_from_slice(bytes, config())
        .map_err(|error| Fault::malformed(format!("a section cannot be decoded ({error})")))?;
    // This refuses trailing bytes and overlong integers, which bincode accepts.
    if encode(&value) != bytes {
        return Err(Fault::malformed("a section is not in its canonical encoding"));
    }
    Ok(value)
}
