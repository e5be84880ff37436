//! The trait that a game implements.

mod verified_run;

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

pub use self::verified_run::VerifiedRun;
use crate::codec::{self, CodecError};
use crate::content::{ContentError, Source};
use crate::ladder::{self, Provenance, Snapshot, Wanted};
use crate::log::Custody;
use crate::notation::Notation;
use crate::stats::Counts;
use crate::{Actor, Actors, Description, Identity, Refusal, Seed, Sink, Stream};

/// A game's rules and content at one version.
///
/// Every method is a pure function of its arguments. `Setup`, `Command` and `Outcome` go into
/// binary logs as postcard and into text logs as JSON, so the order of their fields and variants
/// belongs to the rules version, and they cannot use serde's `flatten`, `untagged`, `tag` or
/// `skip_serializing_if`, or be recursive.
pub trait Game: Send + Sync + 'static {
    /// The choices made before the seed is known.
    type Setup: Serialize + DeserializeOwned;
    /// What a player, or the referee, asks for.
    type Command: Serialize + DeserializeOwned;
    /// How a run ended.
    type Outcome: Serialize + DeserializeOwned;
    /// Everything that decides how the run goes on. It need not hold the seed, which `apply` is
    /// given.
    type State: Clone + Send + Serialize + DeserializeOwned;
    /// Something that happens inside an event. As JSON, an object with a `kind`.
    type Effect: Serialize;

    /// The name, version and content hash that a header pins.
    fn identity(&self) -> Identity;

    /// How many players a run may have.
    fn players(&self) -> RangeInclusive<u8>;

    /// The state before the first event.
    ///
    /// # Errors
    ///
    /// If the rules do not allow the setup.
    fn start(
        &self,
        setup: &Self::Setup,
        start: &Start,
        sink: &mut impl Sink<Self::Effect>,
    ) -> Result<Self::State, Refusal>;

    /// Who may act in a run that has not ended.
    fn actors(&self, state: &Self::State) -> Actors;

    /// The commands that `by` may give. It is called only for one of the [`actors`](Self::actors).
    /// Leave out any command of the referee that carries outside data, such as an opponent's team.
    fn legal(&self, state: &Self::State, by: Actor) -> Vec<Self::Command>;

    /// Plays a command. It is called only for one of the [`actors`](Self::actors). Draw random
    /// numbers from `seed`, and report what happens to `sink`.
    ///
    /// # Errors
    ///
    /// If the command is illegal. The state must then be unchanged.
    fn apply(
        &self,
        state: &mut Self::State,
        by: Actor,
        command: &Self::Command,
        seed: &Seed,
        sink: &mut impl Sink<Self::Effect>,
    ) -> Result<(), Refusal>;

    /// Ends the run against `player`. Afterwards there is an [`outcome`](Self::outcome).
    fn forfeit(&self, state: &mut Self::State, player: u8, sink: &mut impl Sink<Self::Effect>);

    /// How the run ended, once it has.
    fn outcome(&self, state: &Self::State) -> Option<Self::Outcome>;

    /// What `player` may see, and nothing that is hidden from them.
    fn view(&self, state: &Self::State, player: u8) -> Value;

    /// The text of [`view`](Self::view), which the service sends with every answer. A game can write it faster from a
    /// struct than from a `Value`.
    fn view_json(&self, state: &Self::State, player: u8) -> serde_json::Result<Box<RawValue>> {
        to_raw_value(&self.view(state, player))
    }

    /// Appends the bytes from which the state's hash is made after each event. The default encodes
    /// the whole `State`. A game that writes the bytes by hand can change its `State` type without
    /// changing any hash.
    fn encode_state(&self, state: &Self::State, out: &mut Vec<u8>) -> Result<(), CodecError> {
        codec::encode_into(state, out)
    }

    /// The whole state, for a developer.
    fn inspect(&self, state: &Self::State) -> Value {
        serde_json::to_value(state).unwrap_or_else(|error| error.to_string().into())
    }

    /// The state as text for a terminal.
    fn draw(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// What `player` may see, as text for a terminal.
    fn draw_view(&self, _state: &Self::State, _player: u8) -> Option<String> {
        None
    }

    /// Extra data for the replay page that only the rules can work out, such as lines of fire. With
    /// a `player`, it must hold nothing that is hidden from them.
    fn overlay(&self, _state: &Self::State, _player: Option<u8>) -> Value {
        Value::Null
    }

    /// One line for each of an event's effects, which come as JSON.
    fn tell(&self, effects: &[Value]) -> Vec<Description> {
        effects.iter().map(Description::plain).collect()
    }

    /// The latest battle, in a game that has them, so that `impact` can tell which ones flip.
    fn last_battle(&self, _state: &Self::State) -> Option<Battle> {
        None
    }

    /// Each player's score. Higher is better.
    fn scores(&self, _outcome: &Self::Outcome) -> Option<Vec<i64>> {
        None
    }

    /// Writes the players' ratings into the setup, for a game whose setup has them. A service calls
    /// it when it opens a run, so it must overwrite whatever the client has sent.
    fn rate_setup(&self, _setup: &mut Self::Setup, _ratings: &[u32]) {}

    /// What a run adds to each player's rating, given their ratings when it was opened. The default is
    /// [`ladder::elo`] for two players with scores, and otherwise no rating.
    fn rating_changes(&self, outcome: &Self::Outcome, ratings: &[u32]) -> Option<Vec<i32>> {
        ladder::elo(&self.scores(outcome)?, ratings)
    }

    /// The player who ended the run by giving up, if one did. The service counts the run as
    /// abandoned for them.
    fn abandoned_by(&self, _outcome: &Self::Outcome) -> Option<u8> {
        None
    }

    /// The team that `command` sends into battle from `state`, if it starts a battle. The service
    /// stores it as an opponent for other players.
    ///
    /// To have such opponents, a game implements this, [`wanted`](Self::wanted),
    /// [`assignment`](Self::assignment) and [`provenance`](Self::provenance).
    fn snapshot(&self, _state: &Self::State, _command: &Self::Command) -> Option<Snapshot> {
        None
    }

    /// Whether a player who tries to win could field this team in its bracket. The service makes no other team an
    /// opponent, so that nobody can supply easy wins. It is not part of the rules, and may change in any release.
    fn is_credible(&self, _snapshot: &Snapshot) -> bool {
        true
    }

    /// What kind of opponent the run is waiting for, if it is. If the service has no such team, the
    /// referee gives the first of its [`legal`](Self::legal) commands in place of assigning one.
    fn wanted(&self, _state: &Self::State) -> Option<Wanted> {
        None
    }

    /// The referee's command that makes `snapshot` the next opponent. It must hold `from`, so that
    /// a verifier can check that the team is real.
    fn assignment(&self, _snapshot: &Snapshot, _from: Provenance) -> Option<Self::Command> {
        None
    }

    /// If `command` assigns an opponent, the run and event that the team was taken from.
    fn provenance(&self, _command: &Self::Command) -> Option<Provenance> {
        None
    }

    /// Whether the outcome is only what an imported record says, such as a resignation in a PGN
    /// file, so that the moves do not prove it.
    fn is_stated(&self, _outcome: &Self::Outcome) -> bool {
        false
    }

    /// How a run ended, in a word or two by which `stats` groups runs, such as `won`.
    fn ending(&self, _outcome: &Self::Outcome) -> Option<String> {
        None
    }

    /// Plays a run for `reprise stats`, adds what happens to `counts`, and returns the last state.
    /// The default counts effects by their JSON `kind`. A game can count faster with a sink of its
    /// own, and can count its battles too.
    fn count(&self, replay: &VerifiedRun<'_>, counts: &mut Counts) -> Result<Self::State, Refusal> {
        replay.play(self, counts)
    }

    /// The bot's next command. The default is a random legal one. The bot is not part of the rules,
    /// and may change in any release.
    fn bot(&self, state: &Self::State, player: u8, random: &mut Stream) -> Option<Self::Command> {
        let legal = self.legal(state, Actor::Player(player));
        let choice = random.below(legal.len() as u32);
        legal.into_iter().nth(choice as usize)
    }

    /// Completes a setup for a bot's run, by filling in the keys that `setup` leaves out.
    fn bot_setup(&self, _setup: &mut Map<String, Value>, _random: &mut Stream) {}

    /// One line on what the game is.
    fn summary(&self) -> &str {
        ""
    }

    /// The content (units, spells, ships), for people and clients.
    fn catalogue(&self) -> Value {
        Value::Null
    }

    /// The files that the content is read from.
    fn sources(&self) -> Vec<Source> {
        Vec::new()
    }

    /// The same rules with edited [`sources`](Self::sources), or `None` if there are none to edit.
    fn with_sources(&self, _sources: &[Source]) -> Option<Result<Self, ContentError>>
    where
        Self: Sized,
    {
        None
    }

    /// JSON Schemas for clients. See [`Schemas::of`].
    fn schemas(&self) -> Option<Schemas> {
        None
    }

    /// The game's own file format, such as PGN.
    fn notation(&self) -> Option<&dyn Notation> {
        None
    }
}

/// A battle that has been fought.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Battle {
    /// Its place in the run, from 1.
    pub number: u32,
    /// How it went, in a word or two.
    pub result: String,
}

impl Battle {
    /// A battle and its result.
    pub fn new(number: u32, result: impl ToString) -> Self {
        Self { number, result: result.to_string() }
    }
}

/// What a game learns from the header besides its setup. Names and labels never reach the rules.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Start {
    /// The run's seed.
    pub seed: Seed,
    /// How many players there are.
    pub players: u8,
    /// How the header says that a service holds the run. The header can lie: only a journal or a
    /// receipt proves custody.
    pub custody: Option<Custody>,
}

impl Start {
    /// The start of a run.
    pub fn new(seed: Seed, players: u8, custody: Option<Custody>) -> Self {
        Self { seed, players, custody }
    }
}

/// JSON Schemas of what a client sends and receives.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Schemas {
    /// Of the header's `setup`.
    pub setup: Value,
    /// Of an event's `command`.
    pub command: Value,
    /// Of the seal's `claim`.
    pub outcome: Value,
}

impl Schemas {
    /// The schemas of a game whose types derive [`JsonSchema`].
    ///
    /// ```
    /// use reprise_engine::schemars::{self, JsonSchema};
    ///
    /// #[derive(JsonSchema)]
    /// struct Setup {
    ///     doors: u8,
    /// }
    /// assert_eq!(schemars::schema_for!(Setup).as_value()["required"][0], "doors");
    /// ```
    pub fn of<G>() -> Self
    where
        G: Game<Setup: JsonSchema, Command: JsonSchema, Outcome: JsonSchema>,
    {
        Self {
            setup: crate::json::exact_schema::<G::Setup>(),
            command: crate::json::exact_schema::<G::Command>(),
            outcome: crate::json::exact_schema::<G::Outcome>(),
        }
    }
}
