//! The compact JWS (RFC 7515): writing one, and checking one strictly.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use reprise_core::json::{ExactReader, to_exact_vec};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Claims, Error, KeySet, MAX_BYTES, SigningKey, VERSION, json};

const ALGORITHM: &str = "EdDSA";

/// A receipt whose signature is valid.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Receipt {
    /// The id of the key that signed it.
    pub kid: String,
    /// What it says.
    pub claims: Claims,
}

/// Signs claims. The same claims and key give the same token.
pub fn sign(claims: &Claims, key: &SigningKey) -> Result<String, Error> {
    let header = json!({"alg": ALGORITHM, "typ": "JWT", "kid": key.public().kid()}).to_string();
    let claims = to_exact_vec(claims).map_err(|error| malformed("claims", error))?;
    let token = key.seal(&format!("{}.{}", BASE64.encode(header), BASE64.encode(claims)));
    if token.len() > MAX_BYTES { Err(Error::TooLong) } else { Ok(token) }
}

/// Checks a token against trusted keys. Its claims are read only once the signature holds, and a key
/// that the token carries or points to is never used.
pub fn check(token: &str, keys: &KeySet) -> Result<Receipt, Error> {
    if token.len() > MAX_BYTES {
        return Err(Error::TooLong);
    }
    let [head, body, signature] = token.splitn(4, '.').collect::<Vec<_>>()[..] else {
        return Err(Error::Malformed("a token is three parts with dots between them".into()));
    };
    let header = object("header", &decode("header", head)?)?;
    let text = |name: &str| {
        let value = header.get(name).and_then(Value::as_str);
        value.ok_or_else(|| malformed("header", format_args!("`{name}` is missing or not text")))
    };
    match text("alg")? {
        ALGORITHM if header.contains_key("crit") => return Err(Error::Extension),
        ALGORITHM => {}
        other => return Err(Error::Algorithm(other.chars().take(64).collect())),
    }
    let claims = decode("claims", body)?;
    let signature = decode("signature", signature)?.try_into();
    let signature = signature.map_err(|_| malformed("signature", "it is not 64 bytes"))?;
    let key = keys.find(text("kid")?)?;
    key.verify(&token[..head.len() + 1 + body.len()], &signature)?;

    let claims = object("claims", &claims)?;
    match claims.get("receipt").and_then(Value::as_u64) {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => return Err(Error::Version(newer)),
        _ => return Err(malformed("claims", "`receipt` gives no version")),
    }
    let claims = Claims::deserialize(ExactReader(Value::Object(claims)))
        .map_err(|error| malformed("claims", error))?;
    Ok(Receipt { kid: key.kid().to_owned(), claims })
}

/// Padding and stray trailing bits are refused, so a receipt has one spelling.
fn decode(part: &str, text: &str) -> Result<Vec<u8>, Error> {
    BASE64.decode(text).map_err(|_| malformed(part, "it is not canonical base64url"))
}

fn object(part: &str, bytes: &[u8]) -> Result<Map<String, Value>, Error> {
    json::object(bytes).map_err(|error| malformed(part, error))
}

fn malformed(part: &str, cause: impl std::fmt::Display) -> Error {
    Error::Malformed(format!("in its {part}, {cause:.200}"))
}
