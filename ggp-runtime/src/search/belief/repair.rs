//! Finds a world by mending a whole match that nearly fits, one unseen move at a time.

use super::rebuild::Observed;
use super::stepper::{Effort, Evidence, Stepper};
use super::{Fork, Seen, World};
use crate::Move;

/// The joint moves tried in a step whose old one no longer fits.
const ALTERNATIVES: u64 = 32;
/// A change that adds one misfit is kept with this probability, to get out of dead ends.
const TOLERANCE: f64 = 0.01;

/// Local search: changes one step, replays the rest, and keeps the match if it fits no worse.
#[derive(Default)]
pub(super) struct Repair {
    /// As far as the role's own moves could be played.
    line: Vec<Step>,
    /// The misfit of `line`, and the length of the history that it was measured against.
    judged: Option<(usize, usize)>,
}

struct Step {
    before: Vec<u64>,
    joint: Vec<Move>,
    has_choice: bool,
    /// The percepts that are missing or too many.
    misfit: usize,
}

impl Repair {
    /// One world that fits, unless the effort left sinks to `floor` first.
    pub fn find(
        &mut self,
        stepper: &mut Stepper,
        observed: Observed<'_>,
        effort: &mut Effort,
        floor: u64,
    ) -> Option<World> {
        while effort.left > floor && effort.take() {
            let known = self.judged.filter(|&(_, steps)| steps == observed.history.len()).map(|(misfit, _)| misfit);
            let change = known.and_then(|_| self.suspect(stepper));
            let (tail, misfit) = self.replay(stepper, observed, change, effort)?;
            // A match that fits has been handed out, so any change of it is welcome.
            let loss = known.filter(|&known| known > 0).map_or(0, |known| misfit.saturating_sub(known));
            if stepper.rng.fraction() < TOLERANCE.powf(loss as f64) {
                self.line.truncate(change.unwrap_or(0));
                self.line.extend(tail);
                self.judged = Some((misfit, observed.history.len()));
                if misfit == 0 {
                    return self.world(stepper, observed);
                }
            }
        }
        None
    }

    /// A step that has a choice, and is no later than the last misfit.
    fn suspect(&self, stepper: &mut Stepper) -> Option<usize> {
        let explained: usize = self.line.iter().map(|step| step.misfit).sum();
        let last = self.line.iter().rposition(|step| step.misfit > 0);
        let last = last.filter(|_| self.judged.is_some_and(|(misfit, _)| misfit == explained));
        let steps = 0..last.map_or(self.line.len(), |last| last + 1);
        let suspects: Vec<_> = steps.filter(|&index| self.line[index].has_choice).collect();
        stepper.rng.choose(&suspects).copied()
    }

    /// The steps from `change` on, or all, with the whole match's misfit. `None` if the effort ends.
    fn replay(
        &self,
        stepper: &mut Stepper,
        observed: Observed<'_>,
        change: Option<usize>,
        effort: &mut Effort,
    ) -> Option<(Vec<Step>, usize)> {
        let (first, mut tail) = (change.unwrap_or(0), Vec::new());
        stepper.machine.load(change.map_or(&observed.origin.state, |first| &self.line[first].before));
        for (index, seen) in observed.history.iter().enumerate().skip(first) {
            let known = Some((stepper.role, seen.action));
            let Some(fork) = Fork::open(&mut *stepper.machine, known, &mut stepper.rng) else { break };
            let old = self.line.get(index).filter(|_| change != Some(index));
            let step = mend(stepper, fork, seen, old, effort)?;
            stepper.machine.advance(&step.joint);
            tail.push(step);
        }
        let unplayed = observed.history[first + tail.len()..].iter().map(|seen| 1 + seen.percepts.len());
        let misfits = self.line[..first].iter().chain(&tail).map(|step| step.misfit).chain(unplayed);
        let misfit = misfits.sum::<usize>() + usize::from(stepper.machine.is_terminal() != observed.is_over);
        Some((tail, misfit))
    }

    fn world(&self, stepper: &mut Stepper, observed: Observed<'_>) -> Option<World> {
        self.line.iter().zip(observed.history).try_fold(observed.origin.clone(), |world, (step, seen)| {
            let mut fork = stepper.fork(&world, Evidence::Own(seen))?;
            fork.joint.clone_from(&step.joint);
            Some(stepper.child(&world, &fork))
        })
    }
}

/// The `old` step if it is legal and fits, and otherwise the best of it and a few others.
fn mend(stepper: &mut Stepper, mut fork: Fork, seen: &Seen, old: Option<&Step>, effort: &mut Effort) -> Option<Step> {
    let is_legal = |old: &&Step| old.joint.iter().zip(&fork.legal).all(|(action, legal)| legal.contains(action));
    let mut old = old.filter(is_legal).map(|old| &old.joint[..]);
    let (before, has_choice) = (stepper.machine.state().to_vec(), fork.width > 1);
    let mut step = Step { before, joint: Vec::new(), has_choice, misfit: usize::MAX };
    while step.misfit > 0 && (old.is_some() || fork.tried() < ALTERNATIVES && fork.step()) {
        effort.take().then_some(())?;
        let joint = old.take().unwrap_or(&fork.joint);
        let misfit = seen.distance(stepper.machine.percepts(stepper.role, joint));
        if misfit < step.misfit {
            joint.clone_into(&mut step.joint);
            step.misfit = misfit;
        }
    }
    Some(step)
}
