//! Logins and TLS.

use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use nkeys::KeyPair;
use serde_json::{Value, json};

use super::broker::Broker;
use crate::process::{Service, Workdir};
use crate::until;

const LOG: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/duel-bot-1.rpl");

/// A worker, a batch, a service and a restore get in with `options`.
fn assert_admits(broker: &Broker, options: &str) -> Service {
    let _worker = broker.worker_with(options);
    broker.workdir.ok(&format!("verify {LOG} {options}"));
    let service = Service::with(options);
    until("the copy", || (service.metric("reprise_nats_lag_commits") == 0).then_some(()));
    broker.workdir.ok(&format!("journal restore {options}"));
    service
}

#[track_caller]
fn assert_refuses(broker: &Broker, options: &str) -> String {
    let ran = broker.workdir.run(&format!("verify {LOG} {options}"));
    assert!(ran.exit == 4 && ran.err.contains(&broker.address()), "{ran:?}");
    ran.err
}

#[test]
#[ignore = "needs nats-server"]
fn a_password_comes_from_the_url_or_the_environment_and_is_never_printed() {
    let broker =
        Broker::with(Workdir::new(None), r#"authorization {user: ann, password: "s3cret@x"}"#);
    let url = |password: &str| format!("--nats nats://ann:{password}@{}", broker.address());
    let service = assert_admits(&broker, &url("s3cret%40x"));
    assert!(!service.workdir.read("service.log").contains("s3cret"));
    assert!(!assert_refuses(&broker, &url("s3cret")).contains("s3cret"));
    let ran = broker.workdir.run(&format!("serve --listen 127.0.0.1:0 {}", url("wrong")));
    assert!(ran.exit == 4 && ran.err.contains("check the login"), "{ran:?}");

    let mut restore =
        broker.workdir.command(&format!("journal restore --journal b --nats {}", broker.url()));
    assert_eq!(
        Workdir::finish(restore.env("NATS_USER", "ann").env("NATS_PASSWORD", "s3cret@x")).exit,
        0
    );

    broker.workdir.write("password", "s3cret@x\n");
    let mut restore =
        broker.workdir.command(&format!("journal restore --journal c --nats {}", broker.url()));
    restore.env("NATS_USER", "ann").env("NATS_PASSWORD_FILE", "password");
    assert_eq!(Workdir::finish(&mut restore).exit, 0);
}

#[test]
#[ignore = "needs nats-server"]
fn a_token_gets_in() {
    let broker = Broker::with(Workdir::new(None), "authorization {token: s3cret}");
    assert_admits(&broker, &format!("--nats nats://s3cret@{}", broker.address()));
    let mut restore =
        broker.workdir.command(&format!("journal restore --journal b --nats {}", broker.url()));
    assert_eq!(Workdir::finish(&mut restore).exit, 4);
    assert_eq!(Workdir::finish(restore.env("NATS_TOKEN", "s3cret")).exit, 0);
}

fn jwt(issuer: &KeyPair, subject: &KeyPair, mut nats: Value) -> String {
    nats["version"] = 2.into();
    let claims = json!({"iss": issuer.public_key(), "sub": subject.public_key(), "nats": nats});
    let parts = [json!({"typ": "JWT", "alg": "ed25519-nkey"}), claims];
    let signed = parts.map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    format!("{signed}.{}", URL_SAFE_NO_PAD.encode(issuer.sign(signed.as_bytes()).unwrap()))
}

#[test]
#[ignore = "needs nats-server"]
fn a_creds_file_gets_in() {
    let operator = KeyPair::new_operator();
    let user = KeyPair::new_user();
    let [system, account] = [(); 2].map(|()| KeyPair::new_account());
    let limits = json!({"subs": -1, "data": -1, "payload": -1, "conn": -1, "wildcards": true,
        "disk_storage": -1, "mem_storage": -1, "streams": -1, "consumer": -1});
    let config = format!(
        "operator: {}\nsystem_account: {system_key}\nresolver: MEMORY\n\
         resolver_preload: {{\n{system_key}: {}\n{}: {}\n}}",
        jwt(&operator, &operator, json!({"type": "operator"})),
        jwt(&operator, &system, json!({"type": "account"})),
        account.public_key(),
        jwt(&operator, &account, json!({"type": "account", "limits": limits})),
        system_key = system.public_key(),
    );
    let broker = Broker::with(Workdir::new(None), &config);
    let block = |name, text| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n");
    let claims = json!({"type": "user", "subs": -1, "data": -1, "payload": -1});
    let creds = block("NATS USER JWT", jwt(&account, &user, claims))
        + &block("USER NKEY SEED", user.seed().unwrap());
    // As PowerShell saves it, with stray spaces and no final newline.
    let saved = format!("\u{feff}{}", creds.trim_end().replace('\n', " \r\n"));
    broker
        .workdir
        .write("ann.creds", Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes)));

    let nats = format!("--nats {}", broker.url());
    assert_admits(
        &broker,
        &format!("{nats} --nats-creds {}", broker.workdir.path("ann.creds").display()),
    );
    assert_refuses(&broker, &nats);
    assert_eq!(broker.workdir.run(&format!("worker {nats} --nats-creds missing")).exit, 2);
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn tls_checks_both_sides_and_is_never_dropped() {
    let workdir = Workdir::new(None);
    let leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
    for (name, more) in [("ca", ""), ("stranger", ""), ("server", leaf), ("client", leaf)] {
        let line = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {more}"
        );
        let mut openssl = Command::new("openssl");
        let made =
            Workdir::finish(openssl.args(line.split_whitespace()).current_dir(workdir.path("")));
        assert_eq!(made.exit, 0, "{}", made.err);
    }
    let config = "tls {cert_file: server.pem, key_file: server.key, ca_file: ca.pem, verify: true}";
    let broker = Broker::with(workdir, config);
    let file = |name| broker.workdir.path(name).display().to_string();
    let client = format!("--nats-cert {} --nats-key {}", file("client.pem"), file("client.key"));
    let trusting = |ca| format!("--nats tls://{} --nats-ca {}", broker.address(), file(ca));
    assert_admits(&broker, &format!("{} {client}", trusting("ca.pem")));
    assert_refuses(&broker, &trusting("ca.pem"));
    assert_refuses(&broker, &format!("{} {client}", trusting("stranger.pem")));

    let plain = Broker::new();
    assert_refuses(&plain, &format!("--nats {} --nats-ca {}", plain.url(), file("ca.pem")));
}

#[test]
fn wrong_settings_are_usage_errors() {
    let workdir = Workdir::new(None);
    for (file, cause) in
        [("\u{feff}-----BEGIN CERTIFICATE-----\n", "byte order mark"), ("s3cret", "not PEM")]
    {
        workdir.write("ca.pem", file);
        let ran = workdir.run("worker --nats 127.0.0.1:1 --nats-ca ca.pem");
        assert!(ran.exit == 2 && ran.err.contains(cause) && !ran.err.contains("s3cret"), "{ran:?}");
    }
    for options in
        ["", "--nats http://ann:s3cret@127.0.0.1:1", "--nats 127.0.0.1:1 --nats-prefix a.b"]
    {
        let ran = workdir.run(&format!("worker {options}"));
        assert!(ran.exit == 2 && !ran.err.contains("s3cret"), "{ran:?}");
    }
}
