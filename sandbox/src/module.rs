//! A module that is compiled and described, from which instances are made.

use std::sync::{Arc, OnceLock};

use reprise_engine::{DrawingFile, Hash, Identity, Panic, Stream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasmtime::Trap;

use crate::bindings::GamePre;
use crate::compile::LoadError;
use crate::description::Description;
use crate::fault::{self, OrRaise, Result};
use crate::host::{Host, Random};
use crate::instance::Instance;
use crate::limits::Limits;
use crate::names::Names;
use crate::pool::Pool;

pub(crate) struct Module {
    pub(crate) description: Description,
    pub(crate) limits: Limits,
    pub(crate) names: Arc<Names>,
    pub(crate) drawing: OnceLock<&'static [DrawingFile]>,
    linked: GamePre<Host>,
    pool: Pool,
    content: Hash,
}

impl Module {
    pub(crate) fn new(
        linked: GamePre<Host>,
        content: Hash,
        limits: Limits,
    ) -> std::result::Result<Self, LoadError> {
        let names = Arc::default();
        // An operator's low limit on fuel is for the rules, and must not keep a stored game from loading.
        let event_fuel = limits.event_fuel.max(Limits::default().event_fuel);
        let instance = Instance::new(&linked, Limits { event_fuel, ..limits }, Arc::clone(&names));
        let mut instance = instance.map_err(|error| {
            // The types of a component's exports are checked only once it is instantiated.
            if error.is::<Trap>() || error.is::<Panic>() {
                LoadError::Undescribed(fault::of(&error, event_fuel))
            } else {
                LoadError::OtherWorld(format!("{error:#}"))
            }
        })?;
        let json =
            instance.call(Random::UNRELATED, None, |rules, store| rules.call_describe(store));
        let description =
            json.and_then(|json| Description::read(&json)).map_err(LoadError::Undescribed)?;
        Ok(Self {
            description,
            limits,
            names,
            drawing: OnceLock::new(),
            linked,
            pool: Pool::default(),
            content,
        })
    }

    pub(crate) fn identity(&self) -> Identity {
        Identity::new(&self.description.name, self.description.version).with_content(self.content)
    }

    pub(crate) fn instantiate(&self) -> Result<Instance> {
        let new = |linked| Instance::new(linked, self.limits, Arc::clone(&self.names));
        let pooled = self.pool.get(&self.linked).and_then(|linked| new(linked).ok());
        pooled
            .map_or_else(|| new(&self.linked), Ok)
            .map_err(|error| fault::of(&error, self.limits.event_fuel))
    }

    /// Asks a query through `send`, which takes the argument as JSON. There is no answer if the game lacks
    /// the feature.
    pub(crate) fn ask_with<T: DeserializeOwned>(
        &self,
        feature: &str,
        argument: impl Serialize,
        send: impl FnOnce(&str) -> Result<String>,
    ) -> Option<T> {
        self.description.has(feature).then(|| {
            let answer = send(&serde_json::json!(argument).to_string()).or_raise();
            let wrong = |error| {
                fault::trap(format_args!("its answer to `{feature}` is not valid: {error}"))
            };
            serde_json::from_str(&answer).map_err(wrong).or_raise()
        })
    }

    /// Asks a query that is about no run, in an instance of its own.
    pub(crate) fn ask<T: DeserializeOwned>(
        &self,
        feature: &str,
        argument: impl Serialize,
        bot: Option<&mut Stream>,
    ) -> Option<T> {
        self.ask_with(feature, argument, |argument| {
            self.instantiate()?.query(None, feature, argument, bot)
        })
    }
}
