use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use reprise_core::log::binary;
use reprise_core::simulate::Simulation;
use reprise_core::{Hash, Registry, Seed};
use serde_json::json;

use super::*;
use crate::input::Entry;
use crate::{Judged, verify};

// From appendix A of RFC 8037.
const D: &str = "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A";
const JWK: &str =
    r#"{"kty":"OKP","crv":"Ed25519","x":"11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"}"#;
const KID: &str = "kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k";
const SIGNED: &str = "eyJhbGciOiJFZERTQSJ9.RXhhbXBsZSBvZiBFZDI1NTE5IHNpZ25pbmc";
const SIGNATURE: &str =
    "hgyY0il_MGCjP0JzlnLWG1PPOt7-09PGcvMg3AIbQR6dWbhijcNR4ki4iylGjg5BhVsPt9g7sVvpAr_MuM0KAg";

fn key() -> SigningKey {
    SigningKey::from_seed(&BASE64.decode(D).unwrap().try_into().unwrap())
}

fn keys() -> KeySet {
    KeySet::from_json(JWK.as_bytes()).unwrap()
}

fn judged() -> Judged {
    let registry = Registry::builtin().unwrap();
    let log = Simulation::new(registry.latest("xiangqi").unwrap(), Seed([7; 32])).play(0).unwrap();
    verify(&Entry::binary(binary::write(&log)), &registry)
}

fn claims() -> Claims {
    Claims::new(
        &judged(),
        1_000_000_000_250,
        reprise_core::Position { commit: 3, head: Hash([9; 32]) },
    )
    .unwrap()
}

/// Any header and claims, under a true signature.
fn signed(key: &SigningKey, header: &str, claims: &str) -> String {
    key.seal(&format!("{}.{}", BASE64.encode(header), BASE64.encode(claims)))
}

#[test]
fn the_key_thumbprint_and_signature_are_those_of_rfc_8037() {
    assert_eq!(key().public().kid(), KID);
    assert_eq!(keys().find(KID), Ok(&key().public()));
    assert_eq!(key().seal(SIGNED), format!("{SIGNED}.{SIGNATURE}"));
}

#[test]
fn a_receipt_checks_and_every_changed_byte_fails() {
    let claims = claims();
    let keys = keys();
    assert_eq!((claims.iat, &*claims.accepted_at), (1_000_000_000, "2001-09-09T01:46:40.250Z"));
    let token = sign(&claims, &key()).unwrap();
    assert_eq!(check(&token, &keys).unwrap().claims, claims);
    for at in 0..token.len() {
        // The last character has spare bits, so it takes every other value.
        let flips: Vec<u8> = if at + 1 == token.len() { (1..128).collect() } else { vec![1, 32] };
        for flip in flips {
            let mut bytes = token.clone().into_bytes();
            bytes[at] ^= flip;
            assert!(check(str::from_utf8(&bytes).unwrap(), &keys).is_err(), "{at} ^ {flip}");
        }
        assert!(check(&token[..at], &keys).is_err(), "cut at {at}");
    }
    for tail in ["==", ".", " "] {
        assert_eq!(check(&format!("{token}{tail}"), &keys).unwrap_err().code(), "bad_receipt");
    }
    assert_eq!(check(&"a".repeat(MAX_BYTES + 1), &keys), Err(Error::TooLong));
}

#[test]
fn a_true_signature_does_not_excuse_a_bad_token() {
    let head = json!({"alg": "EdDSA", "kid": KID}).to_string();
    let body = json!(claims()).to_string();
    let code = |head: &str, body: &str| {
        check(&signed(&key(), head, body), &keys()).map_or_else(|error| error.code(), |_| "valid")
    };
    let with = |json: &str, member: &str| json.replacen('{', &format!("{{{member},"), 1);
    assert_eq!(code(&head, &with(&body, r#""later":[1.5,{"a":null}]"#)), "valid");
    assert_eq!(code(&head.replace("EdDSA", "none"), &body), "unknown_algorithm");
    assert_eq!(code(&head.replace("EdDSA", "HS256"), &body), "unknown_algorithm");
    assert_eq!(code(&with(&head, r#""crit":["b64"]"#), &body), "unknown_extension");
    assert_eq!(code(&with(&head, r#""alg":"none""#), &body), "bad_receipt");
    assert_eq!(code(r#"{"alg":"EdDSA"}"#, &body), "bad_receipt");
    assert_eq!(code(&head, &with(&body, r#""\u0073cores":[9,9]"#)), "bad_receipt");
    assert_eq!(code(&head, &with(&body, r#""later":[{"a":1,"a":2}]"#)), "bad_receipt");
    assert_eq!(code(&head, r#"{"receipt":2}"#), "unknown_receipt_version");
    assert_eq!(code(&head, r#"{"receipt":1}"#), "bad_receipt");
    assert_eq!(code(&head, &"[".repeat(10_000)), "bad_receipt");
}

/// Release 0.1 signed such a score as a number.
#[test]
fn a_score_above_2_to_the_53_is_signed_as_a_string_and_read_either_way() {
    let claims = Claims { scores: Some(vec![i64::MAX, 1]), ..claims() };
    let token = sign(&claims, &key()).unwrap();
    let body = BASE64.decode(token.split('.').nth(1).unwrap()).unwrap();
    assert!(str::from_utf8(&body).unwrap().contains(r#""scores":["9223372036854775807",1]"#));

    let head = json!({"alg": "EdDSA", "kid": KID}).to_string();
    let with_number = signed(&key(), &head, &json!(claims).to_string());
    for token in [token, with_number] {
        assert_eq!(check(&token, &keys()).unwrap().claims, claims);
    }
}

#[test]
fn a_key_in_the_token_is_not_trusted() {
    let forger = SigningKey::from_seed(&[1; 32]);
    let body = json!(claims()).to_string();
    for (kid, code) in [(KID, "bad_signature"), (forger.public().kid(), "unknown_key")] {
        let head = json!({"alg": "EdDSA", "kid": kid, "jwk": forger.public().to_jwk()}).to_string();
        assert_eq!(check(&signed(&forger, &head, &body), &keys()).unwrap_err().code(), code);
    }
}

#[test]
fn a_key_set_skips_other_kinds_of_key_and_refuses_bad_ones() {
    let read = |json: &str| KeySet::from_json(json.as_bytes());
    assert!(read(&format!(r#"{{"keys":[{{"kty":"RSA"}},{JWK}]}}"#)).unwrap().find(KID).is_ok());
    let weak = json!({"kty": "OKP", "crv": "Ed25519", "x": BASE64.encode([0; 32])}).to_string();
    for bad in ["", "[]", r#"{"keys":[]}"#, &JWK.replace("11qY", ""), &weak] {
        assert_eq!(read(bad).unwrap_err().code(), "bad_keys", "{bad}");
    }
}

#[test]
fn each_claim_about_the_log_is_compared() {
    let report = judged().report;
    let claims = claims();
    assert_eq!(claims.matches(&report), Ok(()));
    let changes = json!({
        "run": Hash([1; 32]), "events": 0, "head": Hash([1; 32]), "outcome": {}, "scores": [],
        "players": [], "ruleset": "go", "rules_version": 0, "challenge": "x", "verdict": "stated",
    });
    for (name, value) in changes.as_object().unwrap() {
        let mut changed = json!(claims);
        changed[name] = value.clone();
        let error = serde_json::from_value::<Claims>(changed).unwrap().matches(&report);
        assert!(matches!(error, Err(Error::Mismatch(claim)) if claim == name), "{name}");
    }
}

#[test]
fn a_stated_receipt_with_scores_matches_a_report_without_them() {
    let mut report = judged().report;
    let mut claims = claims();
    report.scores = None;
    assert_eq!(claims.matches(&report), Err(Error::Mismatch("scores")));
    report.verdict = crate::Verdict::Stated;
    claims.verdict = "stated".to_owned();
    assert_eq!(claims.matches(&report), Ok(()));
}
