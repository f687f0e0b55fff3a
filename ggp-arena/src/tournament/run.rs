//! Playing a tournament on this machine.

use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::thread;

use ggp_agents::Registry;

use super::{Error, Plan, Progress, Results, Schedule, Venue};
use crate::Halt;
use crate::players::STACK_BYTES;

/// Plays and records what is pending of `plan`, up to `workers` matches at once.
///
/// It ends early if the plan's sequential test may stop it, and comes to a verdict.
pub fn run(
    plan: &Plan,
    results: &mut Results,
    registry: &Registry,
    workers: NonZeroUsize,
    watch: &mut dyn FnMut(Progress<'_>),
) -> Result<(), Error> {
    run_until(plan, results, &Venue::for_run(plan, registry.clone(), workers), workers, &Halt::new(), watch)
}

/// As [`run`], but at `venue`, and it ends once `halt` is raised. The matches then in play are lost.
/// It raises `halt` as it ends.
pub fn run_until(
    plan: &Plan,
    results: &mut Results,
    venue: &Venue,
    workers: NonZeroUsize,
    halt: &Halt,
    watch: &mut dyn FnMut(Progress<'_>),
) -> Result<(), Error> {
    let mut schedule = Schedule::new(plan, results)?;
    thread::scope(|scope| {
        let mut dispatch = || {
            let (finish, finished) = mpsc::channel();
            watch(schedule.progress());
            while !halt.is_raised() && !schedule.is_decided(results)? {
                while schedule.playing < workers.get()
                    && let Some(job) = schedule.take(results)?
                {
                    let finish = finish.clone();
                    // Sending fails only once the run is over.
                    let play = move || drop(finish.send((venue.play_until(&job, halt), job)));
                    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, play).map_err(Error::Thread)?;
                }
                let next = (schedule.playing > 0).then(|| finished.recv().ok()).flatten();
                let Some((outcome, job)) = next.filter(|_| !halt.is_raised()) else { break };
                schedule.finish(results, &job, &outcome)?;
                watch(Progress { latest: Some((&job, &outcome)), ..schedule.progress() });
            }
            Ok(())
        };
        let result = dispatch();
        // Matches still in play end now, and their remote players are released.
        halt.raise();
        result
    })
}
