//! Opens a journal and serves it until a signal comes.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use reprise_journal::{Error as JournalError, Journal};
use reprise_nats::Mirror;
use reprise_server::{Options, Server};
use reprise_service::Settings;
use tokio::runtime::Builder;
use tokio::sync::watch;

use super::serving::{Serving, fault};
use super::standby;
use super::stream::{self, Stream};
use crate::context::Context;
use crate::error::Result;
use crate::head_file::HeadFile;
use crate::signals;

/// How a journal is to be served.
pub(crate) struct Plan {
    pub(crate) address: SocketAddr,
    pub(crate) settings: Settings,
    pub(crate) options: Options,
    pub(crate) stream: Option<Stream>,
    pub(crate) notes_head: bool,
    /// What `--head-file` names.
    pub(crate) head_file: Option<PathBuf>,
}

impl Plan {
    /// Serves the context's journal. `announce` gets the URL once requests are taken.
    pub(crate) fn serve(
        self,
        context: &Context,
        announce: impl FnOnce(&str) -> Result<()>,
    ) -> Result<u8> {
        let Self { address, mut settings, options, stream, notes_head, head_file } = self;
        let mut builder = Builder::new_multi_thread();
        let runtime = builder.max_blocking_threads(options.blocking_threads()).enable_all().build();
        let runtime = runtime.map_err(fault)?;
        let journal = open_journal(context.journal_folder(), stream.as_ref());
        let journal = Arc::new(runtime.block_on(journal)?);
        let head_file = if notes_head { HeadFile::open(head_file, &journal)? } else { None };
        settings.removals_file = head_file.as_ref().map(HeadFile::removals_file);

        let entered = runtime.enter();
        // Starting the service can write to the journal, so a taken address is found out first.
        let listener = reprise_server::listen(address)
            .map_err(|error| fault(format_args!("cannot listen on {address}: {error}")))?;
        if !address.ip().is_loopback() {
            tracing::warn!("tokens travel in the clear; put a TLS proxy in front");
        }
        let signal = signals::stop().map_err(fault)?;
        let (stop, is_stopping) = watch::channel(false);
        runtime.spawn(async move {
            signal.await;
            stop.send_replace(true);
        });
        drop(entered);

        let serving = Serving {
            context,
            journal: Arc::clone(&journal),
            listener,
            settings,
            options,
            clock: Arc::default(),
            head_file,
            is_stopping,
        };
        let served = match stream {
            Some(stream) if !stream.is_alone => standby::serve(&runtime, serving, stream, announce),
            stream => runtime.block_on(serve_alone(serving, stream, announce)),
        };
        // Nothing is acknowledged before it is durable, so a thread that is still in a game's rules can be left.
        runtime.shutdown_timeout(Duration::from_millis(500));
        served?;
        journal.failure().map_or(Ok(0), |error| Err(fault(error)))
    }
}

/// Opens or makes the journal, unless the NATS stream shows that it ought to be restored first.
async fn open_journal(folder: &Path, stream: Option<&Stream>) -> Result<Journal> {
    match Journal::open_for_service(folder) {
        Err(JournalError::Missing { .. }) => {}
        opened => return Ok(opened.inspect(Journal::cancel_merges_on_drop)?),
    }
    if let Some(Stream { broker, secret, is_alone }) = stream {
        reprise_nats::check_new_journal(broker, secret, *is_alone).await?;
    }
    Ok(Journal::open_or_create(folder).inspect(Journal::cancel_merges_on_drop)?)
}

async fn serve_alone(
    mut serving: Serving<'_>,
    stream: Option<Stream>,
    announce: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    let journal = Arc::clone(&serving.journal);
    journal.check_writable()?;
    let mirror = match stream {
        Some(it) => Some(Mirror::start(it.broker, &it.secret, journal, serving.games()).await?),
        None => None,
    };
    serving.check_head_file()?;
    let service = serving.start_service()?;
    let server = Server::new(serving.listener.clone(), service, serving.options.clone());
    let mut server = server.map_err(fault)?;
    if let Some(mirror) = &mirror {
        server.add_gauges(stream::gauges(&mirror.progress(), true));
    }
    announce(server.url())?;
    server.run(serving.stopping()).await;
    if let Some(mirror) = mirror {
        mirror.finish().await;
    }
    Ok(())
}
