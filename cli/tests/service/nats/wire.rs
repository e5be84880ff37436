//! A backend in another language: it speaks NATS's text protocol, and knows only the manual.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use serde_json::{Value, json};

use crate::process::SECRET;
use crate::{PATIENCE, text};

#[derive(PartialEq)]
pub(super) struct Message {
    pub(super) sequence: u64,
    pub(super) subject: String,
    pub(super) headers: Vec<u8>,
    pub(super) body: Vec<u8>,
}

impl Message {
    /// The body of a message in the stream of commits, opened as the manual describes.
    pub(super) fn opened(&self) -> Vec<u8> {
        let headers = String::from_utf8_lossy(&self.headers);
        let line = |name| headers.lines().find(|it| it.starts_with(&format!("Reprise-{name}: ")));
        if line("Key").is_none() {
            return self.body.clone();
        }
        let sealed = ["Since", "Until", "End", "Part", "Without", "Needs", "Erased", "Claim"];
        let context: String =
            sealed.into_iter().filter_map(line).map(|it| it.to_owned() + "\n").collect();
        let key = blake3::derive_key("reprise 2 stream of commits", SECRET.as_bytes());
        let (nonce, rest) = self.body.split_first_chunk::<24>().unwrap();
        let payload = Payload { msg: rest, aad: context.as_bytes() };
        XChaCha20Poly1305::new(&key.into()).decrypt(&(*nonce).into(), payload).unwrap()
    }
}

pub(super) struct Wire(BufReader<TcpStream>);

impl Wire {
    pub(super) fn new(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let mut wire = Self(BufReader::new(stream));
        wire.write(b"CONNECT {\"verbose\":false,\"headers\":true}\r\nSUB answers 1\r\n");
        wire
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.get_mut().write_all(bytes).unwrap();
    }

    /// The reply subject and the body of the answer to a message, or the server's error.
    pub(super) fn ask(
        &mut self,
        subject: &str,
        headers: &[u8],
        body: &[u8],
    ) -> Result<(String, Vec<u8>), String> {
        let sizes = format!("{} {}", headers.len(), headers.len() + body.len());
        let line = format!("HPUB {subject} answers {sizes}\r\n");
        self.0.get_mut().write_all(&[line.as_bytes(), headers, body, b"\r\n"].concat()).ok();
        loop {
            let mut line = String::new();
            assert!(self.0.read_line(&mut line).unwrap() > 0, "the server has gone");
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["PING"] => self.write(b"PONG\r\n"),
                ["-ERR", ..] => return Err(line),
                ["MSG" | "HMSG", _, _, reply, ..] => {
                    let size: usize = line.split_whitespace().last().unwrap().parse().unwrap();
                    let mut body = vec![0; size + 2];
                    self.0.read_exact(&mut body).unwrap();
                    return Ok((reply.to_owned(), body[..size].to_vec()));
                }
                _ => {}
            }
        }
    }

    /// Publishes to a stream, which must take it.
    pub(super) fn store(&mut self, subject: &str, headers: &[u8], body: &[u8]) {
        let ack: Value =
            serde_json::from_slice(&self.ask(subject, headers, body).unwrap().1).unwrap();
        assert!(ack["seq"].as_u64() > Some(0), "{ack}");
    }

    /// Publishes a stored message again, without its conditions on where the stream ends.
    pub(super) fn store_again(&mut self, subject: &str, headers: &str, body: &[u8]) {
        let kept = headers.split_inclusive('\n').filter(|line| !line.starts_with("Nats-Expected"));
        self.store(subject, kept.collect::<String>().as_bytes(), body);
    }

    pub(super) fn submit(&mut self, id: &str, log: &[u8]) {
        let headers = format!("NATS/1.0\r\nReprise-Id: {id}\r\n\r\n");
        self.store("reprise.logs.shop", headers.as_bytes(), log);
    }

    /// A call of JetStream's API.
    pub(super) fn api(&mut self, route: &str, body: Value) -> Value {
        let answer = self.ask(&format!("$JS.API.{route}"), b"", body.to_string().as_bytes());
        serde_json::from_slice(&answer.unwrap().1).unwrap()
    }

    pub(super) fn count(&mut self, stream: &str) -> u64 {
        let info = self.api(&format!("STREAM.INFO.REPRISE_{stream}"), json!({}));
        info["state"]["messages"].as_u64().unwrap_or_else(|| panic!("{info}"))
    }

    /// A stored message's subject, headers and body.
    pub(super) fn message(&mut self, stream: &str, number: u64) -> (String, Vec<u8>, Vec<u8>) {
        let found = self.api(&format!("STREAM.MSG.GET.REPRISE_{stream}"), json!({"seq": number}));
        let bytes = |key: &str| STANDARD.decode(text(&found["message"][key])).unwrap();
        (text(&found["message"]["subject"]).to_owned(), bytes("hdrs"), bytes("data"))
    }

    /// Every message of a stream.
    pub(super) fn all(&mut self, stream: &str) -> Vec<Message> {
        let mut all: Vec<Message> = Vec::new();
        loop {
            let next = all.last().map_or(1, |last| last.sequence + 1);
            let request = json!({"seq": next, "next_by_subj": ">"});
            let found =
                self.api(&format!("STREAM.MSG.GET.REPRISE_{stream}"), request)["message"].take();
            let Some(sequence) = found["seq"].as_u64() else { break };
            let bytes =
                |key: &str| STANDARD.decode(found[key].as_str().unwrap_or_default()).unwrap();
            let subject = text(&found["subject"]).to_owned();
            all.push(Message { sequence, subject, headers: bytes("hdrs"), body: bytes("data") });
        }
        assert_eq!(all.len() as u64, self.count(stream));
        all
    }

    /// Once the queue is empty, every verdict on the logs of `shop`.
    pub(super) fn verdicts(&mut self) -> Vec<Value> {
        crate::until("the queue to empty", || (self.count("LOGS") == 0).then_some(()));
        let each = (1..=self.count("VERDICTS")).map(|number| {
            let (subject, _, json) = self.message("VERDICTS", number);
            assert_eq!(subject, "reprise.verdicts.shop");
            serde_json::from_slice(&json).unwrap()
        });
        each.collect()
    }
}

pub(super) fn has(bytes: &[u8], wanted: impl AsRef<[u8]>) -> bool {
    bytes.windows(wanted.as_ref().len()).any(|window| window == wanted.as_ref())
}
