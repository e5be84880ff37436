//! The routes of a service, for one command on a journal that nobody serves.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use reprise_service::Service;
use tokio::runtime::Runtime;

use crate::app::AppState;
use crate::{Client, Options, listener, routes};

/// Answers on a free port of loopback until it is dropped. It does nothing that a request does not ask for, so it
/// ends no run at its deadline and calls no webhook. Other commands are not told of it.
pub struct Embedded {
    client: Client,
    _runtime: Runtime,
}

impl Embedded {
    /// Puts `service` behind the routes.
    pub fn start(service: Service) -> io::Result<Self> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let entered = runtime.enter();
        let listener = listener::listen((Ipv4Addr::LOCALHOST, 0).into())?;
        let client = Client::new(listener.url(), service.local_key());
        let app = Arc::new(AppState::new(service, Options::default()));
        runtime.spawn(routes::serve(listener, &app));
        drop(entered);
        Ok(Self { client, _runtime: runtime })
    }

    /// A client with the command line's key.
    pub fn client(&self) -> &Client {
        &self.client
    }
}
