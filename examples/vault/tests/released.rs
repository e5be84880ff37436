//! A log that this example recorded with Reprise 0.1 must verify with every later version.

use std::process::Command;

use reprise::serde_json::{self, Value, json};

#[test]
fn a_log_of_release_0_1_verifies() {
    let log = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recorded-by-0.1.rpl");
    let mut verify = Command::new(env!("CARGO_BIN_EXE_vault"));
    let output = verify.args(["verify", log, "--json"]).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["verdict"], "verified");
    assert_eq!(report["outcome"], json!({"banked": 74}));
}
