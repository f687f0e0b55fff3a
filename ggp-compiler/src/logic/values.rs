//! Which values each fact, move and atom can take, at each step number modulo a period.
//!
//! This is an induction over play, run forward from the initial state on "can be true" and "can be
//! false" until nothing is new. It errs towards "both": a constant that it finds holds in every
//! reachable state of that phase. Each literal is woken once a phase, so it takes linear time.

use super::{DefId, FactId, Lit, Logic, MoveId, SetId, Subject};

/// What is constant in one phase.
pub(super) struct Values {
    pub facts: Vec<Option<bool>>,
    pub defs: Vec<Option<bool>>,
    pub possible: Vec<bool>,
    /// If not, play always ends before this phase, and its constants mean nothing.
    pub is_reached: bool,
    /// About how many operations a step takes once the constants are folded.
    pub cost: usize,
}

/// Choosing among moves costs about this many operations for each.
const MOVE_COST: usize = 5;

/// Who reads each literal. It serves every period.
pub(super) struct Readers<'a> {
    logic: &'a Logic,
    /// Where the readers of each literal start in `readers`.
    starts: Vec<u32>,
    readers: Vec<Reader>,
    heads: Vec<DefId>,
    sets_with: Vec<Vec<SetId>>,
    /// Whether each definition is needed at every step, and not only for the goals.
    in_steps: Vec<bool>,
}

#[derive(Clone, Copy)]
enum Reader {
    Body(u32),
    Next(FactId),
    Legal(MoveId),
}

#[derive(Clone)]
struct Progress {
    can_hold: Vec<bool>,
    possible: Vec<bool>,
    /// For each body, the literals that cannot hold yet.
    waiting: Vec<u32>,
    can_fail: Vec<bool>,
    /// For each definition, the bodies that cannot fail yet.
    unfailed: Vec<u32>,
    /// For each role, the sets that hold all its moves so far; and for each set, how many roles that is.
    covering: Vec<Vec<SetId>>,
    covered: Vec<u32>,
}

impl<'a> Readers<'a> {
    pub(super) fn new(logic: &'a Logic) -> Self {
        let heads = logic.defs.iter().enumerate().flat_map(|(def, d)| d.bodies.iter().map(move |_| DefId::new(def)));
        let mut sets_with = vec![Vec::new(); logic.outputs.legal.len()];
        for set in (0..logic.sets.len()).map(SetId::new) {
            logic.sets.members(set).iter().for_each(|&action| sets_with[action as usize].push(set));
        }
        let outputs = &logic.outputs;
        let in_steps = logic.cone(outputs.next.iter().chain(&outputs.legal).copied().chain([outputs.terminal])).defs;
        let mut this =
            Self { logic, starts: Vec::new(), readers: Vec::new(), heads: heads.collect(), sets_with, in_steps };
        let uses = || {
            let bodies = logic.defs.iter().flat_map(|def| &def.bodies).zip(0..);
            (bodies.flat_map(|(body, number)| body.lits.iter().map(move |&lit| (lit, Reader::Body(number)))))
                .chain(logic.outputs.next.iter().zip(0..).map(|(&lit, fact)| (lit, Reader::Next(FactId(fact)))))
                .chain(logic.outputs.legal.iter().zip(0..).map(|(&lit, action)| (lit, Reader::Legal(MoveId(action)))))
        };
        let mut starts = vec![0_u32; this.place(DefId::new(logic.defs.len()).into()) + 1];
        uses().for_each(|(lit, _)| starts[this.place(lit)] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let mut readers = vec![Reader::Body(0); starts[starts.len() - 1] as usize];
        for (lit, reader) in uses() {
            starts[this.place(lit)] -= 1;
            readers[starts[this.place(lit)] as usize] = reader;
        }
        (this.starts, this.readers) = (starts, readers);
        this
    }

    pub(super) fn values(&self, initial: &[bool], period: usize) -> Vec<Values> {
        let (start, seeds) = self.start();
        let mut phases = vec![start; period];
        let mut news: Vec<(usize, Lit)> =
            (0..period).flat_map(|phase| seeds.iter().map(move |&lit| (phase, lit))).collect();
        news.extend(initial.iter().zip(0..).map(|(&holds, fact)| (0, Lit::from(FactId(fact)).negated_if(!holds))));
        while let Some((phase, lit)) = news.pop() {
            let (progress, following) = (&mut phases[phase], (phase + 1) % period);
            if std::mem::replace(&mut progress.can_hold[self.place(lit)], true) {
                continue;
            }
            for &reader in self.of(lit) {
                match reader {
                    Reader::Body(body) => {
                        progress.waiting[body as usize] -= 1;
                        if progress.waiting[body as usize] == 0 {
                            news.push((phase, self.heads[body as usize].into()));
                        }
                    }
                    Reader::Next(fact) => news.push((following, fact.into())),
                    Reader::Legal(action) => self.allow(progress, action, |lit| news.push((phase, lit))),
                }
            }
            for &reader in self.of(!lit) {
                match reader {
                    Reader::Body(body) => news.extend(self.fail(progress, body as usize).map(|lit| (phase, lit))),
                    Reader::Next(fact) => news.push((following, !Lit::from(fact))),
                    Reader::Legal(_) => {}
                }
            }
        }
        phases.into_iter().map(|progress| self.conclude(progress)).collect()
    }

    /// A phase of which nothing is known, and the literals that can hold regardless.
    fn start(&self) -> (Progress, Vec<Lit>) {
        let Logic { defs, sets, outputs, .. } = self.logic;
        let mut progress = Progress {
            can_hold: vec![false; self.starts.len()],
            possible: vec![false; outputs.legal.len()],
            waiting: defs.iter().flat_map(|def| &def.bodies).map(|body| body.lits.len() as u32).collect(),
            can_fail: vec![false; self.heads.len()],
            unfailed: defs.iter().map(|def| def.bodies.len() as u32).collect(),
            covering: vec![Vec::new(); sets.roles().len()],
            covered: vec![0; sets.len()],
        };
        for set in (0..sets.len()).map(SetId::new) {
            for (role, _) in sets.by_role(set) {
                progress.covering[role.index()].push(set);
                progress.covered[set] += 1;
            }
        }
        let (mut seeds, mut number) = (vec![Lit::TRUE], 0);
        for (range, _) in self.logic.steps() {
            for def in range.clone() {
                seeds.extend(defs[def].bodies.is_empty().then(|| !Lit::from(DefId::new(def))));
                for body in &defs[def].bodies {
                    seeds.extend(body.lits.is_empty().then(|| Lit::from(DefId::new(def))));
                    // A cycle cannot hold itself up, so waiting for one of its members to fail first would be wrong.
                    if body.lits.iter().any(|lit| lit.def().is_some_and(|read| range.contains(&read.index()))) {
                        seeds.extend(self.fail(&mut progress, number));
                    }
                    number += 1;
                }
            }
        }
        (progress, seeds)
    }

    /// Notes that a body can fail. Returns the negated head if all its bodies now can.
    fn fail(&self, progress: &mut Progress, body: usize) -> Option<Lit> {
        if std::mem::replace(&mut progress.can_fail[body], true) {
            return None;
        }
        let head = self.heads[body];
        progress.unfailed[head] -= 1;
        (progress.unfailed[head] == 0).then(|| !Lit::from(head))
    }

    fn allow(&self, progress: &mut Progress, action: MoveId, mut can_hold: impl FnMut(Lit)) {
        progress.possible[action] = true;
        self.sets_with[action].iter().for_each(|&set| can_hold(set.into()));
        progress.covering[self.logic.sets.owners()[action].index()].retain(|&set| {
            let inside = self.sets_with[action].binary_search(&set).is_ok();
            if !inside {
                progress.covered[set] -= 1;
                if progress.covered[set] == 0 {
                    can_hold(!Lit::from(set));
                }
            }
            inside
        });
    }

    fn conclude(&self, progress: Progress) -> Values {
        let value = |lit: Lit| match (progress.can_hold[self.place(lit)], progress.can_hold[self.place(!lit)]) {
            (true, true) => None,
            (can_hold, _) => Some(can_hold),
        };
        let facts: Vec<_> = (0..self.logic.outputs.next.len()).map(|fact| value(FactId::new(fact).into())).collect();
        let defs: Vec<_> = (0..self.logic.defs.len()).map(|def| value(DefId::new(def).into())).collect();
        let bodies = self.logic.defs.iter().flat_map(|def| &def.bodies).enumerate();
        let is_open = |def: DefId| self.in_steps[def] && defs[def].is_none();
        let live = bodies.filter(|&(number, _)| progress.waiting[number] == 0 && is_open(self.heads[number]));
        let cost = live.flat_map(|(_, body)| &body.lits).filter(|&&lit| value(lit).is_none()).count()
            + MOVE_COST * progress.possible.iter().filter(|&&possible| possible).count();
        let has_value = |lit: Lit| progress.can_hold[self.place(lit)] || progress.can_hold[self.place(!lit)];
        let is_reached = (0..facts.len()).all(|fact| has_value(FactId::new(fact).into()));
        Values { facts, defs, is_reached, possible: progress.possible, cost }
    }

    fn of(&self, lit: Lit) -> &[Reader] {
        let place = self.place(lit);
        &self.readers[self.starts[place] as usize..self.starts[place + 1] as usize]
    }

    fn place(&self, lit: Lit) -> usize {
        let (facts, sets) = (self.logic.outputs.next.len(), self.logic.sets.len());
        let subject = match lit.subject() {
            Subject::False => 0,
            Subject::Fact(fact) => 1 + fact.index(),
            Subject::Moves(set) => 1 + facts + set.index(),
            Subject::Def(def) => 1 + facts + sets + def.index(),
        };
        2 * subject + usize::from(lit.is_negated())
    }
}
