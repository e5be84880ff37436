//! Files of logs. The form comes from the bytes, so the three targets differ only in their corpus.

use reprise_core::log::{binary, text};
use reprise_verifier::input::{self, Entry};
use reprise_verifier::{Report, Verdict};

use crate::REGISTRY;

/// Every file gets a verdict. A log that passes has one binary encoding, and passes in both forms.
pub fn verify(file: &[u8]) {
    let entries: Vec<_> = input::split(file, &REGISTRY).map(Result::unwrap).collect();
    assert!(!entries.is_empty());
    for entry in entries {
        let judged = reprise_verifier::verify(&entry, &REGISTRY);
        let first = judged.report.clone();
        assert_ne!(first.verdict, Verdict::EngineFault);
        let Some(log) = judged.into_storable_log() else { continue };
        let bytes = binary::write(&log);
        if entry.bytes().starts_with(binary::MAGIC) {
            assert_eq!(entry.bytes(), bytes);
        }
        let lines = text::write(&log, REGISTRY.for_header(&log.header).unwrap()).unwrap();
        assert_eq!([report(&bytes), report(lines.as_bytes())], [first.clone(), first]);
    }
}

pub(crate) fn report(log: &[u8]) -> Report {
    reprise_verifier::verify(&Entry::only(log, &REGISTRY).unwrap(), &REGISTRY).report
}
