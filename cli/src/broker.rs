//! The options of every command that can use NATS.

use std::path::PathBuf;

use reprise_nats::Broker;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Nats {
    /// The NATS server: nats://HOST:PORT, tls://HOST:PORT, or several with commas. A login comes
    /// from NATS_USER and NATS_PASSWORD, NATS_TOKEN, the URL or --nats-creds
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
    /// Secrets come from the environment, since other users can see a process's flags.
    pub(crate) fn broker(&self) -> Option<Broker> {
        let secret = |name| std::env::var(name).ok().filter(|it| !it.is_empty());
        let mut broker = Broker::new(self.nats.clone()?);
        broker.prefix = self.nats_prefix.clone().unwrap_or(broker.prefix);
        broker.login =
            secret("NATS_USER").map(|it| (it, secret("NATS_PASSWORD").unwrap_or_default()));
        broker.token = secret("NATS_TOKEN");
        broker.credentials = self.nats_creds.clone();
        broker.roots = self.nats_ca.clone();
        broker.certificate = self.nats_cert.clone().zip(self.nats_key.clone());
        Some(broker)
    }
}
