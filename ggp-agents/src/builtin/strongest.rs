//! The agent `default`: the runtime's [`Auto`], with a network from a file.

use std::sync::Arc;

use ggp_compiler::network;
use ggp_runtime::search::{Auto, SelfPlay};
use ggp_runtime::{Declined, Start, Weights};

use crate::parts::limited;
use crate::registry::trained_file;
use crate::registry::training::Trainer;
use crate::{Entry, Options, Setting, TrainError};

pub(crate) fn entry() -> Entry {
    let levels = 0..=Auto::LEVELS.into();
    let about = "The strongest: solves what it can, and otherwise picks the search that suits the game";
    let mut entry = Entry::new("default", about, build);
    entry.trainer = Some(Trainer { run: Arc::new(train), can_resume: true, takes_chance: true });
    let ([threads, playouts], [file, checksum]) = (limited::settings(), trained_file::settings());
    // A level plays alike on any machine, so it keeps to one thread and has no network.
    entry
        .with([
            Setting::count("level", 0, levels, "Holds back, from 1 (easiest); 0 is full strength"),
            Setting::memory(),
            file.needs("level", &["0"]),
            checksum,
        ])
        .limited([threads.needs("level", &["0"]), playouts])
        .with_percepts()
}

fn build(options: &Options) -> Auto {
    let agent = Auto::new().with_memory(options.memory());
    match options.count("level") as u8 {
        0 if options.file("file").is_some() => {
            let options = options.clone();
            agent.with_network(move |start| Ok(read(&options, start)?.expect("the option names a file")))
        }
        0 => agent,
        level => agent.with_level(level),
    }
}

fn read(options: &Options, start: &Start) -> Result<Option<Weights>, Declined> {
    trained_file::read_with(options, |bytes| network::from_bytes(bytes, &*start.game))
}

fn train(options: &Options, start: &Start, progress: &mut dyn FnMut(&str)) -> Result<String, TrainError> {
    if let Some(idle) = ["level", "playouts"].into_iter().find(|option| options.count(option) > 0) {
        return Err(TrainError::IdleOption(idle));
    }
    let (known, mut start) = (read(options, start)?, start.clone());
    if let threads @ 1.. = options.count("threads") {
        start.limits.threads = threads as usize;
    }
    if start.limits.playouts.is_some() && start.limits.threads > 1 {
        return Err(TrainError::ThreadsWithCount);
    }
    let trainer = SelfPlay::new().with_memory(options.memory());
    let weights = trainer.train(&start, known.as_ref(), |reached| progress(&reached.to_string()))?;
    network::to_text(&weights.ok_or(TrainError::NothingLearned)?, &*start.game).ok_or(trained_file::TOO_LARGE)
}
