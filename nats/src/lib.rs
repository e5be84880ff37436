//! Pipelines on NATS JetStream: a queue of logs for [`Worker`]s, and a second copy of the journal.
//! `docs/nats.md` gives the subjects and the messages.

mod answer;
mod batch;
mod broker;
mod commits;
mod connection;
mod erasure;
mod games;
mod mirror;
mod part;
mod progress;
mod queue;
mod queue_erasure;
mod scan;
mod seal;
mod streams;
mod sweep;
mod tries;
mod worker;
mod writer;

pub use batch::Batch;
pub use broker::Broker;
pub use commits::Commits;
pub use games::publish_games;
pub use mirror::Mirror;
pub use progress::Progress;
pub use queue_erasure::erase_from_queue;
pub use worker::Worker;

/// Why work over NATS has failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A field of the [`Broker`] is wrong.
    #[error("{0}")]
    Setting(String),
    /// The server does not answer, or refuses a request. This may be temporary.
    #[error("NATS at {server}: {cause}")]
    Server {
        /// Its address, without any secret.
        server: String,
        /// What went wrong.
        cause: String,
    },
    /// The server does not take the login, or its certificate is not trusted.
    #[error("NATS at {server}: {cause}; check the login and the certificates")]
    Denied {
        /// Its address, without any secret.
        server: String,
        /// What went wrong.
        cause: String,
    },
    /// The stream of commits does not belong to this journal.
    #[error(
        "the NATS stream {stream} has commits that this journal lacks, up to number {commit}; \
         `journal restore --nats` rebuilds their journal, and --nats-prefix names another stream"
    )]
    OtherHistory {
        /// Its name.
        stream: String,
        /// Its last whole commit.
        commit: u64,
    },
    /// The journal cannot be read.
    #[error(transparent)]
    Journal(#[from] reprise_journal::Error),
    /// The system refused a thread.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

type Result<T> = std::result::Result<T, Error>;

/// A runtime for a caller that blocks. Its one thread keeps the connection going between calls.
fn runtime() -> Result<tokio::runtime::Runtime> {
    Ok(tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?)
}
