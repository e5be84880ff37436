//! Receipts, their claims and files of keys.

use std::sync::LazyLock;

use reprise_core::json;
use reprise_verifier::receipt::{self, Claims, KeySet, SigningKey};

const KEYS: &[u8] = include_bytes!("../../fixtures/releases/0.1/keys.json");
const RECEIPT: &str = include_str!("../../fixtures/releases/0.1/receipt.jwt");

static TRUSTED: LazyLock<KeySet> = LazyLock::new(|| KeySet::from_json(KEYS).unwrap());
static OWN_KEY: LazyLock<SigningKey> = LazyLock::new(|| SigningKey::from_seed(&[7; 32]));

/// Tries `text` as a receipt, as keys and as claims. Only the true receipt passes, keys are read back as they are
/// written, and so are signed claims.
pub fn check(text: &[u8]) {
    if let Ok(token) = str::from_utf8(text) {
        assert_eq!(receipt::check(token, &TRUSTED).is_ok(), token == RECEIPT.trim());
    }
    if let Ok(keys) = KeySet::from_json(text) {
        let written = keys.to_jwks("");
        assert_eq!(KeySet::from_json(written.to_string().as_bytes()).unwrap().to_jwks(""), written);
    }
    if let Ok(claims) = json::parse(text).and_then(|value| json::from_value::<Claims>(&value)) {
        let token = receipt::sign(&claims, &OWN_KEY).unwrap();
        let checked = receipt::check(&token, &KeySet::from_iter([OWN_KEY.public()]));
        let expected = (claims.receipt == receipt::VERSION).then_some(claims);
        assert_eq!(checked.ok().map(|receipt| receipt.claims), expected);
    }
}
