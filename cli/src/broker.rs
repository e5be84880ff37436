//! The options of every command that can use NATS.

use std::path::PathBuf;

use reprise_nats::Broker;

use crate::error::Result;
use crate::secrets;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Nats {
    /// The NATS server: nats://HOST:PORT, tls://HOST:PORT, or several with commas. A login comes
    /// from NATS_USER and NATS_PASSWORD, NATS_TOKEN, each of those with _FILE, the URL or --nats-creds
    #[arg(long, value_name = "URL", help_heading = "NATS")]
    nats: Option<String>,

    /// The first word of every subject and stream, to keep deployments apart [default: reprise]
    #[arg(long, value_name = "WORD", requires = "nats", help_heading = "NATS")]
    nats_prefix: Option<String>,

    /// A .creds file, with a user's JWT and seed
    #[arg(long, value_name = "FILE", requires = "nats", help_heading = "NATS")]
    nats_creds: Option<PathBuf>,

    /// Require TLS, and trust these PEM certificates in place of the system's
    #[arg(long, value_name = "FILE", requires = "nats", help_heading = "NATS")]
    nats_ca: Option<PathBuf>,

    /// Require TLS, and show this PEM certificate
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"], help_heading = "NATS")]
    nats_cert: Option<PathBuf>,

    /// The private key of that certificate
    #[arg(long, value_name = "FILE", requires = "nats_cert", help_heading = "NATS")]
    nats_key: Option<PathBuf>,
}

impl Nats {
    /// The broker that `--nats` names, with the login that the environment gives.
    pub(crate) fn broker(&self) -> Result<Option<Broker>> {
        let Some(url) = &self.nats else { return Ok(None) };
        let secret = |name| secrets::read(name).map(|found| found.map(|secret| secret.value));
        let mut broker = Broker::new(url.clone());
        broker.prefix = self.nats_prefix.clone().unwrap_or(broker.prefix);
        let password = secret("NATS_PASSWORD")?.unwrap_or_default();
        broker.login = secret("NATS_USER")?.map(|user| (user, password));
        broker.token = secret("NATS_TOKEN")?;
        broker.credentials = self.nats_creds.clone();
        broker.roots = self.nats_ca.clone();
        broker.certificate = self.nats_cert.clone().zip(self.nats_key.clone());
        Ok(Some(broker))
    }
}
