//! Equilibria, against known values.
