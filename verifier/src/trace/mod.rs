//! Traces: everything that one build makes of a log, as JSON lines, for comparison with another's.
//! `docs/debugging.md` gives the format.

mod compare;

use std::io::{self, Write};

use reprise_core::log::{UnverifiedLog, text};
use reprise_core::{Draw, Frame, Observer, Part, ReplayError, Replayer, Ruleset, catch_panic};
use serde_json::{Map, Value, json};

pub use self::compare::{FirstDifference, TraceDiff, TraceError, compare};
use crate::fields::differences;

/// The version of the trace format.
pub const FORMAT: u64 = 1;
/// The key that holds it, in the first line.
const KEY: &str = "reprise_trace";

/// Whether a file that begins with these bytes is a trace.
pub fn detect(start: &[u8]) -> bool {
    let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let marks = line.iter().copied().filter(u8::is_ascii_graphic);
    marks.take(KEY.len() + 3).eq(format!("{{\"{KEY}\"").bytes())
}

/// The lines of one event.
#[derive(Default)]
struct Lines {
    event: u32,
    effects: u32,
    lines: Vec<Value>,
    /// The last frame of this event.
    frame: Value,
}

impl Observer for Lines {
    fn effect(&mut self, effect: Value) {
        self.effects += 1;
        self.lines.push(json!({"event": self.event, "effect": self.effects, "happened": effect}));
    }

    fn draw(&mut self, draw: Draw) {
        self.lines.push(json!({"event": self.event, "draw": draw}));
    }

    fn wants_frame(&self) -> bool {
        true
    }

    /// A whole frame for each effect would be fifty times the size, so only changes are written.
    fn frame(&mut self, frame: Frame) {
        let changes = differences(&self.frame, &frame.state).into_iter();
        let changes: Map<_, _> =
            changes.map(|it| (it.path, it.right.cloned().unwrap_or_default())).collect();
        if let Some(line) = self.lines.last_mut().filter(|_| !changes.is_empty()) {
            line["changes"] = changes.into();
        }
        self.frame = frame.state;
    }
}

/// Why a trace ends before its log does.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("event {event}: {message}")]
#[non_exhaustive]
pub struct Stop {
    /// The event that is not played. 0 is the start.
    pub event: u32,
    /// Whether the rules panic there, and do not refuse it.
    pub is_panic: bool,
    /// The cause.
    pub message: String,
}

/// Plays a log under `ruleset`, and writes every state, effect and draw.
///
/// Neither the log's hashes nor its content hash need be the ruleset's. A refusal or a panic ends
/// the trace, and is given as well as written.
pub fn write(
    log: &UnverifiedLog,
    ruleset: &Ruleset,
    mut out: impl Write,
) -> io::Result<Option<Stop>> {
    let mut put = |line: &Value| {
        serde_json::to_writer(&mut out, line)
            .map_err(io::Error::from)
            .and_then(|()| out.write_all(b"\n"))
    };
    let header = &log.header;
    let identity = ruleset.identity();
    let mut first_line = json!({
        KEY: FORMAT,
        "run": header.id(),
        "ruleset": identity.name,
        "rules_version": identity.version,
        "content": identity.content,
        "build": {"version": env!("CARGO_PKG_VERSION"), "arch": std::env::consts::ARCH, "os": std::env::consts::OS},
    });
    if let Some(tick_rate) = ruleset.tick_rate() {
        first_line["tick_rate"] = tick_rate.into();
    }
    put(&first_line)?;

    // A real-time game's frames are whole states, so its first tick changes the state that the last event left.
    let mut last_state = Value::Null;
    let mut replayer = None::<Replayer<'_>>;
    let actions = [None].into_iter().chain(log.events.iter().map(|step| Some(&step.action)));
    for (event, action) in (0..).zip(actions) {
        let mut lines = Lines { event, frame: last_state.take(), ..Lines::default() };
        let played = catch_panic(|| {
            let run = match (&mut replayer, action) {
                (Some(replayer), Some(action)) => {
                    let action = text::action_json(action, ruleset).ok();
                    lines.lines.push(json!({"event": event, "action": action}));
                    replayer.step_observed(&mut lines).or_else(ReplayError::ignore_divergence)?;
                    replayer.run()
                }
                (replayer, _) => {
                    replayer.insert(Replayer::start_observed(ruleset, log, &mut lines)?).run()
                }
            };
            let outcome = run.outcome().and_then(|it| ruleset.to_json(Part::Outcome, &it).ok());
            let hash = run.state_hash();
            Ok(json!({"event": event, "state": run.inspect(), "outcome": outcome, "hash": hash}))
        });
        let played = played.unwrap_or_else(|panic| Err(ReplayError::Panicked { event, panic }));
        lines.lines.iter().try_for_each(&mut put)?;
        let is_panic = matches!(played, Err(ReplayError::Panicked { .. }));
        let (code, message) = match played {
            Ok(mut line) => {
                put(&line)?;
                if ruleset.tick_rate().is_some() {
                    last_state = line["state"].take();
                }
                continue;
            }
            Err(
                ReplayError::IllegalSetup(refusal) | ReplayError::IllegalCommand { refusal, .. },
            ) => (refusal.code, refusal.message),
            Err(ReplayError::Panicked { panic, .. }) => (panic.code(), panic.to_string()),
            Err(diverged) => ("state_mismatch", diverged.to_string()),
        };
        put(&json!({"event": event, "end": code, "message": message}))?;
        return Ok(Some(Stop { event, is_panic, message }));
    }
    put(&json!({"event": log.events.len(), "end": "complete"})).map(|()| None)
}
