//! `ggp serve`: a player for referees that speak the GGP protocol.

pub use ggp_arena::server::Flags as Args;

use crate::allocator;
use crate::failure::Failure;

pub fn run(args: &Args) -> Result<(), Failure> {
    let strongest = "default".parse().map_err(Failure::usage)?;
    allocator::return_freed_blocks();
    let Err(error) = args.serve(args.server(strongest));
    Err(Failure::input(error))
}
