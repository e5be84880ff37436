//! Makes a [`Registry`](reprise_core::Registry) into a WebAssembly module that the npm package
//! `reprise-wasm` loads. See `docs/wasm.md`.
//!
//! The whole interface is [`export!`], in a `cdylib` for `wasm32-unknown-unknown`:
//!
//! ```
//! reprise_wasm::export!(reprise_core::Registry::builtin()?);
//! ```

/// What the code that [`export!`] writes calls. Use the macro, and not this.
pub mod abi;
mod fault;
mod logs;
mod recording;
mod reply;
mod session;

/// Exports these games from the module. Use it once in a crate.
///
/// The expression gives a [`Registry`](reprise_core::Registry), and may use `?`. It is evaluated
/// when the module is loaded, and again after each panic.
#[macro_export]
macro_rules! export {
    ($registry:expr) => {
        #[allow(unsafe_code, reason = "an export needs a fixed name; there is no unsafe block")]
        const _: () = {
            #[unsafe(no_mangle)]
            extern "C" fn reprise_buffer(length: usize) -> *mut u8 {
                $crate::abi::buffer(length)
            }

            #[unsafe(no_mangle)]
            extern "C" fn reprise_length() -> usize {
                $crate::abi::length()
            }

            #[unsafe(no_mangle)]
            extern "C" fn reprise_call() {
                $crate::abi::call(|| ::std::result::Result::Ok($registry))
            }
        };
    };
}
