//! Finds commits in sled's files without sled, and without writing anything. A salvage reads a damaged journal in
//! this way, and so does a reader on a full disk.

mod blocks;
mod files;
mod parts;
mod pieces;

pub(crate) use self::blocks::BlockScan;
pub(crate) use self::parts::PartScan;
pub(crate) use self::pieces::PieceScan;
