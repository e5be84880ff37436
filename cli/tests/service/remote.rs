//! The client of `--server`, against a server that gives scripted answers. `.ci/proxy` tests it with TLS.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use flate2::write::GzEncoder;
use reprise_server::Client;
use serde_json::json;

use crate::process::Workdir;

/// A client of a server that gives each answer to one `GET`, and the heads of the requests that it got.
fn scripted(answers: Vec<Vec<u8>>) -> (Client, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/games/reprise/", listener.local_addr().unwrap());
    let (heads, received) = mpsc::channel();
    std::thread::spawn(move || {
        for answer in answers {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            heads.send(head.join("\n")).ok();
            stream.write_all(&answer).unwrap();
        }
    });
    (Client::new(&url, "the-key-of-the-backend"), received)
}

fn answer(status: u16, header: &str, body: &[u8]) -> Vec<u8> {
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status} \r\n{header}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n"
    );
    [head.as_bytes(), body].concat()
}

fn problem(status: u16, code: &str, retry_after: u32) -> Vec<u8> {
    let body = json!({"code": code, "detail": "not now"}).to_string();
    answer(status, &format!("retry-after: {retry_after}"), body.as_bytes())
}

fn success() -> Vec<u8> {
    answer(200, "content-type: application/json", b"7")
}

#[test]
fn a_rate_limit_is_waited_out() {
    let (client, heads) =
        scripted(vec![problem(503, "busy", 0), problem(429, "rate_limited", 1), success()]);
    let start = Instant::now();
    assert_eq!(client.json("/v1/me", None, None).unwrap(), 7);
    assert!(start.elapsed() >= Duration::from_secs(1));
    assert_eq!(heads.try_iter().count(), 3);
}

#[test]
fn a_refusal_that_will_last_is_not_retried() {
    for (code, retry_after) in
        [("too_many_tickets", 0), ("too_many_runs", 0), ("rate_limited", 3600)]
    {
        let (client, _) = scripted(vec![problem(429, code, retry_after), success()]);
        let error = client.json("/v1/me", None, None).unwrap_err();
        assert!(error.message.contains(code), "{error}");
    }
}

#[test]
fn a_request_keeps_the_path_prefix_and_accepts_gzip() {
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(b"[7]").unwrap();
    let (client, heads) =
        scripted(vec![answer(200, "content-encoding: gzip", &packed.finish().unwrap())]);
    assert_eq!(client.json("/v1/me", None, None).unwrap(), json!([7]));
    let head = heads.recv().unwrap();
    assert!(
        head.starts_with("GET /games/reprise/v1/me ") && head.contains("accept-encoding: gzip"),
        "{head}"
    );
}

#[test]
fn a_wrong_url_or_ca_file_is_a_usage_error_that_shows_no_secret() {
    let workdir = Workdir::new(Some("the-key-of-the-backend"));
    let pem = |kind| format!("-----BEGIN {kind}-----\nhunter22\n-----END {kind}-----\n");
    workdir.write("key.pem", pem("PRIVATE KEY"));
    workdir.write("damaged.pem", pem("CERTIFICATE"));
    for (rest, words) in [
        ("/#token=hunter2", "without `?` or `#`"),
        (" --server-ca missing.pem", "--server-ca missing.pem: No such file"),
        (" --server-ca key.pem", "key.pem: it has no PEM certificate"),
        (" --server-ca damaged.pem", "damaged.pem: certificate 1 is damaged"),
    ] {
        let ran = workdir.run(&format!("list --server https://127.0.0.1:0{rest}"));
        assert!(
            ran.exit == 2 && ran.err.contains(words) && !ran.err.contains("hunter2"),
            "{ran:?}"
        );
    }
}
