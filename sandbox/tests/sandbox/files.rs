//! Files that are not a game's module.

use reprise_sandbox::Sandbox;

use crate::tally::TALLY;

fn refusal(file: &[u8]) -> String {
    Sandbox::default().load(file.to_vec()).unwrap_err().to_string()
}

/// The module with one text in it replaced by another of the same length.
fn edited(from: &str, to: &str) -> Vec<u8> {
    let mut file = TALLY.file();
    let at = file.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    file[at..at + from.len()].copy_from_slice(to.as_bytes());
    file
}

#[test]
fn each_is_refused_with_its_cause() {
    let whole = TALLY.file();
    for (file, cause) in [
        (wat::parse_str("(module)").unwrap(), "a core WebAssembly module and not a component"),
        (whole[..whole.len() / 2].to_vec(), "not a valid WebAssembly component"),
        (wat::parse_str("(component)").unwrap(), "it exports nothing"),
        (edited("rules@1.0.0", "rules@2.0.0"), "it exports reprise:game/rules@2.0.0"),
        (edited("wasi:clocks", "acme:clocks"), "it imports acme:clocks/monotonic-clock"),
        (edited("is-stated", "is-signed"), "another world"),
        (edited("[1,2]", "[2,1]"), "`players` is [2, 1]"),
        (edited("\"version\"", "\"edition\""), "missing field `version`"),
    ] {
        let refusal = refusal(&file);
        assert!(refusal.contains(cause), "{refusal}");
    }
}
