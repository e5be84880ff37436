//! Whether a journal may use a stream, and whether it may lead it. These rules read nothing and wait for nothing.

use reprise_journal::Membership;

use crate::claim::Claim;

/// A journal beside a stream with which it agrees as far as both reach.
#[derive(Clone, Copy)]
pub(crate) struct Standing<'a> {
    /// The newest commit of the journal, and of the stream.
    pub(crate) head: u64,
    pub(crate) stream_end: u64,
    /// The journal's newest commit when it was restored, if it was.
    pub(crate) restored_at: Option<u64>,
    pub(crate) membership: Option<Membership>,
    /// The stream's newest claim.
    pub(crate) claim: Option<&'a Claim>,
    /// Whether this process has led, and so has watched the stream since.
    pub(crate) has_led: bool,
    /// The newest commit of the last leader, if that has lost the lead and still answers.
    pub(crate) leaders_head: Option<u64>,
}

/// Why a journal may not use a stream.
#[derive(Debug, PartialEq)]
pub(crate) enum Refusal {
    /// It may be a copy for a drill.
    NotJoined,
    /// It lacks commits, and the stream's service has acknowledged some that the stream may lack.
    Behind,
}

/// Whether a journal may claim the lead once the leader is gone.
#[derive(Debug, PartialEq)]
pub(crate) enum Right {
    /// It and the stream have every acknowledged commit.
    Complete,
    /// The stream lacks commits or has lost some, and this journal is the one to fill it.
    Refills,
    /// Another journal may have acknowledged commits that this one lacks.
    None,
}

impl Standing<'_> {
    fn is_stream_empty(self) -> bool {
        self.stream_end == 0 && self.claim.is_none()
    }

    pub(crate) fn admit(self) -> Result<(), Refusal> {
        let stream = self.claim.map(|claim| claim.stream);
        // An empty stream may be one that a live service has lost, and is about to fill again.
        let is_member = self
            .membership
            .is_some_and(|it| it.may_join || self.is_stream_empty() || it.stream == stream);
        // A stream that has one of the journal's commits from after the restore has been that journal's since.
        let is_copy =
            self.restored_at.is_some_and(|at| !(at + 1..=self.head).contains(&self.stream_end));
        let has_own_commits = self.claim.is_some() && self.head > self.stream_end;
        if (is_copy || has_own_commits) && !is_member {
            return Err(Refusal::NotJoined);
        }
        let has_all = self.claim.is_some_and(|claim| !claim.is_alone);
        if self.stream_end > self.head && !has_all { Err(Refusal::Behind) } else { Ok(()) }
    }

    pub(crate) fn right(self) -> Right {
        let known_term = self.membership.map_or(0, |it| it.term);
        let is_current = |claim: &Claim| !claim.is_alone && claim.term >= known_term;
        // An empty stream cannot tell who has led while this process was not running.
        let was_last_leader =
            |it: Membership| it.was_leader && (self.has_led || !self.is_stream_empty());
        let known_heads = [Some(self.stream_end), self.claim.map(|it| it.head), self.leaders_head];
        if known_heads.into_iter().flatten().any(|head| head > self.head) {
            Right::None
        } else if self.stream_end == self.head && self.claim.is_some_and(is_current) {
            Right::Complete
        } else if self
            .membership
            .is_none_or(|it| was_last_leader(it) || it.may_join || !it.is_shared)
        {
            Right::Refills
        } else {
            Right::None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STANDBY: Membership = Membership {
        member: [2; 16],
        stream: Some([9; 16]),
        term: 3,
        was_leader: false,
        is_shared: true,
        may_join: false,
    };

    fn claim() -> Claim {
        Claim {
            stream: [9; 16],
            term: 3,
            member: [1; 16],
            process: [1; 16],
            head: 10,
            is_alone: false,
            has_resigned: false,
            files: Vec::new(),
        }
    }

    fn standby(claim: &Claim) -> Standing<'_> {
        let membership = Some(STANDBY);
        Standing {
            head: 20,
            stream_end: 20,
            restored_at: None,
            membership,
            claim: Some(claim),
            has_led: false,
            leaders_head: Some(20),
        }
    }

    #[test]
    fn a_standby_leads_only_a_stream_that_has_lost_nothing() {
        let current = claim();
        assert_eq!(standby(&current).right(), Right::Complete);
        let earlier = Claim { term: 2, ..claim() };
        let half_filled = Claim { head: 30, ..claim() };
        let alone = Claim { is_alone: true, ..claim() };
        for standing in [
            Standing { head: 19, ..standby(&current) },
            Standing { leaders_head: Some(21), ..standby(&current) },
            Standing { stream_end: 19, ..standby(&current) },
            Standing { stream_end: 0, claim: None, ..standby(&current) },
            standby(&earlier),
            standby(&half_filled),
            standby(&alone),
            Standing {
                head: 0,
                stream_end: 0,
                membership: None,
                leaders_head: None,
                ..standby(&half_filled)
            },
        ] {
            assert_eq!(standing.right(), Right::None);
        }
    }

    #[test]
    fn the_last_leader_fills_the_stream_again() {
        let claim = claim();
        let leader = Standing {
            membership: Some(Membership { was_leader: true, ..STANDBY }),
            ..standby(&claim)
        };
        assert_eq!(Standing { stream_end: 19, ..leader }.right(), Right::Refills);
        let empty = Standing { stream_end: 0, claim: None, ..leader };
        let joined = Some(Membership { may_join: true, ..STANDBY });
        assert_eq!(empty.right(), Right::None);
        assert_eq!(Standing { has_led: true, ..empty }.right(), Right::Refills);
        assert_eq!(Standing { membership: joined, ..empty }.right(), Right::Refills);
    }

    #[test]
    fn a_restored_journal_uses_a_stream_only_once_it_has_joined() {
        let claim = claim();
        let copy = Standing { restored_at: Some(20), membership: None, ..standby(&claim) };
        let of_another_stream = Some(Membership { stream: Some([8; 16]), ..STANDBY });
        for refused in [
            copy,
            Standing { head: 25, ..copy },
            Standing { head: 25, restored_at: None, ..copy },
            Standing { stream_end: 25, ..copy },
            Standing { claim: None, ..copy },
            Standing { stream_end: 0, claim: None, ..copy },
            Standing { membership: of_another_stream, ..copy },
        ] {
            assert_eq!(refused.admit(), Err(Refusal::NotJoined));
        }
        for admitted in [
            Standing {
                membership: Some(Membership { stream: None, may_join: true, ..STANDBY }),
                ..copy
            },
            Standing { stream_end: 0, claim: None, membership: Some(STANDBY), ..copy },
            Standing { restored_at: Some(19), claim: None, ..copy },
        ] {
            assert_eq!(admitted.admit(), Ok(()));
        }
    }

    #[test]
    fn nobody_follows_a_service_that_goes_on_alone() {
        let alone = Claim { is_alone: true, ..claim() };
        let behind = Standing { head: 19, ..standby(&alone) };
        assert_eq!(behind.admit(), Err(Refusal::Behind));
        assert_eq!(Standing { claim: None, ..behind }.admit(), Err(Refusal::Behind));
    }
}
