//! HTTP as no well-behaved client would speak it.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::PATIENCE;
use crate::client::{Answer, Client};

/// A request that is written by hand.
pub(crate) struct Raw(pub(crate) TcpStream);

impl Raw {
    pub(crate) fn connect(client: &Client) -> Self {
        let stream = TcpStream::connect(client.url.strip_prefix("http://").unwrap()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(stream)
    }

    pub(crate) fn post(client: &Client, path: &str, header: &str) -> Self {
        Self::request(client, &format!("POST {path}"), &[header])
    }

    /// `line` is a method and a path.
    pub(crate) fn request(client: &Client, line: &str, headers: &[&str]) -> Self {
        let mut raw = Self::connect(client);
        raw.send(Self::head(client, line, headers));
        raw
    }

    pub(crate) fn head(client: &Client, line: &str, headers: &[&str]) -> String {
        let token = &client.token;
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        format!("{line} HTTP/1.1\r\nhost: test\r\nauthorization: Bearer {token}\r\n{headers}\r\n")
    }

    /// A request that the service has let in, and whose body it now waits for.
    pub(crate) fn admitted(client: &Client, path: &str, length: usize) -> Self {
        let header = format!("content-length: {length}\r\nexpect: 100-continue");
        let mut raw = Self::post(client, path, &header);
        assert_eq!(raw.answer().status, 100);
        raw
    }

    pub(crate) fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.write_all(bytes.as_ref()).unwrap();
    }

    pub(crate) fn answer(&mut self) -> Answer {
        let mut head = String::new();
        let mut byte = [0];
        while !head.ends_with("\r\n\r\n") {
            self.0.read_exact(&mut byte).unwrap();
            head.push(byte[0].into());
        }
        let headers = head.lines().filter_map(|line| line.split_once(": "));
        let headers = headers.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        let headers: ureq::http::HeaderMap = headers.collect();
        let length = headers.get("content-length").map(|it| it.to_str().unwrap().parse().unwrap());
        let mut body = vec![0; length.unwrap_or(0)];
        self.0.read_exact(&mut body).unwrap();
        Answer { status: head[9..12].parse().unwrap(), headers, body }
    }
}
