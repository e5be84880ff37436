//! What edited content does to a run: the same commands, played under both side by side.

use reprise_core::log::UnverifiedLog;
use reprise_core::{Panic, Part, Refusal, Ruleset, Run, catch_panic};
use serde::Serialize;
use serde_json::Value;

use crate::fields::{Change, changes};

/// How a run changes.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// The first event whose state differs, or that is refused. 0 is the start.
    pub event: u32,
    /// The fields that differ there, with `left` as it was.
    pub fields: Vec<Change>,
    /// The first effect of that event that differs, in words.
    pub effect: Option<OtherEffect>,
    /// The battles that go another way.
    pub flips: Vec<Flip>,
    /// Where the commands stop being legal.
    pub illegal: Option<Illegal>,
    /// The outcome as it was.
    pub old_outcome: Option<Value>,
    /// The outcome now, if the commands still reach one.
    pub new_outcome: Option<Value>,
}

/// An effect that is not what it was. A side is `None` where the event has ended by then.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OtherEffect {
    /// Its place in the event, from 1.
    pub number: u32,
    /// As it was.
    pub old: Option<String>,
    /// As it is now.
    pub new: Option<String>,
}

/// A battle with another result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Flip {
    /// The event in which it is fought.
    pub event: u32,
    /// Its place in the run, from 1.
    pub battle: u32,
    /// Its result as it was.
    pub old: String,
    /// Its result now.
    pub new: String,
}

/// A command, or the setup, that the edited rules refuse.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Illegal {
    /// The event. 0 is the setup.
    pub event: u32,
    /// A stable word for the cause.
    pub code: &'static str,
    /// The cause, for people.
    pub message: String,
}

/// How a log that passes under `old` changes under `new`, if it does.
pub fn impact(log: &UnverifiedLog, old: &Ruleset, new: &Ruleset) -> Result<Option<Impact>, Panic> {
    catch_panic(|| play_both(log, old, new))
}

/// Plays up to `event` again, and listens to that one alone.
fn other_effect(log: &UnverifiedLog, event: u32, rules: [&Ruleset; 2]) -> Option<OtherEffect> {
    let [old, new] = rules.map(|rules| {
        let mut effects = Vec::new();
        let mut run = Run::start_observed(rules, &log.header, &mut effects).ok()?;
        if let Some((last, earlier)) = log.events.get(..event as usize)?.split_last() {
            earlier.iter().try_for_each(|step| run.apply(&step.action)).ok()?;
            effects.clear();
            run.apply_observed(&last.action, &mut effects).ok()?;
        }
        Some(rules.tell(&effects).into_iter().map(|told| told.text).collect::<Vec<_>>())
    });
    let old = old?;
    let new = new?;
    let index = (0..old.len().max(new.len())).find(|&index| old.get(index) != new.get(index))?;
    let [old, new] = [old, new].map(|told| told.into_iter().nth(index));
    Some(OtherEffect { number: index as u32 + 1, old, new })
}

fn play_both(log: &UnverifiedLog, old_rules: &Ruleset, new_rules: &Ruleset) -> Option<Impact> {
    const UNSTABLE: &str = "they refuse what they first accepted";
    let illegal = |event, why: Refusal| Illegal { event, code: why.code, message: why.to_string() };
    let mut impact = Impact::default();
    let mut from = None;
    let mut old = Run::start(old_rules, &log.header).expect(UNSTABLE);
    let new = Run::start(new_rules, &log.header);
    let mut new = new.map_err(|why| impact.illegal = Some(illegal(0, why))).ok();

    let actions = log.events.iter().map(|step| Some(&step.action));
    for (event, action) in (0..).zip([None].into_iter().chain(actions)) {
        let earlier = old.last_battle();
        if let Some(action) = action {
            old.apply(action).expect(UNSTABLE);
        }
        let Some(new) = new.as_mut().filter(|_| impact.illegal.is_none()) else { continue };
        if let Some(Err(why)) = action.map(|action| new.apply(action)) {
            impact.illegal = Some(illegal(event, why));
            continue;
        }
        if from.is_none() && old.state_hash() != new.state_hash() {
            from = Some(event);
            impact.effect = other_effect(log, event, [old_rules, new_rules]);
            impact.fields = changes(&old.inspect(), &new.inspect());
        }
        let fought = old.last_battle().filter(|battle| Some(battle) != earlier.as_ref());
        if let Some((was, is)) = fought.zip(new.last_battle())
            && was.number == is.number
            && was.result != is.result
        {
            impact.flips.push(Flip { event, battle: was.number, old: was.result, new: is.result });
        }
    }

    let outcome = |run: &Run, rules: &Ruleset| rules.to_json(Part::Outcome, &run.outcome()?).ok();
    impact.old_outcome = outcome(&old, old_rules);
    impact.new_outcome = new.and_then(|new| outcome(&new, new_rules));
    impact.event = from
        .or(impact.illegal.as_ref().map(|illegal| illegal.event))
        .or((impact.old_outcome != impact.new_outcome).then(|| old.events()))?;
    Some(impact)
}
