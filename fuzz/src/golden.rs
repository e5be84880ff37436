//! The golden file and the content record of a fixture.

use reprise_verifier::golden::{self, Files};

use crate::REGISTRY;

const FIXTURE: [(&str, &[u8]); 3] = [
    ("draw.rpl", include_bytes!("../../fixtures/xiangqi-2-no-attackers.rpl")),
    ("draw.golden", include_bytes!("../../fixtures/xiangqi-2-no-attackers.golden")),
    ("xiangqi-2.content", include_bytes!("../../fixtures/xiangqi-2.content")),
];

fn passes(files: &Files) -> bool {
    golden::check(files, &REGISTRY).iter().all(|case| case.differences.is_empty())
}

/// With `text` in place of either file, a folder that passes needs no `--rewrite`, and a blessed folder passes.
pub fn check(text: &[u8]) {
    for (replaced, _) in &FIXTURE[1..] {
        let mut files = Files::from(FIXTURE.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())));
        files.insert(replaced.to_string(), text.to_vec());
        if passes(&files) {
            assert_eq!(golden::bless(&files, false, &REGISTRY).refusals, []);
        }
        let blessing = golden::bless(&files, true, &REGISTRY);
        if blessing.refusals.is_empty() {
            files.extend(blessing.files);
            assert!(passes(&files));
        }
    }
}
