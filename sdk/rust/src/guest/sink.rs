//! Passes what happens inside an event on to the host.

use reprise_engine::{Draw, Frame, Sink};
use serde::Serialize;

use super::bindings::host;

pub(super) struct ToHost;

impl<E: Serialize> Sink<E> for ToHost {
    fn effect(&mut self, effect: E) {
        host::effect(&serde_json::to_string(&effect).expect("an effect cannot be written as JSON"));
    }

    fn draw(&mut self, draw: Draw) {
        host::draw(draw.name, draw.bound, draw.value);
    }

    fn wants_frame(&self) -> bool {
        host::wants_frame()
    }

    fn frame(&mut self, frame: Frame) {
        host::frame(&frame.state.to_string(), frame.drawing.as_deref(), frame.is_public);
    }
}
