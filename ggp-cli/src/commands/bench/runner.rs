//! Times uniformly random playouts.

use std::thread;
use std::time::{Duration, Instant};

use ggp_runtime::{Ending, Game, Lanes, Machine, Mask, Rng, Role, Simd, Tally};

use crate::failure::Failure;

/// Batches grow until one takes this long, so that neither the clock nor a batch's last playouts weigh much.
const BATCH_TIME: Duration = Duration::from_millis(25);

/// Playouts from the initial state, each to its end and with its goals.
pub struct Benchmark {
    /// The playouts of all threads.
    pub tally: Tally,
    /// How long it took to make the machines or lanes.
    pub setup: Duration,
    /// From the start of the first playout to the end of the last.
    pub time: Duration,
}

enum Worker {
    Scalar(Box<dyn Machine>),
    Lanes(Box<Lanes>),
}

impl Benchmark {
    /// Plays on each of `threads` threads for at least `duration`: in lanes on `simd`, or without it one at a time.
    pub fn run(
        game: &dyn Game,
        simd: Option<Simd>,
        threads: usize,
        duration: Duration,
        seed: u64,
    ) -> Result<Self, Failure> {
        let (started, mut rng) = (Instant::now(), Rng::new(seed));
        // The first one assembles the code that all share. Each thread makes its own, to keep their memory apart.
        Worker::new(game, simd)?;
        let (setup, started) = (started.elapsed(), Instant::now());
        let work = |mut rng: Rng| Worker::new(game, simd)?.play_for(game.initial(), started, duration, &mut rng);
        let tally = thread::scope(|scope| {
            let running: Vec<_> =
                (0..threads.max(1)).map(|_| rng.fork()).map(|rng| scope.spawn(move || work(rng))).collect();
            running.into_iter().try_fold(Tally::default(), |mut total, thread| {
                total += &thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
                Ok::<_, Failure>(total)
            })
        })?;
        Ok(Self { tally, setup, time: started.elapsed() })
    }
}

impl Worker {
    fn new(game: &dyn Game, simd: Option<Simd>) -> Result<Self, Failure> {
        let Some(simd) = simd else { return Ok(Self::Scalar(game.machine())) };
        Ok(Self::Lanes(Box::new(game.lanes(simd).ok_or_else(|| Failure::no_lanes(game.engine()))?)))
    }

    fn play_for(
        &mut self,
        state: &[u64],
        started: Instant,
        duration: Duration,
        rng: &mut Rng,
    ) -> Result<Tally, Failure> {
        let (mut total, mut batch) = (Tally::default(), 1);
        loop {
            let before = started.elapsed();
            total += &match self {
                Self::Scalar(machine) => one_by_one(&mut **machine, state, batch, rng)?,
                Self::Lanes(lanes) => lanes.playouts(state, batch * Mask::LANES as u64, rng),
            };
            let after = started.elapsed();
            if after >= duration {
                return Ok(total);
            }
            batch *= if after - before < BATCH_TIME { 2 } else { 1 };
        }
    }
}

fn one_by_one(machine: &mut dyn Machine, state: &[u64], count: u64, rng: &mut Rng) -> Result<Tally, Failure> {
    let mut tally = Tally::default();
    (tally.playouts, tally.goals) = (count, vec![0; machine.role_count()]);
    for _ in 0..count {
        machine.load(state);
        let playout = machine.playout(rng);
        tally.steps += u64::from(playout.length);
        tally.stuck += u64::from(playout.ending == Ending::Stuck);
        tally.too_long += u64::from(playout.ending == Ending::TooLong);
        for (role, sum) in tally.goals.iter_mut().enumerate() {
            *sum += u64::from(machine.goal(Role::new(role)));
        }
        if let Some(reason) = machine.failure() {
            return Err(Failure::limit(reason));
        }
    }
    Ok(tally)
}
