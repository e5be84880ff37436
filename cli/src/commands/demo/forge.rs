//! Three ways to forge a run. They use no game's internals, so they work on a user's game too.

use reprise_core::log::{Log, binary, text};
use reprise_core::{Part, Ruleset, Run};
use serde_json::Value;

pub(super) struct Forgery {
    pub(super) file: &'static str,
    pub(super) how: String,
    pub(super) bytes: Vec<u8>,
}

/// Each of the three forgeries that is possible with this run.
pub(super) fn all(log: &Log, ruleset: &Ruleset) -> Vec<Forgery> {
    let all = [changed_byte(log), illegal_command(log, ruleset), inflated_claim(log, ruleset)];
    all.into_iter().flatten().collect()
}

fn changed_byte(log: &Log) -> Option<Forgery> {
    let mut forged = log.clone();
    let index = log.events.len() / 2;
    forged.events.get_mut(index)?.state.0[0] ^= 1;
    let how = format!("One byte of event {} is changed", index + 1);
    Some(Forgery { file: "changed-byte.rpl", how, bytes: binary::write(&forged) })
}

/// Moves a command of the run to an earlier event, where the rules refuse it. A purchase that the player
/// cannot yet afford is preferred.
fn illegal_command(log: &Log, ruleset: &Ruleset) -> Option<Forgery> {
    let mut run = Run::start(ruleset, &log.header).ok()?;
    let mut refused = Vec::new();
    for (index, event) in log.events.iter().enumerate() {
        let before = run.save().ok()?;
        for later in &log.events[index + 1..] {
            match run.apply(&later.action) {
                Ok(()) => run.restore(&before).ok()?,
                Err(why) => {
                    refused.push((!why.code.starts_with("not_enough"), index, &later.action))
                }
            }
        }
        run.apply(&event.action).ok()?;
    }
    let (other, index, action) = refused.into_iter().min_by_key(|&(other, ..)| other)?;

    let mut forged = log.clone();
    forged.events[index].action = action.clone();
    let head = forged.head();
    forged.seal.as_mut()?.head = head;
    let how = format!(
        "Event {} becomes an illegal {}, {}, and the chain is recomputed",
        index + 1,
        if other { "command" } else { "purchase" },
        text::action_json(action, ruleset).ok()?["command"],
    );
    Some(Forgery { file: "illegal-command.rpl", how, bytes: binary::write(&forged) })
}

/// Raises the first number of the claim.
fn inflated_claim(log: &Log, ruleset: &Ruleset) -> Option<Forgery> {
    let mut forged = log.clone();
    let seal = forged.seal.as_mut()?;
    let mut claim = ruleset.to_json(Part::Outcome, &seal.claim).ok()?;
    let (key, value) = claim.as_object_mut()?.iter_mut().find(|(_, value)| value.is_i64())?;
    let key = key.clone();
    let honest = value.as_i64()?;
    *value = Value::from(honest + 3);
    seal.claim = ruleset.from_json(Part::Outcome, &claim).ok()?;
    let how = format!("The claim's `{key}` is raised from {honest} to {}", honest + 3);
    Some(Forgery { file: "inflated-claim.rpl", how, bytes: binary::write(&forged) })
}
