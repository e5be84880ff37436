//! The events and effects of a replay, as they are written in its JSON.

use reprise_core::Hash;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::diff::Patch;

/// One event, and the state after it.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub(crate) struct EventFrame {
    /// The event's number. 0 is the start of the run.
    pub(crate) at: u32,
    /// Its `by`, and its `command` or `forfeit`, as in a text log. Null at the start.
    pub(crate) action: Value,
    /// Why the rules refuse the event, if they do. It then changes nothing, and ends the replay.
    pub(crate) refusal: Option<String>,
    /// In a real-time run, how many ticks have been played after this event, if it holds any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tick: Option<u32>,
    /// What happens inside the event.
    pub(crate) effects: Vec<EffectFrame>,
    /// A JSON Patch from the `state` and `overlay` of the event before, or from null.
    #[schemars(with = "Vec<Value>")]
    pub(crate) patch: Patch,
    /// The hash of the state that the rules reach. Null in a player's view.
    pub(crate) hash: Option<Hash>,
    /// The state hash that the log records, if it differs from `hash`.
    pub(crate) recorded: Option<Hash>,
    /// The head of the log's hash chain after this event.
    pub(crate) head: Option<Hash>,
}

/// One effect, and the state after it if the game gives one.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct EffectFrame {
    /// The game's own object, with a `kind`.
    #[serde(serialize_with = "crate::exact_numbers::serialize")]
    pub(crate) effect: Value,
    /// The effect in words.
    pub(crate) text: String,
    /// A JSON Patch from the previous frame of this event, or from null. Without one, the state to
    /// show is the one after the event.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<Value>>")]
    pub(crate) frame: Option<Patch>,
}
