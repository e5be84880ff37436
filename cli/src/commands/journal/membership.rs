//! `reprise journal join` and `reprise journal leave`

use reprise_journal::{Journal, Membership};
use serde_json::json;

use super::backup::unserved_folder;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::output::Out;

pub(super) fn join(context: &Context) -> Result<u8> {
    let folder = unserved_folder(context, "journal join")?;
    let journal = Journal::open(folder)?;
    let new = || Membership::new().map_err(|error| Error::io(folder.display(), error));
    let membership = journal.membership()?.map_or_else(new, Ok)?;
    journal.set_membership(Membership { may_join: true, ..membership })?;
    report(
        context,
        &journal,
        "the next `serve --nats` makes this journal a part of that stream's service",
    )
}

pub(super) fn leave(is_last_leader: bool, context: &Context) -> Result<u8> {
    let folder = unserved_folder(context, "journal leave")?;
    let journal = Journal::open(folder)?;
    let Some(Membership { is_shared, was_leader, .. }) = journal.membership()? else {
        return Err(Error::usage(format_args!(
            "the journal in {} uses no stream",
            folder.display()
        )));
    };
    if is_last_leader && is_shared && !was_leader {
        return Err(Error::usage(
            "--last-leader: this journal has seen another machine take the lead",
        ));
    }
    journal.leave_stream(is_last_leader)?;
    let words = match is_shared && !is_last_leader {
        true => {
            "this journal takes writes by itself; it may lack another machine's last ones, so it counts as restored"
        }
        false => {
            "this journal takes writes by itself; make sure that no other machine serves its stream"
        }
    };
    report(context, &journal, words)
}

fn report(context: &Context, journal: &Journal, words: &str) -> Result<u8> {
    let position = journal.head();
    let mut out = Out::new();
    match context.json {
        true => out.json(&json!({"commits": position.commit, "head": position.head})),
        false => out.line(words),
    }?;
    out.flush().map(|()| 0)
}
