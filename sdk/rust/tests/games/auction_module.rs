//! The auction as a module.

mod auction;

reprise_game::export!(auction::Auction);
