//! Counting work against [`Limits`].

use std::time::{Duration, Instant};

use crate::{Limits, Stop};

/// Kept back for returning the answer: one part in so many of the time, up to a most. The larger counts.
/// A short clock keeps a larger part, since the system can take the processor away for milliseconds.
const MARGINS: [(u32, Duration); 2] = [(5, Duration::from_millis(10)), (10, Duration::from_millis(50))];
/// The clock costs as much as several steps of a game, so it is read about this often.
const READING_INTERVAL: Duration = Duration::from_micros(25);
/// Bounds the overrun when cheap work is followed by costly work.
const LONGEST_STRIDE: u32 = 64;
/// Bare WebAssembly has no clock, and no other thread to raise a flag. Only a count can end a search there.
const ONLY_COUNTS: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

/// The work that one thread may still do.
///
/// ```
/// use ggp_core::{Budget, Limits};
///
/// let mut budget = Budget::new(&Limits::playouts(3));
/// while budget.has_more() {
///     budget.spend(1);
/// }
/// assert_eq!(budget.spent(), 3);
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    spent: u64,
    count: Option<u64>,
    stop: Option<Stop>,
    clock: Option<Clock>,
    ended: bool,
}

impl Budget {
    /// A budget whose time starts now.
    pub fn new(limits: &Limits) -> Self {
        let margin =
            |time: Duration| MARGINS.iter().map(|&(parts, most)| most.min(time / parts)).fold(Duration::ZERO, Ord::max);
        let clock = limits.time.filter(|_| !ONLY_COUNTS).and_then(|time| Clock::new(time - margin(time)));
        let count = limits.playouts.or((ONLY_COUNTS || !limits.is_set()).then_some(Limits::DEFAULT_PLAYOUTS));
        Self { spent: 0, count, stop: limits.stop.clone(), clock, ended: false }
    }

    /// Records `work` playouts or states.
    #[inline]
    pub fn spend(&mut self, work: u64) {
        self.spent = self.spent.saturating_add(work);
    }

    /// The work recorded so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Whether to go on. Once false it stays false. This is cheap enough to ask at every state.
    ///
    /// It also says no when as much work as was done since the last call would overrun the time.
    #[inline]
    pub fn has_more(&mut self) -> bool {
        self.ended = self.ended
            || self.count.is_some_and(|count| self.spent >= count)
            || self.stop.as_ref().is_some_and(Stop::is_raised)
            || self.clock.as_mut().is_some_and(Clock::is_late);
        !self.ended
    }

    /// What is left of the count, if there is one.
    pub fn count_left(&self) -> Option<u64> {
        self.count.map(|count| count.saturating_sub(self.spent))
    }

    /// What is left of the time, if there is a limit on it.
    pub fn time_left(&self) -> Option<Duration> {
        self.clock.as_ref().map(|clock| clock.deadline.saturating_duration_since(Instant::now()))
    }

    /// The time and the count that are left, and the flag, for work that takes [`Limits`].
    pub fn limits_left(&self) -> Limits {
        Limits { time: self.time_left(), playouts: self.count_left(), stop: self.stop.clone(), ..Limits::default() }
    }

    /// A new budget with a `share`, from 0 to 1, of the time and count that are left.
    ///
    /// What it spends is not recorded here.
    pub fn part(&self, share: f64) -> Self {
        let share = if share >= 0.0 { share.min(1.0) } else { 0.0 };
        Self {
            spent: 0,
            count: self.count_left().map(|count| (count as f64 * share).ceil() as u64),
            stop: self.stop.clone(),
            clock: self.time_left().and_then(|time| Clock::new(time.mul_f64(share))),
            ended: false,
        }
    }

    /// Lowers the count to at most `count` more.
    pub fn capped(self, count: u64) -> Self {
        let count = self.spent.saturating_add(count);
        Self { count: Some(self.count.map_or(count, |own| own.min(count))), ..self }
    }

    /// For when the work to come is unlike the work that was done since the last [`Self::has_more`].
    pub fn forget_pace(&mut self) {
        if let Some(clock) = &mut self.clock {
            (clock.last_reading, clock.calls_to_skip) = (None, 0);
        }
    }

    /// The same time and flag, for work that has bounds of its own.
    pub fn without_count(&self) -> Self {
        Self { count: None, ..self.part(1.0) }
    }

    /// `limits`, from which it was made, with the time that is left.
    pub fn rest_of(&self, limits: &Limits) -> Limits {
        Limits { time: self.time_left(), ..limits.clone() }
    }

    /// Turns a count of playouts into a count of states, for playouts of `length` steps.
    pub fn in_states(self, length: u64) -> Self {
        Self { count: self.count.map(|count| count.saturating_mul(length)), ..self }
    }

    /// The budget of one of `threads` threads: all the time, and a share of the count.
    pub fn for_thread(&self, index: usize, threads: usize) -> Self {
        let (index, threads) = (index as u64, threads as u64);
        let count = self.count_left().map(|count| count / threads + u64::from(index < count % threads));
        Self { count, ..self.part(1.0) }
    }

    /// Whether a count or a time will end it, and not only a flag.
    pub fn has_known_end(&self) -> bool {
        self.count.is_some() || self.is_timed()
    }

    /// Whether it reads the clock.
    pub fn is_timed(&self) -> bool {
        self.clock.is_some()
    }
}

#[derive(Clone, Debug)]
struct Clock {
    deadline: Instant,
    last_reading: Option<Instant>,
    stride: u32,
    calls_to_skip: u32,
}

impl Clock {
    /// `None` for a time too long to represent, which is as good as no limit.
    fn new(time: Duration) -> Option<Self> {
        Some(Self { deadline: Instant::now().checked_add(time)?, last_reading: None, stride: 1, calls_to_skip: 0 })
    }

    #[inline]
    fn is_late(&mut self) -> bool {
        if self.calls_to_skip > 0 {
            self.calls_to_skip -= 1;
            return false;
        }
        let now = Instant::now();
        let Some(last_reading) = self.last_reading.replace(now) else { return now >= self.deadline };
        let interval = now - last_reading;
        self.stride = if interval < READING_INTERVAL { self.stride * 2 } else { self.stride / 4 };
        self.stride = self.stride.clamp(1, LONGEST_STRIDE);
        self.calls_to_skip = self.stride - 1;
        now + interval >= self.deadline
    }
}
