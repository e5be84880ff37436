//! The canonical encoding: postcard, with exactly one byte string for each value.
//!
//! postcard alone reads `00` and `80 00` as the same number and ignores trailing bytes. Two byte
//! strings for one command would give one run two heads, so [`decode`] refuses whatever does not
//! encode back to its input.

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

/// Why a value could not be encoded or decoded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CodecError {
    /// The bytes are no value of the type.
    #[error("the bytes do not decode ({0})")]
    Invalid(String),
    /// The bytes decode, but the value has another encoding.
    #[error("the bytes are not in canonical form")]
    NotCanonical,
    /// The type uses a serde feature that postcard lacks, such as `flatten`.
    #[error("the value has no binary encoding ({0})")]
    Unencodable(String),
}

/// Encodes a value.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, CodecError> {
    let mut bytes = Vec::new();
    encode_into(value, &mut bytes)?;
    Ok(bytes)
}

/// Appends the encoding of a value to `out`.
#[inline]
pub fn encode_into<T: Serialize + ?Sized>(value: &T, out: &mut Vec<u8>) -> Result<(), CodecError> {
    postcard::serialize_with_flavor(value, Append(out))
        .map_err(|error| CodecError::Unencodable(error.to_string()))
}

/// Decodes a value that fills `bytes` and has no other encoding.
#[inline]
pub fn decode<'a, T: Deserialize<'a> + Serialize>(bytes: &'a [u8]) -> Result<T, CodecError> {
    let value = postcard::from_bytes(bytes).map_err(invalid)?;
    match postcard::serialize_with_flavor(&value, Compare(bytes)) {
        Ok(true) => Ok(value),
        _ => Err(CodecError::NotCanonical),
    }
}

#[cold]
fn invalid(error: postcard::Error) -> CodecError {
    CodecError::Invalid(match error {
        postcard::Error::DeserializeUnexpectedEnd => "they end too soon".to_owned(),
        postcard::Error::SerdeDeCustom => "a value is out of range".to_owned(),
        other => other.to_string().to_lowercase(),
    })
}

struct Append<'a>(&'a mut Vec<u8>);

impl Flavor for Append<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Checks an encoding against the expected bytes as it is produced, without allocating.
struct Compare<'a>(&'a [u8]);

impl Flavor for Compare<'_> {
    type Output = bool;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0 = self.0.strip_prefix(bytes).ok_or(postcard::Error::SerializeBufferFull)?;
        Ok(())
    }

    fn finalize(self) -> postcard::Result<bool> {
        Ok(self.0.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_number_has_one_encoding() {
        assert_eq!(decode::<u32>(&[0]), Ok(0));
        assert_eq!(decode::<u32>(&[0xac, 0x02]), Ok(300));
        for padded in [&[0x80, 0][..], &[0x80, 0x80, 0x80, 0x80, 0]] {
            assert!(decode::<u32>(padded).is_err());
        }
    }

    #[test]
    fn trailing_bytes_are_refused() {
        assert_eq!(decode::<u8>(&[1, 0]), Err(CodecError::NotCanonical));
    }

    #[test]
    fn map_keys_must_be_sorted_and_distinct() {
        type Map = BTreeMap<u8, u8>;
        assert_eq!(decode::<Map>(&[2, 1, 7, 2, 8]), Ok(Map::from([(1, 7), (2, 8)])));
        assert_eq!(decode::<Map>(&[2, 2, 8, 1, 7]), Err(CodecError::NotCanonical));
        assert_eq!(decode::<Map>(&[2, 1, 7, 1, 7]), Err(CodecError::NotCanonical));
    }

    #[test]
    fn a_huge_count_is_refused_without_allocating_it() {
        let huge = [0xff, 0xff, 0xff, 0xff, 0x0f];
        assert!(matches!(decode::<Vec<u64>>(&huge), Err(CodecError::Invalid(_))));
    }
}
