//! A game whose constructor fails, which must fail the build.

mod auction;

fn load() -> Result<auction::Auction, &'static str> {
    Err("the list of lots is missing")
}

reprise_game::export!(load()?);
