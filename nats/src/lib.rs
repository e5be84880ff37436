//! Pipelines on NATS JetStream: a queue of logs for [`Worker`]s, and the stream of commits that a leader
//! shares with its standbys.
//! `docs/nats.md` and `docs/standby.md` give the subjects and the messages.

mod answer;
mod batch;
mod broker;
mod calls;
mod claim;
mod commit_stream;
mod commits;
mod connection;
mod election;
mod eligibility;
mod erasure;
mod follower;
mod games;
mod lease;
mod liveness;
mod member;
mod mirror;
mod node;
mod part;
mod progress;
mod queue;
mod queue_erasure;
mod replay;
mod scan;
mod seal;
mod spans;
mod streams;
mod sweep;
mod term;
mod tries;
mod tunnels;
mod worker;
mod writer;

pub use batch::Batch;
pub use broker::Broker;
pub use commits::Commits;
pub use games::publish_games;
pub use member::{Member, check_new_journal};
pub use mirror::Mirror;
pub use progress::Progress;
pub use queue_erasure::erase_from_queue;
pub use replay::{ReplayKey, ReplayWorkers};
pub use term::Term;
pub use tunnels::Tunnel;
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
    /// The journal and the stream have each gone their own way.
    #[error(
        "this journal and the NATS stream {stream} have different commits, at number {commit} or before; keep this \
         folder, since it may hold writes that no other does, and to serve it give another --nats-prefix"
    )]
    Forked {
        /// Its name.
        stream: String,
        /// A commit in which they differ.
        commit: u64,
    },
    /// The journal has been restored, and may be a copy for a drill.
    #[error(
        "this journal was restored or copied, and the NATS stream {stream} may belong to the service that it came from; for a \
         drill, leave out --nats, and to let it use that stream, run `reprise journal join` first"
    )]
    NotJoined {
        /// Its name.
        stream: String,
    },
    /// Another service leads the stream, and this one cannot be its standby.
    #[error(
        "another service leads the NATS stream {stream}, and this one cannot be its standby, because one of them \
         has --nats-alone or this journal has commits of its own; --nats-prefix names another stream"
    )]
    Led {
        /// Its name.
        stream: String,
    },
    /// The stream lacks commits that lie before its end.
    #[error(
        "the NATS stream {stream} lacks the commit after {commit}; restore a backup that reaches past that, \
         and run `reprise journal join` to make it a standby"
    )]
    Gap {
        /// Its name.
        stream: String,
        /// The last commit before the gap.
        commit: u64,
    },
    /// There is nothing to restore.
    #[error("the NATS stream {stream} is missing, or has no commits that can be restored")]
    NoCommits {
        /// Its name.
        stream: String,
    },
    /// The stream is sealed, and no secret is given.
    #[error(
        "the stream of commits is sealed; give the service's secret in REPRISE_TOKEN_SECRET or \
         REPRISE_TOKEN_SECRET_FILE"
    )]
    NoSecret,
    /// The stream is sealed with another secret.
    #[error(
        "the stream of commits is sealed with another secret than REPRISE_TOKEN_SECRET; give that one, or start \
         a new stream with --nats-prefix"
    )]
    OtherSecret,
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
