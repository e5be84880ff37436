//! Names a table of ratings.

use reprise_core::log::Custody;

/// The ratings of one game in one kind of custody.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ladder {
    pub(crate) ruleset: String,
    is_refereed: bool,
}

impl Ladder {
    pub(crate) fn new(ruleset: &str, custody: Custody) -> Self {
        Self { ruleset: ruleset.to_owned(), is_refereed: custody == Custody::Refereed }
    }

    pub(crate) fn custody(&self) -> Custody {
        if self.is_refereed { Custody::Refereed } else { Custody::Ticketed }
    }
}
