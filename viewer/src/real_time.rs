//! What the page needs to play a real-time run: its tick rate, and rules that a browser can run.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reprise_core::Ruleset;
use reprise_core::limits::STRETCH_SECONDS;
use reprise_core::log::{Header, text};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// The file that the JavaScript SDK adds to a real-time game's drawing code.
const PLAYBACK_SCRIPT: &str = "playback.js";
/// The custom section with which the Rust SDK marks its WebAssembly.
const RUST_SDK_SECTION: &[u8] = b"reprise-tick-views";

/// The bytes of magic and version with which a component or a core module begins.
const PREAMBLE_BYTES: usize = 8;
const CUSTOM_SECTION: u8 = 0;
const CORE_MODULE_SECTION: u8 = 1;

/// How to play a real-time run. Its events have no effects.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct RealTime {
    /// Ticks in a second.
    tick_rate: u32,
    /// Ticks in each event but the last.
    pub(crate) stretch_ticks: u32,
    /// The rules, with which the page works out each tick. If this is null, as it is in a player's
    /// view, each event's `patch` gives the view at its end.
    pub(crate) rules: Option<BrowserRules>,
}

/// The rules of the run's own version, as either `script` or `wasm`.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct BrowserRules {
    /// The first line of the text log, which holds the seed.
    header: Value,
    /// The `playback.js` of a JavaScript module.
    script: Option<&'static str>,
    /// The core WebAssembly of a Rust module, in base64.
    wasm: Option<String>,
}

impl RealTime {
    /// It is `None` for a turn-based game. The rules need the seed, so a player's view has none.
    pub(crate) fn of(header: &Header, ruleset: &Ruleset, player: Option<u8>) -> Option<Self> {
        let tick_rate = ruleset.tick_rate()?;
        let rules = if player.is_none() { BrowserRules::of(header, ruleset) } else { None };
        Some(Self { tick_rate, stretch_ticks: STRETCH_SECONDS * tick_rate, rules })
    }
}

impl BrowserRules {
    fn of(header: &Header, ruleset: &Ruleset) -> Option<Self> {
        let component = ruleset.file().filter(|_| ruleset.is_module())?;
        let header = text::header_json(header, ruleset).ok()?;
        if let Some(file) = ruleset.drawing().iter().find(|file| file.path == PLAYBACK_SCRIPT) {
            return Some(Self { header, script: Some(file.text), wasm: None });
        }
        Some(Self { header, script: None, wasm: Some(STANDARD.encode(rust_core(component)?)) })
    }
}

/// The core module in a component that the Rust SDK has made.
fn rust_core(component: &[u8]) -> Option<&[u8]> {
    let is_marked = |module: &&[u8]| {
        sections(module, CUSTOM_SECTION)
            .any(|section| split_sized(section).is_some_and(|(name, _)| name == RUST_SDK_SECTION))
    };
    sections(component, CORE_MODULE_SECTION).find(is_marked)
}

/// The contents of each section with this id. Components and core modules frame sections alike.
fn sections(wasm: &[u8], wanted: u8) -> impl Iterator<Item = &[u8]> {
    let mut rest = wasm.get(PREAMBLE_BYTES..).unwrap_or_default();
    let all = std::iter::from_fn(move || {
        let (&id, sized) = rest.split_first()?;
        let (contents, later) = split_sized(sized)?;
        rest = later;
        Some((id, contents))
    });
    all.filter_map(move |(id, contents)| (id == wanted).then_some(contents))
}

/// Splits off bytes that follow their count, which is a 32-bit number in LEB128.
fn split_sized(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let last_digit = bytes.iter().take(5).position(|byte| byte & 0x80 == 0)?;
    let (digits, rest) = bytes.split_at(last_digit + 1);
    let count = digits.iter().rev().fold(0, |count, digit| count << 7 | u64::from(digit & 0x7f));
    rest.split_at_checked(usize::try_from(count).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_marked_core_module_is_taken() {
        let plain = b"\0asm\x01\0\0\0\x00\x05\x04name".to_vec();
        let marked = [&plain[..], b"\x00\x14\x12reprise-tick-views\x01"].concat();
        let mut component = b"\0asm\x0d\0\x01\0".to_vec();
        for module in [&plain, &marked] {
            assert_eq!(rust_core(&component), None);
            // The size is padded to two bytes, which the format allows.
            component.extend([CORE_MODULE_SECTION, 0x80 | module.len() as u8, 0]);
            component.extend(module);
        }
        assert_eq!(rust_core(&component), Some(&marked[..]));
        for length in 0..component.len() {
            assert_eq!(rust_core(&component[..length]), None);
        }
    }
}
