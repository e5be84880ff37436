//! What an operator can set.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use reprise_verifier::remote::Workers;

use crate::flag::FlagReason;

/// The settings of a service.
#[derive(Clone)]
pub struct Settings {
    /// The backend's key, of at least 16 characters. Without it, the service uses the key in the
    /// journal's folder, which it makes at its first start.
    pub backend_key: Option<String>,
    /// The secret that signs players' tokens and passes, of at least 16 characters. Without it, the
    /// service uses the secret in the journal's folder, which it makes at its first start.
    pub token_secret: Option<String>,
    /// The rulesets that new runs may use, each with a version or else its newest. An empty list
    /// allows the newest version of every ruleset.
    pub allow: Vec<(String, Option<u32>)>,
    /// How long a ticket is good for.
    pub ticket_life: Duration,
    /// How many tickets a player may have open for one ruleset, and how many runs with a pass.
    pub open_tickets: u32,
    /// How long a player of a refereed run has for each command. By default that is ten minutes while another person
    /// waits, and there is no limit for someone who plays alone or against a bot.
    pub deadline: Option<Duration>,
    /// How long a refereed run may last.
    pub run_life: Duration,
    /// No run that is open at the start reaches the end of its life sooner than this after it.
    pub grace: Option<Duration>,
    /// A file outside the journal's folder in which the service lists erasures and revoked receipt keys, so that it can
    /// apply them again after a restore.
    pub removals_file: Option<PathBuf>,
    /// The longest life of a new pass.
    pub max_pass_life: Duration,
    /// How many live runs stay in memory. The others wait on disk.
    pub live_runs: NonZeroUsize,
    /// The same for runs of modules, which take far more memory. One that has left it is played again from its
    /// start when next needed.
    pub live_module_runs: NonZeroUsize,
    /// How long after a run's end its log is pruned. By default no log is.
    pub retention: Option<Duration>,
    /// Whether the nearest player always supplies the opponent, however weak or new. A playtest with few players then
    /// meets their teams, but anyone can choose whom others meet.
    pub open_pool: bool,
    /// The reasons for which no flag is raised.
    pub ignored_flags: Vec<FlagReason>,
    /// Who plays the logs of modules in the service's place.
    pub workers: Option<Arc<dyn Workers>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            backend_key: None,
            token_secret: None,
            allow: Vec::new(),
            ticket_life: Duration::from_secs(2 * 3600),
            open_tickets: 3,
            deadline: None,
            run_life: Duration::from_secs(24 * 3600),
            grace: None,
            removals_file: None,
            max_pass_life: Duration::from_secs(30 * 24 * 3600),
            live_runs: const { NonZeroUsize::new(10_000).unwrap() },
            live_module_runs: const { NonZeroUsize::new(250).unwrap() },
            retention: None,
            open_pool: false,
            ignored_flags: Vec::new(),
            workers: None,
        }
    }
}
