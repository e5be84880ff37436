//! Makes a [`Game`] into a module: a WebAssembly component that the stock `reprise` binary loads
//! with `--game FILE`.
//!
//! Call [`export!`] once in a `cdylib` crate, build that for `wasm32-unknown-unknown`, and pass the
//! result through `reprise-game-build`. `docs/sdk/rust.md` is the tutorial.
//!
//! This crate re-exports `reprise-engine` and `serde_json`, so a game needs only `serde` beside it.

// On other targets `export!` only checks its types, so that a game's tests can run natively.
#![cfg_attr(not(target_family = "wasm"), allow(dead_code))]

#[cfg(target_family = "wasm")]
mod guest;
mod module;
mod reading;

use std::error::Error;

pub use reprise_engine::*;
pub use serde_json;

pub use self::module::Module;

/// Exports a [`Game`], or a [`Module`] that wraps one, from the crate's WebAssembly.
///
/// The expression is evaluated once, by `reprise-game-build`, and every run starts with a copy of
/// its result. It may use `?`: an error or a panic in it fails the build.
///
/// ```ignore
/// reprise_game::export!(Module::new(Autobattler::v1()?).with_name("my-autobattler"));
/// ```
#[macro_export]
macro_rules! export {
    ($module:expr $(,)?) => {
        const _: () = {
            // This custom section tells the replay page that it can play a real-time game itself.
            #[cfg(target_family = "wasm")]
            #[unsafe(link_section = "reprise-tick-views")]
            #[used]
            static PLAYABLE: [u8; 1] = [1];

            #[cfg_attr(target_family = "wasm", unsafe(export_name = "reprise-construct"))]
            extern "C" fn construct() {
                $crate::install(|| ::std::result::Result::Ok($crate::Module::from($module)));
            }
        };
    };
}

/// What [`export!`] calls: constructs the game, and makes it the one that the module plays. It does
/// nothing outside WebAssembly.
pub fn install<G: Game>(construct: fn() -> Result<Module<G>, Box<dyn Error>>) {
    #[cfg(target_family = "wasm")]
    guest::install(construct);
    #[cfg(not(target_family = "wasm"))]
    let _ = construct;
}
