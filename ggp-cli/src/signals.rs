//! Ctrl-C and SIGTERM during a match, or training.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;
use std::{io, process, thread};

use ggp_runtime::Stop;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// A handler may only set a flag, and on Windows nothing can wait for one, so a thread looks this often.
const INTERVAL: Duration = Duration::from_millis(25);

/// A flag that the first signal from now on raises. A second signal ends the process as it usually does.
pub fn stop_flag() -> io::Result<Stop> {
    let caught = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, Arc::clone(&caught))?;
        flag::register(signal, Arc::clone(&caught))?;
    }
    Ok(Stop::from(caught))
}

/// The number of the signal that has come, or 0.
pub struct Signals(Arc<AtomicUsize>);

impl Signals {
    /// From now on, a signal releases the remote players before it ends the process as it usually does.
    pub fn catch() -> io::Result<Self> {
        let caught = Arc::new(AtomicUsize::new(0));
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
        }
        let watched = Self(Arc::clone(&caught));
        thread::Builder::new().name("signals".to_owned()).spawn(move || {
            loop {
                thread::sleep(INTERVAL);
                watched.exit_if_caught();
            }
        })?;
        Ok(Self(caught))
    }

    /// Ends the process if a signal has come.
    pub fn exit_if_caught(&self) {
        let signal = self.0.load(Ordering::SeqCst) as i32;
        if signal != 0 {
            ggp_arena::release_remote_players_for_exit();
            let _ = low_level::emulate_default_handler(signal);
            process::exit(128 + signal);
        }
    }
}
