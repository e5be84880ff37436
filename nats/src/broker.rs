//! The address of NATS, the login, and the names of subjects and streams.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::{fs, io};

use async_nats::{ConnectOptions, ServerAddr};
use percent_encoding::percent_decode_str;
use reprise_verifier::input;

use crate::{Error, Result};

/// A NATS server with JetStream, or a cluster of them.
#[derive(Clone)]
#[non_exhaustive]
pub struct Broker {
    /// One URL, or several with commas between. It may hold a user and password, or a token.
    pub url: String,
    /// The first word of every subject and, in capitals, of every stream.
    pub prefix: String,
    /// A user and a password.
    pub login: Option<(String, String)>,
    /// A token.
    pub token: Option<String>,
    /// A `.creds` file.
    pub credentials: Option<PathBuf>,
    /// PEM certificates to trust in place of the system's. TLS is then required.
    pub roots: Option<PathBuf>,
    /// The PEM files of a client's certificate and key. TLS is then required.
    pub certificate: Option<(PathBuf, PathBuf)>,
}

impl Broker {
    /// The server at `url`, with the prefix `reprise`.
    pub fn new(url: String) -> Self {
        Self {
            url,
            prefix: "reprise".to_owned(),
            login: None,
            token: None,
            credentials: None,
            roots: None,
            certificate: None,
        }
    }

    pub(crate) fn subject(&self, rest: impl Display) -> String {
        format!("{}.{rest}", self.prefix)
    }

    pub(crate) fn stream(&self, name: &str) -> String {
        format!("{}_{name}", self.prefix).to_uppercase()
    }

    pub(crate) fn failed(&self, cause: impl Display) -> Error {
        let place = |it: &ServerAddr| format!("{}:{}", it.host(), it.port());
        let servers: Vec<_> = self.servers().unwrap_or_default().iter().map(place).collect();
        Error::Server { server: servers.join(","), cause: cause.to_string() }
    }

    /// Parses the URLs. An error never quotes them, since they may hold a password.
    pub(crate) fn servers(&self) -> Result<Vec<ServerAddr>> {
        let parse = |url: &str| {
            let server: ServerAddr = url.trim().parse().ok()?;
            let url = server.clone().into_inner();
            // An unescaped `/`, `?` or `#` in a password makes part of it parse as the host. Error messages
            // name the host, so such a URL is refused.
            let is_bare =
                matches!(url.path(), "" | "/") && url.query().is_none() && url.fragment().is_none();
            (url.has_host() && is_bare && !server.is_websocket()).then_some(server)
        };
        let rule =
            "a NATS URL is nats://HOST:PORT or tls://HOST:PORT, with any login percent-encoded";
        let wrong = || Error::Setting(rule.to_owned());
        self.url.split(',').map(parse).collect::<Option<_>>().ok_or_else(wrong)
    }

    pub(crate) async fn options(&self) -> Result<ConnectOptions> {
        let is_plain = |it: u8| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        if !(1..=32).contains(&self.prefix.len()) || !self.prefix.bytes().all(is_plain) {
            let rule = "a NATS prefix is 1 to 32 small letters, digits, `-` or `_`";
            return Err(Error::Setting(rule.to_owned()));
        }
        let unreadable = |path: &PathBuf, why| Error::Setting(format!("{}: {why}", path.display()));
        let pair = self.certificate.iter().flat_map(|(certificate, key)| [certificate, key]);
        for path in self.roots.iter().chain(pair) {
            check_pem(path).map_err(|error| unreadable(path, error))?;
        }

        let mut login = self.login.clone();
        let mut token = self.token.clone();
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let servers = self.servers()?;
        match servers.iter().find_map(|it| Some((it.username()?, it.password()))) {
            Some((user, Some(password))) => login = Some((decoded(user), decoded(password))),
            Some((given, None)) => token = Some(decoded(given)),
            None => {}
        }
        let has_tls = self.roots.is_some() || self.certificate.is_some();
        let has_tls = has_tls || servers.iter().any(ServerAddr::tls_required);
        let mut options = ConnectOptions::new().name("reprise").require_tls(has_tls);
        if let Some((user, password)) = login {
            options = options.user_and_password(user, password);
        }
        if let Some(token) = token {
            options = options.token(token);
        }
        if let Some(path) = &self.credentials {
            let with_credentials =
                read_credentials(path).and_then(|text| options.credentials(&text));
            options = with_credentials.map_err(|why| unreadable(path, why))?;
        }
        if let Some(path) = self.roots.clone() {
            options = options.add_root_certificates(path);
        }
        if let Some((certificate, key)) = self.certificate.clone() {
            options = options.add_client_certificate(certificate, key);
        }
        Ok(options)
    }
}

/// The client's parser needs a newline after every line, and no spaces before it.
fn read_credentials(path: &Path) -> io::Result<String> {
    let bytes = fs::read(path)?;
    let text = String::from_utf8_lossy(&input::decode(&bytes)).into_owned();
    Ok(text.lines().flat_map(|line| [line.trim(), "\n"]).collect())
}

/// The client reads a PEM file itself at each connection, so that a renewed certificate takes effect. It passes over
/// whatever it cannot read, and the error would then blame the server's certificate.
fn check_pem(path: &Path) -> io::Result<()> {
    let bytes = fs::read(path)?;
    if input::decode(&bytes) != bytes {
        return Err(io::Error::other(
            "it has a byte order mark; save it as ASCII, or as UTF-8 without one",
        ));
    }
    if !bytes.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"-----BEGIN ")) {
        return Err(io::Error::other("it is not PEM, which has a line that begins `-----BEGIN`"));
    }
    Ok(())
}
