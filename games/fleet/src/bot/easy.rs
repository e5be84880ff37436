//! The easy bot. It arms its ships as the normal bot does, and makes half of its other choices at
//! random.

use reprise_engine::Stream;

use super::normal;
use crate::content::Content;
use crate::orders;
use crate::state::State;
use crate::wire::Command;

pub(crate) fn command(state: &State, content: &Content, random: &mut Stream) -> Option<Command> {
    let sensible = normal::command(state, content, random)?;
    if is_rearrangement(&sensible) || random.below(2) == 0 {
        return Some(sensible);
    }
    let mut choices = orders::legal(state, content);
    choices.retain(|it| !is_rearrangement(it) && *it != Command::Abandon);
    Some(random.pick(&choices).cloned().unwrap_or(sensible))
}

/// Whether a command can be undone, so that a bot which gave it at random might never finish.
fn is_rearrangement(command: &Command) -> bool {
    matches!(command, Command::Fit { .. } | Command::Unfit { .. } | Command::Swap { .. })
}
