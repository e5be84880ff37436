//! A standby's view of whether its leader is alive. A wrong guess costs a change of leader, and never a write.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::watch;

use crate::calls::{Answer, Call, Caller, EVERYONE, Silence, State};
use crate::claim::Id;
use crate::connection::Connection;
use crate::node::Node;

/// How long a ping may take.
const PING_WAIT: Duration = Duration::from_secs(1);
/// A leader is taken for gone once it has been silent for this long.
pub(crate) const SILENCE: Duration = Duration::from_secs(3);
/// The same if NATS says that it is not connected. It has this long to reach another server.
const DISCONNECTION: Duration = Duration::from_secs(1);

/// A leader that takes requests.
#[derive(Clone)]
pub(crate) struct Route {
    pub(crate) caller: Caller,
    pub(crate) local_key: String,
}

pub(crate) struct Liveness {
    /// The process that made the newest claim, unless that is this one.
    process: Option<Id>,
    answer: Option<Result<State, Silence>>,
    /// Since when no ping has found it leading.
    failing_since: Option<Instant>,
    route: watch::Sender<Option<Route>>,
}

impl Liveness {
    pub(crate) fn new(route: watch::Sender<Option<Route>>) -> Self {
        Self { process: None, answer: None, failing_since: None, route }
    }

    /// Watches this process from now on, and returns whether it is another than before.
    pub(crate) fn watch(&mut self, process: Option<Id>) -> bool {
        let is_new = self.process != process;
        if is_new {
            *self = Self { process, ..Self::new(self.route.clone()) };
            self.route.send_replace(None);
        }
        is_new
    }

    pub(crate) async fn ping(&mut self, node: &Node, connection: &Arc<Connection>) {
        let Some(process) = self.process else { return };
        let seal = node.call_seal.clone();
        let caller = Caller { connection: Arc::clone(connection), seal, process };
        let asked_at = Instant::now();
        let ping = Call::Ping { is_standby: !node.is_alone };
        let answer = match tokio::time::timeout(PING_WAIT, caller.call(&ping)).await {
            Ok(Ok(Answer::State(state))) => Ok(state),
            Ok(Err(silence)) => Err(silence),
            _ => Err(Silence::Unanswered),
        };
        self.answer = Some(answer.clone());
        let since = self.failing_since.unwrap_or(asked_at);
        self.failing_since = (!self.is_leading()).then_some(since);
        match answer {
            Ok(State::Leading { local_key }) => {
                self.route.send_replace(Some(Route { caller, local_key }))
            }
            // One slow answer is no reason to cut off the requests that are on their way.
            Err(Silence::Unanswered) if since.elapsed() < 2 * PING_WAIT => None,
            _ => self.route.send_replace(None),
        };
    }

    /// Takes note that this process cannot reach the stream. A leader that waits for the stream is then not at fault.
    pub(crate) fn excuse_waiting(&mut self) {
        if self.waiting_at().is_some() {
            self.failing_since = None;
        }
    }

    /// The newest commit of a leader that has lost the lead, and still answers.
    pub(crate) fn waiting_at(&self) -> Option<u64> {
        match self.answer {
            Some(Ok(State::Waiting { commit })) => Some(commit),
            _ => None,
        }
    }

    pub(crate) fn is_leading(&self) -> bool {
        matches!(self.answer, Some(Ok(State::Starting | State::Leading { .. })))
    }

    /// `is_own_folder` says that the process served this very folder, and so cannot be on its way back.
    pub(crate) fn is_gone(&self, is_own_folder: bool) -> bool {
        let patience = match self.answer {
            Some(Err(Silence::NotConnected)) if is_own_folder => Duration::ZERO,
            Some(Err(Silence::NotConnected)) => DISCONNECTION,
            _ => SILENCE,
        };
        self.process.is_none()
            || self.failing_since.is_some_and(|since| since.elapsed() >= patience)
    }
}

/// Whether another service may have led since this one's journal last did. A journal that has had standbys needs the
/// word of one, unless an operator has chosen it: a service that does not answer may be the newest leader.
pub(crate) async fn may_have_missed_a_term(node: &Node, connection: &Arc<Connection>) -> bool {
    let seal = node.call_seal.clone();
    let everyone = Caller { connection: Arc::clone(connection), seal, process: EVERYONE };
    let is_answered = async |call| {
        matches!(tokio::time::timeout(PING_WAIT, everyone.call(&call)).await, Ok(Ok(_)))
    };
    let membership = node.membership();
    let needs_peer = membership.is_some_and(|it| it.is_shared && !it.may_join);
    // The peer comes first, so that one which is only just back has time to object.
    (needs_peer && !is_answered(Call::FindPeer { process: node.process }).await)
        || is_answered(Call::FindLaterTerm { term: membership.map_or(0, |it| it.term) }).await
}
