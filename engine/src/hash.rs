//! The two 32-byte values of a log: hashes and seeds. Both are hex in JSON and raw bytes in binary.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

use blake3::hazmat::{ContextKey, HasherExt, hash_derive_key_context};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Text that is not 64 hex digits.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("expected 64 hex digits, found {0}")]
pub struct HexError(String);

fn from_hex(text: &str) -> Result<[u8; 32], HexError> {
    if let Some(other) = text.chars().find(|c| !c.is_ascii_hexdigit()) {
        return Err(HexError(format!("the character {other:?}")));
    }
    let mut bytes = [0; 32];
    hex::decode_to_slice(text, &mut bytes).map_err(|_| HexError(text.len().to_string()))?;
    Ok(bytes)
}

macro_rules! bytes32 {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub [u8; 32]);

        impl fmt::Display for $name {
            /// Honours a precision, so `{:.12}` prints a prefix.
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&blake3::Hash::from_bytes(self.0).to_hex())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl FromStr for $name {
            type Err = HexError;

            fn from_str(text: &str) -> Result<Self, HexError> {
                from_hex(text).map(Self)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.collect_str(self)
                } else {
                    self.0.serialize(serializer)
                }
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if deserializer.is_human_readable() {
                    String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
                } else {
                    <[u8; 32]>::deserialize(deserializer).map(Self)
                }
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({"type": "string", "pattern": "^[0-9a-fA-F]{64}$"})
            }
        }
    };
}

bytes32! {
    /// A blake3 hash: a run id, a head, or the hash of a state or of content.
    Hash
}

bytes32! {
    /// The source of all randomness in a run. See [`Seed::stream`].
    Seed
}

impl Hash {
    /// Hashes `bytes` under a domain tag, so that one kind of hash never equals another kind.
    pub fn of(domain: &str, bytes: &[u8]) -> Self {
        Self(blake3::derive_key(domain, bytes))
    }
}

/// A domain tag whose own hash is worked out only once. It gives the same results as [`Hash::of`],
/// and is faster when used often.
pub struct Domain {
    name: &'static str,
    key: OnceLock<ContextKey>,
}

impl Domain {
    /// The domain with this name.
    pub const fn new(name: &'static str) -> Self {
        Self { name, key: OnceLock::new() }
    }

    /// The hash of `bytes` in this domain.
    pub fn hash(&self, bytes: &[u8]) -> Hash {
        let key = self.key.get_or_init(|| hash_derive_key_context(self.name));
        Hash(blake3::Hasher::new_from_context_key(key).update(bytes).finalize().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_is_read_in_either_case_and_written_in_lower_case() {
        let hash: Hash = "Ab".repeat(32).parse().unwrap();
        assert_eq!(hash, Hash([0xab; 32]));
        assert_eq!(format!("{hash:.6}"), "ababab");
    }

    #[test]
    fn bad_hex_names_its_cause() {
        let error = |text: &str| text.parse::<Seed>().unwrap_err().to_string();
        assert_eq!(error("abc"), "expected 64 hex digits, found 3");
        assert_eq!(error("0xab"), "expected 64 hex digits, found the character 'x'");
    }
}
