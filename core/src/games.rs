//! The built-in games, each behind a cargo feature of its name.

#[cfg(any(feature = "autobattler", feature = "duel"))]
pub use reprise_autobattler as autobattler;
use reprise_engine::Ruleset;
use reprise_engine::content::ContentError;
#[cfg(feature = "fleet")]
pub use reprise_fleet as fleet;
#[cfg(feature = "tactics")]
pub use reprise_tactics as tactics;
#[cfg(feature = "xiangqi")]
pub use reprise_xiangqi as xiangqi;

/// The names of the built-in games, whichever features are on.
pub(crate) const NAMES: [&str; 5] = ["autobattler", "duel", "fleet", "tactics", "xiangqi"];

/// Every version of every game.
pub(crate) fn builtin() -> Result<Vec<Ruleset>, ContentError> {
    let games: Vec<Vec<Ruleset>> = vec![
        #[cfg(feature = "autobattler")]
        autobattler::rulesets()?,
        #[cfg(feature = "duel")]
        autobattler::duel_rulesets()?,
        #[cfg(feature = "fleet")]
        fleet::rulesets()?,
        #[cfg(feature = "tactics")]
        tactics::rulesets()?,
        #[cfg(feature = "xiangqi")]
        xiangqi::rulesets(),
    ];
    Ok(games.concat())
}
