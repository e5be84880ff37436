//! A module, as the engine sees any game.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use reprise_engine::erased::{AnyGame, AnyState};
use reprise_engine::json::{self, JsonError};
use reprise_engine::ladder::{Provenance, Snapshot};
use reprise_engine::{
    Description, DrawingFile, Identity, Observer, Part, Refusal, Schemas, Start, Stream,
    catch_panic,
};
use serde_json::{Map, Value, json};

use crate::fault::{self, OrRaise};
use crate::module::Module;
use crate::replica::Opening;
use crate::run::{GuardedRun, Instances};
use crate::state::ModuleState;
use crate::status::encode;

pub(crate) struct ModuleGame(Instances);

impl ModuleGame {
    pub(crate) fn new(module: Arc<Module>) -> Self {
        Self(Instances { module, shared: None })
    }

    fn module(&self) -> &Module {
        &self.0.module
    }
}

fn read_setup(setup: &[u8]) -> Result<Value, Refusal> {
    json::from_canonical(setup).map_err(|error| {
        Refusal::new("unreadable_setup", format_args!("not a setup of this game: {error}"))
    })
}

impl AnyGame for ModuleGame {
    fn identity(&self) -> Identity {
        self.module().identity()
    }

    fn players(&self) -> RangeInclusive<u8> {
        let [fewest, most] = self.module().description.players;
        fewest..=most
    }

    fn summary(&self) -> &str {
        &self.module().description.summary
    }

    fn catalogue(&self) -> Value {
        self.module().ask("catalogue", (), None).unwrap_or_default()
    }

    fn tell(&self, effects: &[Value]) -> Vec<Description> {
        if effects.is_empty() {
            return Vec::new();
        }
        let told: Option<Vec<Description>> = self.module().ask("tell", effects, None);
        match told {
            Some(lines) if lines.len() == effects.len() => lines,
            Some(_) => fault::trap("`tell` must give one line for each effect").raise(),
            None => effects.iter().map(Description::plain).collect(),
        }
    }

    fn schemas(&self) -> Option<Schemas> {
        self.module().ask("schemas", (), None)?
    }

    fn bot_setup(&self, setup: &mut Map<String, Value>, random: &mut Stream) {
        if let Some(completed) = self.module().ask("bot_setup", &*setup, Some(random)) {
            *setup = completed;
        }
    }

    fn rated_setup(&self, setup: &[u8], ratings: &[u32]) -> Result<Vec<u8>, Refusal> {
        let argument = json!({"setup": read_setup(setup)?, "ratings": ratings});
        let rated: Option<Value> = self.module().ask("rate_setup", argument, None);
        Ok(rated
            .map_or_else(|| setup.to_vec(), |rated| encode(&rated, "the rated setup").or_raise()))
    }

    fn is_credible(&self, snapshot: &Snapshot) -> bool {
        self.module().ask("is_credible", snapshot, None).unwrap_or(true)
    }

    fn assignment(&self, snapshot: &Snapshot, from: Provenance) -> Option<Vec<u8>> {
        let argument = json!({"snapshot": snapshot, "from": from});
        let commands: Vec<Value> = self.module().ask("assignment", argument, None)?;
        Some(encode(commands.first()?, "the referee's command").or_raise())
    }

    fn provenance(&self, command: &[u8]) -> Option<Provenance> {
        self.module().ask("provenance", json::from_canonical(command).ok()?, None)?
    }

    fn to_json(&self, _: Part, bytes: &[u8]) -> Result<Value, JsonError> {
        json::from_canonical(bytes)
    }

    fn encode_json(&self, _: Part, value: &Value) -> Result<Vec<u8>, JsonError> {
        json::to_canonical(value).map(String::into_bytes)
    }

    fn start(
        self: Arc<Self>,
        setup: &[u8],
        start: &Start,
        effects: Option<&mut dyn Observer>,
    ) -> Result<Box<dyn AnyState>, Refusal> {
        read_setup(setup)?;
        let Start { seed, players, custody, .. } = *start;
        let opening =
            Opening { setup: String::from_utf8_lossy(setup).into_owned(), seed, players, custody };
        let run = GuardedRun::start(self.0.clone(), opening, effects).or_raise()?;
        Ok(Box::new(ModuleState::new(run)))
    }

    /// The files are leaked, once for each module. A game that fails to give them is shown as a JSON tree.
    fn drawing(&self) -> &'static [DrawingFile] {
        self.module().drawing.get_or_init(|| {
            let files =
                catch_panic(|| self.module().ask::<Map<String, Value>>("drawing", (), None));
            let file = |(path, text): (String, Value)| {
                Some(DrawingFile { path: path.leak(), text: text.as_str()?.to_owned().leak() })
            };
            Vec::from_iter(files.ok().flatten().into_iter().flatten().filter_map(file)).leak()
        })
    }

    fn has_view(&self) -> bool {
        self.module().description.has("view")
    }

    fn is_module(&self) -> bool {
        true
    }

    fn in_one_instance(&self) -> Option<Arc<dyn AnyGame>> {
        let shared = Arc::new(Mutex::new(self.module().instantiate().or_raise()));
        Some(Arc::new(Self(Instances { shared: Some(shared), ..self.0.clone() })))
    }
}
