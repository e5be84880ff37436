//! A deployment zone: where a unit may stand, and how the zone is drawn.

use super::content::BoardSize;
use super::team::Spot;

/// Why a unit may not stand on a cell. A variant's name in snake case is its error code.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum PlacementRefusal {
    #[error("({x}, {y}) is outside the deployment zone of {width} by {rows}")]
    OutsideZone { x: u8, y: u8, width: u8, rows: u8 },
    #[error("another unit stands on ({x}, {y})")]
    CellTaken { x: u8, y: u8 },
}

/// Checks that a unit may stand on `spot`.
pub(super) fn check(
    spot @ Spot { x, y }: Spot,
    mut taken: impl Iterator<Item = Spot>,
    board: BoardSize,
) -> Result<(), PlacementRefusal> {
    if !board.in_zone(spot) {
        return Err(PlacementRefusal::OutsideZone { x, y, width: board.width, rows: board.zone });
    }
    if taken.any(|other| other == spot) {
        Err(PlacementRefusal::CellTaken { x, y })
    } else {
        Ok(())
    }
}

/// A line for each row, the front one first, with a number on each unit's cell.
pub(super) fn drawing(units: impl Iterator<Item = (u8, Spot)>, board: BoardSize) -> Vec<String> {
    let mut zone = vec![vec![" .".to_owned(); board.width.into()]; board.zone.into()];
    for (number, spot) in units {
        zone[usize::from(spot.y)][usize::from(spot.x)] = format!("{number:2}");
    }
    zone.iter().enumerate().rev().map(|(y, row)| format!("  y={y} {}", row.join(" "))).collect()
}
