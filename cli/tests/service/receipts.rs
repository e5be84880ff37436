//! Checking receipts and revoking keys while the service runs.

use reprise_verifier::receipt::{self, SigningKey};
use serde_json::{Value, json};

use crate::offline::played;
use crate::process::{Service, Workdir};
use crate::{each, fields, list, text};

/// The `kid` of each key that the service publishes.
pub(crate) fn published(service: &Service) -> Value {
    each(list(&service.get("/.well-known/jwks.json").ok()["keys"]), "kid")
}

#[test]
fn a_receipt_for_another_player_is_refused_through_the_service() {
    let service = Service::new();
    let ticket = service.ticket("ann");
    let token = ticket.submit(played(ticket.header()))["receipt"].take();
    let check = format!("receipt check {} --json", text(&token));
    let mut claims = service.workdir.ok(&check).lines()[0]["claims"].take();
    let key = std::fs::read(service.workdir.path(".reprise/receipt-key")).unwrap();
    let key = SigningKey::from_seed(key.first_chunk().unwrap());
    let sign = |claims: &Value| {
        receipt::sign(&serde_json::from_value(claims.clone()).unwrap(), &key).unwrap()
    };
    claims["players"] = json!(["mallory"]);
    let for_another_player = sign(&claims);
    claims["run"] = json!(service.ticket("mallory").id);
    let for_an_open_run = sign(&claims);

    let remote = Workdir::new(Some(&service.token));
    for (workdir, at) in
        [(&service.workdir, String::new()), (&remote, format!("--server {}", service.url))]
    {
        workdir.ok(&format!("{check} {at}"));
        let ran = workdir.run(&format!("receipt check {for_another_player} {at}"));
        let difference = r#"`players` is ["mallory"] in the receipt and ["ann"] in the journal"#;
        assert!(ran.exit == 1 && ran.out.contains(difference), "{ran:?}");
        let ran = workdir.run(&format!("receipt check {for_an_open_run} {at}"));
        assert!(ran.exit == 1 && ran.out.contains("[unconfirmed]"), "{ran:?}");
    }
}

#[test]
fn a_revoked_key_leaves_the_jwks_at_once_and_its_receipts_are_issued_again() {
    let mut service = Service::new();
    let ticket = service.ticket("ann");
    let log = played(ticket.header());
    let route = ticket.path("/receipt");
    let old = ticket.submit(&log)["receipt"].take();
    assert_eq!(service.get(&route).ok()["receipt"], old);
    let leaked = published(&service)[0].take();

    let remote = Workdir::new(Some(&service.token));
    let revoke = |kid: &str| remote.run(&format!("receipt revoke {kid} --server {}", service.url));
    assert_eq!(revoke("nokey").exit, 2);
    assert_eq!(revoke(text(&leaked)).exit, 0);
    let left = published(&service);
    assert!(list(&left).len() == 1 && left[0] != leaked);
    let resubmitted = ticket.submit(&log)["receipt"].take();

    for _ in ["before a restart", "after it"] {
        assert_eq!(published(&service), left);
        assert_eq!(service.get(&route).ok()["receipt"], resubmitted);
        for (token, expected) in
            [(&old, json!([null, "revoked_key"])), (&resubmitted, json!([left[0], null]))]
        {
            let checked = service.workdir.run(&format!("receipt check {} --json", text(token)));
            assert_eq!(fields(&checked.lines()[0], "kid code"), expected);
        }
        service.restart();
    }
}
