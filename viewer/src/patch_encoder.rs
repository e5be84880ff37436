//! Keeps a replay small by storing each state as a JSON Patch (RFC 6902) of the one before.

use reprise_core::visibility::FrameKeeper;
use reprise_core::{Change, Frame};
use serde_json::Value;

use crate::diff::{Patch, PatchWriter};

/// Turns a series of values into a series of patches. The first patch starts from null.
#[derive(Default)]
pub(crate) struct PatchEncoder {
    previous: Value,
}

impl PatchEncoder {
    /// Returns the patch from the previous value to `next`.
    pub(crate) fn encode(&mut self, next: Value) -> Patch {
        let mut writer = PatchWriter::default();
        writer.add("", &self.previous, &next);
        self.previous = next;
        writer.finish()
    }
}

impl FrameKeeper<Patch> for PatchEncoder {
    fn keep(&mut self, frame: Frame) -> Patch {
        self.encode(frame.state)
    }

    fn wants_changes(&self) -> bool {
        true
    }

    /// A wrong path is a bug in the game. Like any panic in its views, it ends the replay with a reason.
    fn keep_changes(&mut self, changes: Vec<Change>) -> Option<Patch> {
        let mut writer = PatchWriter::default();
        for Change { path, value, .. } in changes {
            let Some(part) = self.previous.pointer_mut(&path) else {
                panic!("the game changes `{path}`, which its previous frame does not have");
            };
            writer.add(&path, part, &value);
            *part = value;
        }
        Some(writer.finish())
    }
}

#[cfg(test)]
mod tests {
    use reprise_core::limits::JSON_NUMBER;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_number_that_a_browser_would_round_is_text() {
        let mut encoder = PatchEncoder::default();
        encoder.encode(json!({"small": 1}));
        let patch = encoder.encode(json!({"small": JSON_NUMBER, "large": [u64::MAX, i64::MIN]}));
        let mut shown = json!({"small": 1});
        let patch: json_patch::Patch = serde_json::from_value(json!(patch)).unwrap();
        json_patch::patch(&mut shown, &patch).unwrap();
        let large = ["18446744073709551615", "-9223372036854775808"];
        assert_eq!(shown, json!({"small": JSON_NUMBER, "large": large}));
    }
}
