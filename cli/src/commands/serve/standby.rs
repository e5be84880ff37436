//! Serves a journal as one of several machines: as a standby until it can lead, and as the leader until that is lost.

use std::net::IpAddr;
use std::pin::Pin;
use std::sync::{Arc, Weak};
use std::time::Duration;

use reprise_nats::{Member, Term};
use reprise_server::{Leader, Server, Standby};
use reprise_service::Service;
use tokio::io::DuplexStream;
use tokio::runtime::{Builder, Runtime};

use super::serving::{Serving, fault};
use super::stream::{self, Stream};
use crate::error::Result;

struct WayToLeader(Member);

impl Leader for WayToLeader {
    fn is_ready(&self) -> bool {
        self.0.is_ready()
    }

    fn connect(
        &self,
        peer: IpAddr,
    ) -> Pin<Box<dyn Future<Output = Option<(DuplexStream, String)>> + Send + '_>> {
        Box::pin(self.0.connect(peer))
    }
}

struct Machine<'a, Announce> {
    serving: Serving<'a>,
    member: Member,
    /// It is taken when the first requests are.
    announce: Option<Announce>,
    /// The service of the last term.
    last_service: Weak<Service>,
}

pub(super) fn serve(
    runtime: &Runtime,
    serving: Serving,
    stream: Stream,
    announce: impl FnOnce(&str) -> Result<()>,
) -> Result<()> {
    let nats = Builder::new_multi_thread().worker_threads(2).enable_all().build().map_err(fault)?;
    let journal = Arc::clone(&serving.journal);
    let member = Member::new(
        stream.broker,
        &stream.secret,
        journal,
        serving.games(),
        nats.handle().clone(),
    )?;
    let mut machine =
        Machine { serving, member, announce: Some(announce), last_service: Weak::new() };
    let served = runtime.block_on(async {
        while let Some(term) = machine.stand_by().await? {
            let led = machine.lead(&term).await;
            let Serving { journal, is_stopping, .. } = &machine.serving;
            if !journal.has_lost_lead() || *is_stopping.borrow() || journal.failure().is_some() {
                term.resign().await;
                return led;
            }
        }
        Ok(())
    });
    nats.shutdown_background();
    served
}

impl<Announce: FnOnce(&str) -> Result<()>> Machine<'_, Announce> {
    /// Passes requests on until this process leads. It gives `None` if it is to stop.
    async fn stand_by(&mut self) -> Result<Option<Term>> {
        let Self { serving, member, announce, last_service } = self;
        let standby = Standby::new(
            serving.listener.clone(),
            Arc::clone(&serving.journal),
            Arc::new(WayToLeader(member.clone())),
            stream::gauges(&member.progress(), false),
            serving.options.clone(),
        );
        let election = async {
            // Work of the last term must not write in the next, whose service knows nothing of its locks.
            while last_service.strong_count() > 0 {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
            tokio::select! {
                term = member.lead() => term,
                () = serving.stopping() => std::future::pending().await,
            }
        };
        let first_ready = async {
            member.ready().await;
            tracing::info!("this service is a standby");
            serving.check_settings()?;
            announce.take().map_or(Ok(()), |announce| announce(serving.listener.url()))
        };
        tokio::select! {
            () = standby.map_err(fault)?.run(serving.stopping()) => Ok(None),
            term = election => Ok(Some(term?)),
            Err(error) = first_ready => Err(error),
        }
    }

    /// Serves until the term ends, the journal fails, or the process is to stop.
    async fn lead(&mut self, term: &Term) -> Result<()> {
        let Self { serving, member, announce, last_service } = self;
        serving.check_head_file()?;
        term.share_files().await;
        let service = serving.start_service()?;
        term.share_files().await;
        let listener = serving.listener.with(term.take_requests(service.local_key()));
        let mut server = Server::new(listener, service, serving.options.clone()).map_err(fault)?;
        server.add_gauges(stream::gauges(&member.progress(), true));
        *last_service = server.service();
        tracing::info!(commit = serving.journal.head().commit, "this service leads");
        announce.take().map_or(Ok(()), |announce| announce(server.url()))?;
        let stop = async {
            tokio::select! {
                () = serving.stopping() => {}
                () = term.ended() => {}
            }
        };
        server.run(stop).await;
        Ok(())
    }
}
