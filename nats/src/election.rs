//! Follows the stream of commits until its leader is gone, and then claims the lead.

use std::sync::Arc;
use std::time::{Duration, Instant};

use reprise_journal::{Membership, system};
use tokio::sync::watch;

use crate::claim::Claim;
use crate::commit_stream::{CommitStream, End};
use crate::connection::Connection;
use crate::eligibility::{Refusal, Right, Standing};
use crate::follower::Follower;
use crate::liveness::{self, Liveness, Route, SILENCE};
use crate::node::Node;
use crate::writer::Writer;
use crate::{Error, Result};

/// How often a standby looks at the stream and pings its leader.
const PAUSE: Duration = Duration::from_millis(100);

pub(crate) struct Election {
    node: Arc<Node>,
    liveness: Liveness,
    follower: Follower,
    /// The stream's end and its claim, as last seen.
    seen: Option<(End, Option<Claim>)>,
    /// The claim whose files the journal has taken.
    taken: Option<Claim>,
    /// Whether the journal may take commits. It may not while a service runs on it.
    pub(crate) may_follow: bool,
    has_led: bool,
    /// Since when it has seen that the stream lacks commits.
    lacking_since: Option<Instant>,
    has_warned: bool,
}

impl Election {
    pub(crate) fn new(node: Arc<Node>, route: watch::Sender<Option<Route>>) -> Self {
        Self {
            node,
            liveness: Liveness::new(route),
            follower: Follower::default(),
            seen: None,
            taken: None,
            may_follow: true,
            has_led: false,
            lacking_since: None,
            has_warned: false,
        }
    }

    /// Works on one connection, until this process leads or the connection fails.
    pub(crate) async fn run(&mut self) -> Result<Writer> {
        let outcome = self.run_on_new_connection().await;
        if outcome.is_err() {
            self.liveness.excuse_waiting();
            self.lacking_since = None;
            self.seen = None;
        }
        outcome
    }

    async fn run_on_new_connection(&mut self) -> Result<Writer> {
        let node = Arc::clone(&self.node);
        let connection = node.connect().await.inspect_err(|_| {
            self.liveness.watch(None);
        })?;
        self.liveness.ping(&node, &connection).await;
        let open = CommitStream::open(Arc::clone(&connection), &node.stream_seal);
        let stream = connection.promptly(open).await?;
        loop {
            let (end, claim) = connection.promptly(self.look(&stream)).await?;
            self.admit(&stream, end, claim.as_ref())?;
            let leader = claim.as_ref().filter(|it| it.process != node.process && !it.has_resigned);
            if !self.liveness.watch(leader.map(|claim| claim.process)) || leader.is_none() {
                self.follow(&stream, end, claim.as_ref()).await?;
                if self.may_claim(&connection, end, claim.as_ref()).await {
                    return self.claim(&stream, end, claim).await;
                }
                tokio::time::sleep(PAUSE).await;
            }
            self.liveness.ping(&node, &connection).await;
        }
    }

    async fn look(&mut self, stream: &CommitStream) -> Result<(End, Option<Claim>)> {
        let extent = stream.extent().await?;
        let before = self.seen.take().filter(|(end, _)| end.extent.created == extent.created);
        let end = match &before {
            Some((end, _)) if end.extent == extent => *end,
            _ => stream.end(extent).await?,
        };
        let claim = match before {
            Some((earlier, claim)) if earlier.claim == end.claim => claim,
            _ => stream.claim(end.claim).await?,
        };
        Ok(self.seen.insert((end, claim)).clone())
    }

    fn standing<'a>(&self, end: End, claim: Option<&'a Claim>) -> Standing<'a> {
        let journal = &self.node.journal;
        Standing {
            head: journal.head().commit,
            stream_end: end.at.map_or(0, |at| at.commit),
            restored_at: journal.restored().map(|restored| restored.commit),
            membership: self.node.membership(),
            claim,
            has_led: self.has_led,
            leaders_head: self.liveness.waiting_at(),
        }
    }

    fn admit(&self, stream: &CommitStream, end: End, claim: Option<&Claim>) -> Result<()> {
        let standing = self.standing(end, claim);
        let commit = standing.stream_end;
        let is_behind = commit > standing.head;
        if is_behind && claim.is_none() && end.claim > 0 && end.claim < end.extent.first {
            return Err(
                stream.failed("the stream was trimmed, and its leader has yet to claim it again")
            );
        }
        let own = self.node.journal.position(commit)?;
        if own.zip(end.at).is_some_and(|(own, at)| own != at) {
            return Err(Error::Forked { stream: stream.name(), commit });
        }
        match standing.admit() {
            Err(Refusal::NotJoined) => Err(Error::NotJoined { stream: stream.name() }),
            Ok(()) if self.may_follow || !is_behind => Ok(()),
            _ => Err(Error::OtherHistory { stream: stream.name(), commit }),
        }
    }

    /// Takes what the stream has for this journal.
    async fn follow(
        &mut self,
        stream: &CommitStream,
        end: End,
        claim: Option<&Claim>,
    ) -> Result<()> {
        let Some(claim) = claim else { return Ok(()) };
        let node = Arc::clone(&self.node);
        let standing = self.standing(end, Some(claim));
        let is_shared = standing.membership.is_some_and(|it| it.is_shared);
        let has_own_commits = standing.head > standing.stream_end.max(claim.head) && !is_shared;
        if self.liveness.is_leading() && (node.is_alone || claim.is_alone || has_own_commits) {
            return Err(Error::Led { stream: stream.name() });
        }
        let is_behind = standing.stream_end > standing.head;
        let membership = self.record(claim, is_behind)?;
        let is_of_another =
            membership.member != claim.member && standing.stream_end >= standing.head;
        let has_files = !claim.is_alone && self.may_follow && (is_of_another || is_behind);
        if has_files && self.taken.as_ref() != Some(claim) {
            node.journal.take_leaders_files(&claim.files)?;
            self.taken = Some(claim.clone());
        }
        let Self { follower, liveness, .. } = self;
        tokio::select! {
            caught_up = follower.catch_up(stream, &node.journal, end) => caught_up?,
            () = keep_pinging(liveness, &node, &stream.connection) => {}
        }
        node.progress.set_commit(standing.stream_end);
        node.progress.set_erased(end.erased);
        node.progress.set_up(true);
        Ok(())
    }

    /// Records in the journal's folder what a claim says about its part in the stream.
    fn record(&self, claim: &Claim, is_behind: bool) -> Result<Membership> {
        let is_led_by_another = self.liveness.is_leading();
        let new_id = system::random_bytes()?;
        self.node.update_membership(|membership| {
            membership.may_join &= !is_led_by_another && claim.process != self.node.process;
            if membership.stream.replace(claim.stream) != Some(claim.stream) {
                membership.term = 0;
            }
            if is_led_by_another && membership.member == claim.member {
                // This folder is a copy of the leader's.
                membership.member = new_id;
            }
            let is_own = membership.member == claim.member;
            if claim.term >= membership.term {
                membership.term = claim.term;
                membership.was_leader = is_own;
            }
            membership.is_shared |= is_led_by_another || (is_behind && !is_own);
        })
    }

    async fn may_claim(
        &mut self,
        connection: &Arc<Connection>,
        end: End,
        claim: Option<&Claim>,
    ) -> bool {
        let standing = self.standing(end, claim);
        let membership = standing.membership;
        let is_own_folder =
            claim.zip(membership).is_some_and(|(claim, it)| claim.member == it.member);
        let right = standing.right();
        if right == Right::Complete || self.liveness.is_leading() {
            self.lacking_since = None;
            self.has_warned = false;
            return self.liveness.is_gone(is_own_folder) && right == Right::Complete;
        }
        let has_waited = self.lacking_since.get_or_insert_with(Instant::now).elapsed() >= SILENCE;
        // A stream that has been lost may still have services, who need a moment to find that out.
        let may_have_others = !self.node.is_alone
            && (standing.head == 0 || membership.is_some_and(|it| it.is_shared || it.may_join));
        if right == Right::Refills {
            if !self.liveness.is_gone(is_own_folder) || (may_have_others && !has_waited) {
                return false;
            }
            if !may_have_others || !liveness::may_have_missed_a_term(&self.node, connection).await {
                return true;
            }
        }
        if !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!(
                commit = standing.head,
                stream_end = standing.stream_end,
                "the stream lacks commits, so this service waits for the last leader to fill it, which needs a standby's \
                 consent; if none does, stop the service that has the highest commit, run `reprise journal join` \
                 there, and start it again"
            );
        }
        false
    }

    async fn claim(
        &mut self,
        stream: &CommitStream,
        end: End,
        last: Option<Claim>,
    ) -> Result<Writer> {
        let node = Arc::clone(&self.node);
        let membership = node.membership().map_or_else(Membership::new, Ok)?;
        let is_complete = self.standing(end, last.as_ref()).right() == Right::Complete;
        if !is_complete && membership.is_shared && !membership.was_leader {
            // An operator has chosen a standby, which may lack the last leader's last commits.
            node.journal.mark_restored()?;
        }
        let known = last.as_ref().map(|claim| claim.stream).or(membership.stream);
        let claim = Claim {
            stream: known.map_or_else(system::random_bytes, Ok)?,
            term: membership.term + 1,
            member: membership.member,
            process: node.process,
            head: node.journal.head().commit,
            is_alone: node.is_alone,
            has_resigned: false,
            files: if node.is_alone { Vec::new() } else { node.journal.files_for_standbys()? },
        };
        // The folder must know its own claim again after a kill.
        node.update_membership(|it| {
            it.member = claim.member;
            it.stream = Some(claim.stream);
        })?;
        let writer = Writer::claim(stream, &node.stream_seal, &node.journal, end, claim).await?;
        self.liveness.watch(None);
        self.record(&writer.claim, false)?;
        self.has_led = true;
        self.lacking_since = None;
        self.seen = None;
        node.progress.set_erased(writer.erased);
        Ok(writer)
    }
}

/// A long catching up must not keep a standby from passing requests on.
async fn keep_pinging(liveness: &mut Liveness, node: &Node, connection: &Arc<Connection>) {
    loop {
        tokio::time::sleep(10 * PAUSE).await;
        liveness.ping(node, connection).await;
    }
}
