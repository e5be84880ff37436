//! Passes, with which a browser opens and plays runs without the backend's key.

use reprise_core::log::{Custody, Header};
use reprise_core::{Hash, Seed};
use reprise_journal::{Filter, Origin};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::caller::{Caller, Pass};
use crate::clock;
use crate::error::{Error, ErrorKind, Result};
use crate::service::{self, Service};
use crate::standing::Ladder;

const LIFE_SECONDS: u32 = 24 * 3600;
/// How many of a player's newest runs are searched for an open one.
const RECENT: usize = 64;

/// A pass to issue.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// The name under which its runs are played.
    player: String,
    /// A game for one player.
    ruleset: String,
    /// How long it opens runs. The default is a day.
    #[schemars(range(min = 1))]
    life_seconds: Option<u32>,
}

/// A pass.
#[derive(Serialize, JsonSchema)]
pub struct Issued {
    /// The token.
    pass: String,
    /// A link that opens the service's page, signed in with this pass. It uses the host that the
    /// request was sent to.
    link: String,
    /// When it ends. Runs that are open by then go on.
    expires_at: String,
}

/// Issues a pass. Its link begins with `address`, such as `https://replays.example`.
pub fn issue(service: &Service, grant: Grant, address: &str) -> Result<Issued> {
    let Grant { player, ruleset, life_seconds } = grant;
    let rules = service.allowed(&ruleset, None)?;
    if !rules.players().contains(&1) {
        return Err(Error::refused("player_count", "passes are for games of one player"));
    }
    service::check_custody(rules, Custody::Refereed)?;
    // The name is checked against the limits of a header now, and not when the first run fails to open.
    let header = Header::new(rules.identity(), Seed([0; 32]), vec![player.clone()], Vec::new());
    header.check().map_err(|error| Error::refused(error.code(), error))?;
    crate::bans::check(service, &player)?;
    let life = match life_seconds.unwrap_or(LIFE_SECONDS) {
        0 => return Err(Error::invalid("bad_request", "a number of seconds is at least 1")),
        seconds => u64::from(seconds) * 1000,
    };
    let expires_at = service.now().saturating_add(life);
    let pass = service.secrets.pass(&Pass { player, ruleset, expires_at })?;
    let link = format!("{address}/#token={pass}");
    Ok(Issued { pass, link, expires_at: clock::rfc3339(expires_at) })
}

/// Refuses a new run if the pass's player has too many open. The caller holds the player's lock.
pub(super) fn check_open_runs(service: &Service, pass: &Pass) -> Result<()> {
    let most = service.settings.open_tickets;
    let journal = service.journal();
    let ladder = Ladder::new(&pass.ruleset, Custody::Refereed);
    if ladder.open_runs(journal, journal.person(&pass.player)?)? < most.into() {
        return Ok(());
    }
    let detail = format!("a player may have {most} runs open; one must end or lapse first");
    Err(Error::new(ErrorKind::TooMany, "too_many_runs", detail))
}

/// A kind of token.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Bearer {
    Backend,
    Pass,
    #[default]
    Player,
}

/// Whose a token is.
#[derive(Default, Serialize, JsonSchema)]
pub struct Me {
    /// Its kind.
    kind: Bearer,
    /// The name on a pass, or in a token's seat.
    player: Option<String>,
    /// The game of a pass, or of a token's run.
    ruleset: Option<String>,
    /// A player's token's run.
    run: Option<Hash>,
    /// Its seat.
    seat: Option<u8>,
    /// For a pass, its player's newest run that is still open.
    open: Option<Seat>,
}

/// A run to go on with.
#[derive(Serialize, JsonSchema)]
struct Seat {
    /// Its id.
    run: Hash,
    /// The player's token for it.
    token: String,
}

/// The player's newest open run that the pass can resume. Runs that a pass could not have opened,
/// such as those with labels or a challenge, belong to the backend, which hands out their tokens itself.
fn open_run(service: &Service, pass: &Pass) -> Result<Option<Seat>> {
    let mut filter = Filter::default();
    filter.player = Some(pass.player.clone());
    filter.ruleset = Some(pass.ruleset.clone());
    filter.is_reversed = true;
    filter.limit = Some(RECENT);
    for run in service.journal().list(&filter)? {
        if run.accepted_at.is_some() || run.origin != Origin::Opened || run.players.len() > 1 {
            continue;
        }
        let Header { custody, challenge, labels, .. } = service.header(&run)?;
        if custody == Some(Custody::Refereed) && challenge.is_none() && labels.is_empty() {
            return Ok(Some(Seat { run: run.id, token: service.secrets.token(run.id, 0) }));
        }
    }
    Ok(None)
}

/// Says whose token the caller has.
pub fn me(service: &Service, caller: Caller) -> Result<Me> {
    Ok(match caller {
        Caller::Key(_) => Me { kind: Bearer::Backend, ..Me::default() },
        Caller::Pass(pass) => Me {
            kind: Bearer::Pass,
            open: open_run(service, &pass)?,
            player: Some(pass.player),
            ruleset: Some(pass.ruleset),
            ..Me::default()
        },
        Caller::Player { run, seat } => {
            let info = service.info(run)?;
            Me {
                kind: Bearer::Player,
                player: info.players.get(usize::from(seat)).cloned(),
                ruleset: Some(info.ruleset),
                run: Some(run),
                seat: Some(seat),
                open: None,
            }
        }
    })
}
