//! What edited content or a new build does to a run: the same commands, played under both side by side.

use reprise_core::log::{Claim, UnverifiedLog};
use reprise_core::{Panic, Part, Refusal, ReplayError, Replayer, Ruleset, Run, catch_panic};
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
    /// The battles whose result changes.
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
    catch_panic(|| play_both(log, old, new)).flatten()
}

/// How a log changes under `new`, if it does, going by the hashes and the claim that it records. Without the
/// old rules, this cannot name the fields or effects that differ.
pub fn impact_on_record(log: &UnverifiedLog, new: &Ruleset) -> Result<Option<Impact>, Panic> {
    let mut impact = Impact::default();
    let mut diverged_at = None;
    let replayed = Replayer::start(new, log).and_then(|mut replayer| {
        while replayer.next_event().is_some() {
            if let Err(error) = replayer.step() {
                diverged_at.get_or_insert(error.event());
                error.ignore_divergence()?;
            }
        }
        Ok(replayer.into_run())
    });
    let outcome = match replayed {
        Ok(run) => run.outcome(),
        Err(error) => note_refusal(error, &mut impact).map(|()| None)?,
    };
    let shown = |outcome: &[u8]| new.to_json(Part::Outcome, outcome).ok();
    impact.new_outcome = outcome.as_deref().and_then(shown);
    if let Some(Claim::Encoded(claim)) = log.seal.as_ref().map(|seal| &seal.claim) {
        impact.old_outcome = shown(claim);
    }
    Ok(impact.starting_at(diverged_at, log))
}

impl Impact {
    /// The impact with its first differing event, or `None` if nothing differs.
    fn starting_at(self, other_state_at: Option<u32>, log: &UnverifiedLog) -> Option<Self> {
        let event = other_state_at
            .or(self.illegal.as_ref().map(|illegal| illegal.event))
            .or((self.old_outcome != self.new_outcome).then_some(log.events.len() as u32))?;
        Some(Self { event, ..self })
    }
}

/// Replays up to `event` under both rules, and returns the first effect of that event that differs.
fn other_effect(log: &UnverifiedLog, event: u32, rules: [&Ruleset; 2]) -> Option<OtherEffect> {
    let [old, new] = rules.map(|rules| {
        let mut effects = Vec::new();
        let mut replayer = Replayer::start_observed(rules, log, &mut effects).ok()?;
        for number in 1..=event {
            effects.clear();
            let played = if number == event {
                replayer.step_observed(&mut effects)
            } else {
                replayer.step()
            };
            played.or_else(ReplayError::ignore_divergence).ok()?;
        }
        Some(
            rules
                .tell(&effects)
                .into_iter()
                .map(|description| description.text)
                .collect::<Vec<_>>(),
        )
    });
    let old = old?;
    let new = new?;
    let index = (0..old.len().max(new.len())).find(|&index| old.get(index) != new.get(index))?;
    let [old, new] = [old, new].map(|description| description.into_iter().nth(index));
    Some(OtherEffect { number: index as u32 + 1, old, new })
}

/// Records a refusal by the edited rules in `impact`. A panic in them is returned.
fn note_refusal(error: ReplayError, impact: &mut Impact) -> Result<(), Panic> {
    let event = error.event();
    let refusal: Refusal = match error {
        ReplayError::IllegalSetup(refusal) | ReplayError::IllegalCommand { refusal, .. } => refusal,
        // The recorded hashes are those of the old rules.
        ReplayError::Diverged { .. } => return Ok(()),
        ReplayError::Panicked { panic, .. } => return Err(panic),
    };
    impact.illegal = Some(Illegal { event, code: refusal.code, message: refusal.to_string() });
    Ok(())
}

fn play_both(
    log: &UnverifiedLog,
    old_rules: &Ruleset,
    new_rules: &Ruleset,
) -> Result<Option<Impact>, Panic> {
    // The log has passed under the old rules, so only a bug in them can fail it now.
    const UNSTABLE: &str = "they do not repeat their first replay";
    let mut impact = Impact::default();
    let mut from = None;
    let mut old = Replayer::start(old_rules, log).expect(UNSTABLE);
    let mut new = match Replayer::start(new_rules, log) {
        Ok(replayer) => Some(replayer),
        Err(error) => note_refusal(error, &mut impact).map(|()| None)?,
    };
    for event in 0..=log.events.len() as u32 {
        let earlier = old.run().last_battle();
        if event > 0 {
            old.step().expect(UNSTABLE);
            if let Some(Err(error)) =
                new.as_mut().filter(|_| impact.illegal.is_none()).map(Replayer::step)
            {
                note_refusal(error, &mut impact)?;
            }
        }
        let Some(new) = new.as_ref().filter(|_| impact.illegal.is_none()) else { continue };
        let old = old.run();
        let new = new.run();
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
    impact.old_outcome = outcome(old.run(), old_rules);
    impact.new_outcome = new.and_then(|new| outcome(new.run(), new_rules));
    Ok(impact.starting_at(from, log))
}
