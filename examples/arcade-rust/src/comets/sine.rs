//! A sine that gives the same bits on every machine.
//!
//! `f64::sin` calls the platform's own library, whose last bit can differ from that of WebAssembly.
//! Adding, multiplying, dividing and rounding give the same result everywhere.

use std::f64::consts::PI;

/// The sine of an angle in radians, to about nine places.
pub(crate) fn sine(angle: f64) -> f64 {
    // Each half turn changes only the sign, so the series is needed only from -π/2 to π/2.
    let half_turns = (angle / PI).round_ties_even();
    let x = angle - half_turns * PI;
    let sign = if half_turns as i64 % 2 == 0 { 1.0 } else { -1.0 };
    // Taylor's series, x - x³/3! + x⁵/5! - …, from its last term to its first.
    let factorials = [6_227_020_800.0, 39_916_800.0, 362_880.0, 5040.0, 120.0, 6.0, 1.0];
    let series = factorials.iter().fold(0.0, |sum, factorial| 1.0 / factorial - x * x * sum);
    sign * x * series
}

#[cfg(test)]
mod tests {
    use super::sine;

    #[test]
    fn it_agrees_with_the_platform() {
        for angle in (-2000..2000).map(|step| f64::from(step) / 97.0) {
            assert!((sine(angle) - angle.sin()).abs() < 1e-9, "{angle}");
        }
    }
}
