//! The passes, in their order.

use std::cell::Cell;
use std::fmt::Display;

use reprise_core::log::{Action, Custody, Forfeit, ForfeitReason, text};
use reprise_core::{Actor, Ruleset, Run, catch_panic};
use serde_json::{Value, json};

use super::compare::{mismatch, sorted};
use super::playing::{Checkpoint, Observe, Script};
use super::sample::Sample;
use super::{Case, Cause, CheckError, Finding, FreshProcess, Origin, Pass, process};
use crate::fields::changes;

type Checked<T = ()> = Result<T, CheckError>;

/// How many of a run's commands are tried out of place after each event.
const MISPLACED_COMMANDS: usize = 24;
/// Bytes that are seldom a command, or are one with an argument out of range.
const JUNK: [&[u8]; 6] = [&[], &[0xff], &[0x7f], &[0, 0x7f], &[1, 0x7f, 0x7f], &[0xff; 12]];

pub(super) struct Passes<'a> {
    case: &'a Case,
    script: Script<'a>,
    sample: Sample,
    /// The current pass, and the fault that it looks for.
    pass: Cell<(Pass, Cause)>,
}

impl<'a> Passes<'a> {
    pub(super) fn new(ruleset: &'a Ruleset, case: &'a Case) -> Self {
        let Case { header, actions, .. } = case;
        let script = Script { ruleset, header, actions, event: Cell::new(0) };
        let sample = Sample::new(ruleset, actions.len());
        Self { case, script, sample, pass: Cell::new((Pass::Twice, Cause::OutsideState)) }
    }

    pub(super) fn all(&self, fresh: &FreshProcess<'_>) -> Checked {
        let plays = self.twice()?;
        let [silent, observed] = &plays;
        self.pass(Pass::Process, Cause::ProcessState, || self.process(&plays, fresh))?;
        let frames_digest = self.pass(Pass::Effects, Cause::Listening, || {
            self.same(silent, observed, "with effects on")?;
            let frames_digest = self.script.plain(Observe::Frames);
            self.same(observed, &frames_digest, "with frames on").map(|()| frames_digest)
        })?;
        self.pass(Pass::Twice, Cause::OutsideState, || {
            self.same(&frames_digest, &self.script.plain(Observe::Frames), "played a second time")
        })?;
        if self.script.ruleset.is_module() {
            self.pass(Pass::Interleaved, Cause::HiddenState, || self.interleaved(silent))?;
        } else {
            self.pass(Pass::Restore, Cause::UnsavedField, || {
                let play = self
                    .script
                    .play(Observe::Effects, |run, checkpoint| self.reload(run, checkpoint))?;
                self.same(observed, &play, "with a save and a restore before the event")
            })?;
        }
        self.pass(Pass::Refusals, Cause::RefusalChangesState, || {
            let play = self
                .script
                .play(Observe::Effects, |run, checkpoint| self.refuse(run, checkpoint))?;
            self.same(observed, &play, "with refused commands before the event")
        })?;
        self.pass(Pass::Views, Cause::ImpureView, || {
            let play =
                self.script.play(Observe::Effects, |run, checkpoint| self.look(run, checkpoint))?;
            self.same(observed, &play, "with views before the event")
        })?;
        self.pass(Pass::Legal, Cause::ListedButRefused, || {
            self.script.play(Observe::Off, |run, _| self.try_listed(run)).map(drop)
        })?;
        self.pass(Pass::Forfeit, Cause::Forfeit, || {
            self.script.play(Observe::Off, |run, _| self.forfeit(run)).map(drop)
        })?;
        let is_log = matches!(self.case.origin, Origin::Log { .. });
        let cause = if is_log { Cause::OtherRules } else { Cause::Bot };
        self.pass(Pass::Record, cause, || self.record(silent))
    }

    /// Plays the run twice without collecting effects, and twice with. Returns one play of each kind, for the
    /// other passes to compare with.
    pub(super) fn twice(&self) -> Checked<[Vec<Checkpoint>; 2]> {
        let play = |observe| -> Checked<_> {
            let first = self.script.plain(observe);
            self.same(&first, &self.script.plain(observe), "played a second time")?;
            Ok(first)
        };
        // In the sandbox there is no clock or entropy, so only what the first play left behind can differ.
        let is_module = self.script.ruleset.is_module();
        self.pass(
            Pass::Twice,
            if is_module { Cause::HiddenState } else { Cause::OutsideState },
            || Ok([play(Observe::Off)?, play(Observe::Effects)?]),
        )
    }

    fn process(&self, plays: &[Vec<Checkpoint>; 2], fresh: &FreshProcess<'_>) -> Checked {
        match process::ask(&self.script, plays, fresh)? {
            None => Ok(()),
            Some([Ok(ours), Ok(theirs)]) => (ours.iter().zip(&theirs))
                .try_for_each(|(ours, theirs)| self.same(ours, theirs, "in a fresh process")),
            Some([Err((event, panic)), _] | [_, Err((event, panic))]) => {
                Err(Finding { event, cause: Cause::Panic, ..self.finding(panic) }.into())
            }
        }
    }

    /// Plays each event in a second run too, just after the first. A variable that `start` resets goes
    /// unnoticed in one run after another, but two runs at once get in each other's way there.
    fn interleaved(&self, plain: &[Checkpoint]) -> Checked {
        let Script { ruleset, header, actions, .. } = self.script;
        let how = "beside a second run in the same instance";
        let mut second = None::<Run>;
        let play_second = |first: &mut Run, checkpoint: &Checkpoint| {
            let event = first.events() as usize;
            self.same_point(&plain[event], checkpoint, how)?;
            let played = match second.take() {
                None => Run::start(ruleset, header),
                Some(mut run) => run.apply(&actions[event - 1]).map(|()| run),
            };
            let run =
                played.map_err(|why| self.finding(format_args!("{how}, it is refused: {why}")))?;
            self.unchanged(second.insert(run), &plain[event], how)
        };
        self.same(plain, &self.script.play(Observe::Off, play_second)?, how)
    }

    fn reload(&self, run: &mut Run, checkpoint: &Checkpoint) -> Checked {
        *run = self.restored(&self.saved(run)?)?;
        self.unchanged(run, checkpoint, "after a save and a restore")
    }

    /// Sends the run commands that the rules refuse, and checks that they leave it unchanged. Each is first
    /// tried on a copy, so that one which is legal is skipped.
    fn refuse(&self, run: &mut Run, checkpoint: &Checkpoint) -> Checked {
        if !self.sample.has_event(run.events()) {
            return Ok(());
        }
        let saved = self.saved(run)?;
        let mut copy = self.restored(&saved)?;
        let actions = self.script.actions;
        let mut random = self.script.header.seed.stream("check refusals", run.events());
        let mut commands = JUNK.to_vec();
        for _ in 0..MISPLACED_COMMANDS.min(self.sample.commands) {
            if let Some(Action::Command { command, .. }) = random.pick(actions)
                && !commands.contains(&&**command)
            {
                commands.push(command);
            }
        }
        for by in run.actors().allowed() {
            for action in commands.iter().map(|command| Action::command(by, command)) {
                if self.attempt(&mut copy, &action)?.is_none() {
                    self.restore(&mut copy, &saved)?;
                    continue;
                }
                let silent = run.apply(&action);
                let observed = run.apply_observed(&action, &mut Vec::new());
                if silent.is_ok() || observed.is_ok() || Some(run.state_hash()) != checkpoint.hash {
                    let how = format!("after the refusal of {}", self.shown(&action));
                    self.unchanged(run, checkpoint, &how)?;
                }
            }
        }
        self.unchanged(run, checkpoint, "after refused commands")
    }

    fn look(&self, run: &mut Run, checkpoint: &Checkpoint) -> Checked {
        let first = self.query_all(run);
        self.unchanged(
            run,
            checkpoint,
            "after views, legal lists, a drawing and the bot's choice",
        )?;
        let second = self.query_all(run);
        if first == second {
            return Ok(());
        }
        let mut finding = self.finding("two looks at one state differ");
        finding.fields = changes(&first, &second);
        if sorted(&first) == sorted(&second) {
            finding.cause = Cause::HashOrder;
        }
        Err(finding.into())
    }

    /// All that can be asked of a state without playing on.
    fn query_all(&self, run: &Run) -> Value {
        let players = 0..self.script.header.players.len() as u8;
        let mut random = self.script.header.seed.stream("check bot", run.events());
        let views: Vec<_> =
            players.clone().map(|it| (run.view(it).ok(), run.draw_view(it))).collect();
        let legal: Vec<_> = run.actors().allowed().map(|by| run.legal(by)).collect();
        let bot = players.map(|player| run.bot(player, &mut random).map(|it| self.shown(&it)));
        let bot: Vec<_> = bot.collect();
        let drawing = run.draw();
        let battle = run.last_battle();
        json!({"views": views, "legal": legal, "bot": bot, "drawing": drawing, "battle": battle})
    }

    fn try_listed(&self, run: &Run) -> Checked {
        if !self.sample.has_event(run.events()) {
            return Ok(());
        }
        let saved = self.saved(run)?;
        let mut copy = self.restored(&saved)?;
        let listed = |by: Actor| run.legal(by).into_iter().map(move |it| Action::command(by, &it));
        for action in self.sample.spread(run.actors().allowed().flat_map(listed).collect()) {
            if let Some(why) = self.attempt(&mut copy, &action)? {
                let message = format!("{} is listed next, and refused: {why}", self.shown(&action));
                return Err(self.finding(message).into());
            }
            self.restore(&mut copy, &saved)?;
        }
        Ok(())
    }

    /// A service may forfeit any player at any point. That must end the run, with the same state every time.
    fn forfeit(&self, run: &Run) -> Checked {
        if !self.sample.has_event(run.events()) {
            return Ok(());
        }
        let mut header = self.script.header.clone();
        header.custody.get_or_insert(Custody::Ticketed);
        let held = Run::start(self.script.ruleset, &header);
        let (None, Ok(mut held)) = (run.outcome(), held) else { return Ok(()) };
        let saved = self.saved(run)?;
        for player in 0..header.players.len() as u8 {
            let forfeit = Action::Forfeit(Forfeit { player, reason: ForfeitReason::Deadline });
            let mut end = || -> Checked<Checkpoint> {
                self.restore(&mut held, &saved)?;
                if held.apply(&forfeit).is_err() || held.outcome().is_none() {
                    let message = format!("a forfeit of player {player} next gives no outcome");
                    return Err(self.finding(message).into());
                }
                Ok(Checkpoint::of(self.script.ruleset, &mut held))
            };
            self.same_point(&end()?, &end()?, "forfeited a second time")?;
        }
        Ok(())
    }

    fn record(&self, play: &[Checkpoint]) -> Checked {
        let recorded = [None].iter().chain(&self.case.recorded).chain([&None]);
        for (event, (checkpoint, recorded)) in (0..).zip(play.iter().zip(recorded)) {
            self.script.event.set(event);
            if let Some(why) = checkpoint.refusal() {
                return Err(self.finding(format_args!("the rules refuse it: {why}")).into());
            }
            if let Some((hash, recorded)) =
                checkpoint.hash.zip(*recorded).filter(|(one, other)| one != other)
            {
                let message = format!("the rules reach state {hash:.12}, not {recorded:.12}");
                return Err(self.finding(message).into());
            }
        }
        match &self.case.unfinished {
            Some((cause, why)) => Err(Finding { cause: *cause, ..self.finding(why) }.into()),
            None => Ok(()),
        }
    }

    fn pass<T>(&self, pass: Pass, cause: Cause, play: impl FnOnce() -> Checked<T>) -> Checked<T> {
        self.pass.set((pass, cause));
        catch_panic(play).map_err(|panic| Finding { cause: Cause::Panic, ..self.finding(panic) })?
    }

    fn finding(&self, message: impl Display) -> Finding {
        let (pass, cause) = self.pass.get();
        self.case.origin.finding(self.script.ruleset, pass, cause, self.script.event.get(), message)
    }

    /// Compares two plays event by event. Their lengths need no check: a play stops early only at a refusal,
    /// which shows as a difference at that event.
    fn same(&self, left: &[Checkpoint], right: &[Checkpoint], how: &str) -> Checked {
        (0..).zip(left.iter().zip(right)).try_for_each(|(event, (left, right))| {
            self.script.event.set(event);
            self.same_point(left, right, how)
        })
    }

    fn unchanged(&self, run: &mut Run, before: &Checkpoint, how: &str) -> Checked {
        self.same_point(before, &Checkpoint::of(self.script.ruleset, run), how)
    }

    fn same_point(&self, left: &Checkpoint, right: &Checkpoint, how: &str) -> Checked {
        let Some(found) = mismatch(left, right) else { return Ok(()) };
        let mut finding = self.finding(format_args!("{how}, {}", found.what));
        finding.fields = found.fields;
        if found.is_reordering && matches!(finding.cause, Cause::OutsideState | Cause::ProcessState)
        {
            finding.cause = Cause::HashOrder;
        }
        Err(finding.into())
    }

    /// Tries a command that is not in the run, and returns the reason if the rules refuse it.
    fn attempt(&self, run: &mut Run, action: &Action) -> Checked<Option<String>> {
        let applied = catch_panic(|| run.apply(action)).map_err(|panic| {
            let message = format!("given {} next, {panic}", self.shown(action));
            Finding { cause: Cause::Panic, ..self.finding(message) }
        })?;
        Ok(applied.err().map(|refusal| refusal.message))
    }

    fn shown(&self, action: &Action) -> String {
        let json = text::action_json(action, self.script.ruleset);
        json.map_or_else(|_| format!("{action:?}"), |json| json.to_string())
    }

    fn saved(&self, run: &Run) -> Checked<Vec<u8>> {
        Ok(run.save().map_err(|why| self.finding(format_args!("the state is not saved: {why}")))?)
    }

    fn restored(&self, saved: &[u8]) -> Checked<Run> {
        let mut run = Run::start(self.script.ruleset, self.script.header)
            .map_err(|why| self.finding(format_args!("the run does not start again: {why}")))?;
        self.restore(&mut run, saved).map(|()| run)
    }

    fn restore(&self, run: &mut Run, saved: &[u8]) -> Checked {
        let failed = |why| self.finding(format_args!("the saved state does not load: {why}"));
        Ok(run.restore(saved).map_err(failed)?)
    }
}
