//! Canonical JSON, in which a module's commands are stored.

use reprise_core::json;

/// The quick check agrees with the parser, and every value has one text, which reads back as itself.
pub fn canonicalise(text: &[u8]) {
    let read = json::from_canonical(text);
    assert_eq!(json::check_canonical(text).is_ok(), read.is_ok());
    let Ok(canonical) = json::parse(text).and_then(|value| json::to_canonical(&value)) else {
        assert!(read.is_err());
        return;
    };
    assert_eq!(read.is_ok(), canonical.as_bytes() == text);
    let value = json::from_canonical(canonical.as_bytes()).unwrap();
    assert_eq!(json::to_canonical(&value).unwrap(), canonical);
}
