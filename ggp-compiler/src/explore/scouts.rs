//! Random play from the lines of an [`Archive`], in lanes where the engine has them.

use ggp_core::{Game, Lanes, MAX_PLAYOUT_LENGTH, Machine, Mask, Move, Rng, Role, Simd, Term};
use rustc_hash::FxHashMap;

use super::archive::Archive;
use super::coverage::Coverage;
use super::examine::Ration;
use super::explorer::{Explorer, Symptom};
use super::peaks::Peaks;

/// What a step of all lanes counts as.
const LANES_STEP: u64 = 16;
/// What looking at one step with the interpreter counts as.
const LOOK: u64 = 32;
/// The rounds in a row that are all looked at, although no rule fires.
const PATIENCE: usize = 3;
/// The most moves that are recorded in one round of the lanes.
const MOST_RECORDED: usize = 1 << 23;
/// The new lines that are looked at for each round. More would leave no time for play.
const NEW_LINES: usize = 32;
/// The longest line whose rare facts are scored.
const PEAK_STEPS: usize = 200;
/// How many ends of one round are looked at, and how many lines that unfired rules ask for.
const ENDS: usize = 4;

/// Plays until the ration is spent, and returns the number of moves that the lanes made.
pub(super) fn steer(
    explorer: &mut Explorer<'_>,
    coverage: &mut Coverage<'_>,
    simd: Simd,
    rng: &mut Rng,
    ration: &mut Ration,
) -> u64 {
    let (game, mut archive) = (explorer.game, Archive::default());
    let (mut machine, roles) = (game.machine(), game.roles().len());
    let mut scout = game.lanes(simd).map(|lanes| LaneScout::new(explorer, lanes));
    let mut fruitless = 0;
    while !explorer.has_failed() && ration.spend(1) {
        let start = match (rng.below(8), &mut scout) {
            (0, _) => Vec::new(),
            (1, _) => archive.pick(coverage.wanted(rng).as_ref(), rng),
            (2..5, Some(scout)) => scout.peaks.pick(rng),
            _ => archive.pick(None, rng),
        };
        let ends = match &mut scout {
            Some(scout) => {
                machine.load(game.initial());
                start.chunks(roles).for_each(|joint| machine.advance(joint));
                scout.play(machine.state(), start, rng, ration, &mut archive);
                scout.report(explorer, rng)
            }
            None => {
                let mut choose = |place, legal: &[Move]| start.get(place).or_else(|| rng.choose(legal)).copied();
                explorer.play(&mut choose, &mut |_| !ration.spend(1));
                archive_line(game, &mut *machine, &explorer.line, start.len() / roles, &mut archive);
                vec![explorer.line.clone()]
            }
        };
        // Looking is slow, so it gets rarer while it shows no rule firing.
        if !coverage.is_done() && rng.below(1 + fruitless) < PATIENCE {
            let idle = coverage.idle_count();
            look_for_rules(coverage, ends, &mut archive, roles, rng, ration);
            fruitless = if coverage.idle_count() < idle { 0 } else { fruitless + 1 };
        }
    }
    scout.map_or(0, |scout| scout.moves)
}

/// Looks at the last step of some lines: `ends`, parts of those, and some of the archive's.
fn look_for_rules(
    coverage: &mut Coverage<'_>,
    ends: Vec<Vec<Move>>,
    archive: &mut Archive,
    roles: usize,
    rng: &mut Rng,
    ration: &mut Ration,
) {
    let mut lines: Vec<_> =
        ends.iter().map(|line| line[..rng.below(line.len() / roles + 1) * roles].to_vec()).collect();
    lines.extend(ends);
    lines.extend((0..ENDS).filter_map(|_| Some(archive.pick(Some(&coverage.wanted(rng)?), rng))));
    lines.extend((0..NEW_LINES).map_while(|_| archive.take_new().map(<[_]>::to_vec)));
    for line in lines {
        if ration.spend(LOOK) {
            coverage.look_along(&line, (line.len() / roles).saturating_sub(1), ration.deadline);
        }
    }
}

/// Offers what a line shows, from its joint move number `from` on.
fn archive_line(game: &dyn Game, machine: &mut dyn Machine, line: &[Move], from: usize, archive: &mut Archive) {
    let roles = game.roles().len();
    machine.load(game.initial());
    for (step, joint) in line.chunks(roles).enumerate() {
        machine.advance(joint);
        if step >= from && !machine.is_terminal() {
            let moves = joint
                .iter()
                .enumerate()
                .filter_map(|(role, &it)| Some((game.move_term(Role::new(role), it)?, Some(role))));
            let so_far = &line[..(step + 1) * roles];
            for sighting in game.fact_terms(machine.state()).into_iter().map(|fact| (fact, None)).chain(moves) {
                archive.offer(sighting, so_far.len(), || so_far.to_vec());
            }
        }
    }
}

struct LaneScout<'a> {
    game: &'a dyn Game,
    lanes: Lanes,
    /// Each fact with its bit, and the length of the shortest line that has shown it.
    facts: Vec<(usize, Term, usize)>,
    /// By role and move: the same length.
    shortest: Vec<Vec<usize>>,
    peaks: Peaks,
    record: Record,
    /// The length of each lane's line, for the lanes that have come to the end of the game.
    ends: Vec<(usize, usize)>,
    /// The same for those in which a role could not move.
    stuck: Vec<(usize, usize)>,
    /// The bits of the facts that have a number beyond `base`, and the same for a lane in which one held.
    unlisted: Vec<usize>,
    beyond_base: Option<(usize, usize)>,
    /// The length of the shortest line that the explorer was shown for each symptom.
    shown: FxHashMap<Symptom, usize>,
    moves: u64,
}

/// The lines of all lanes in one round.
#[derive(Default)]
struct Record {
    /// What they share.
    start: Vec<Move>,
    /// Then, for each role at each step, the move of each lane.
    moves: Vec<[Move; Mask::LANES]>,
}

impl Record {
    fn len(&self) -> usize {
        self.start.len() + self.moves.len()
    }

    fn line(&self, lane: usize, length: usize) -> Vec<Move> {
        self.start.iter().copied().chain(self.moves.iter().map(|moves| moves[lane])).take(length).collect()
    }
}

impl<'a> LaneScout<'a> {
    fn new(explorer: &Explorer<'a>, lanes: Lanes) -> Self {
        let game = explorer.game;
        let facts: Vec<_> = game.fact_bits().into_iter().map(|(bit, fact)| (bit, fact, usize::MAX)).collect();
        let shortest =
            Role::all(game.roles().len()).map(|role| vec![usize::MAX; game.move_count(role).unwrap_or(0)]).collect();
        let unlisted = facts.iter().filter(|(_, fact, _)| explorer.is_beyond_base(fact)).map(|it| it.0).collect();
        let (record, ends, stuck, beyond_base, shown) = Default::default();
        Self {
            game,
            lanes,
            peaks: Peaks::new(facts.len()),
            facts,
            shortest,
            record,
            ends,
            stuck,
            unlisted,
            beyond_base,
            shown,
            moves: 0,
        }
    }

    /// Plays every lane to its end from `state`, which `start` leads to.
    fn play(&mut self, state: &[u64], start: Vec<Move>, rng: &mut Rng, ration: &mut Ration, archive: &mut Archive) {
        let Self { game, lanes, record, .. } = self;
        let roles = game.roles().len();
        record.start = start;
        record.moves.clear();
        self.ends.clear();
        self.stuck.clear();
        self.beyond_base = None;
        lanes.reset(rng);
        lanes.start(&[(Mask::ALL, state)]);
        // The moves that have a shorter line now, each with a lane that played it.
        let mut sighted = Vec::new();
        loop {
            let (before, length) = (lanes.running(), record.len());
            let mut unlisted = self.unlisted.iter().filter_map(|&bit| (lanes.fact(bit) & before).iter().next());
            self.beyond_base = self.beyond_base.or_else(|| unlisted.next().map(|lane| (lane, length)));
            let expired = lanes.look();
            let running = lanes.running();
            self.ends.extend((before & !running & !expired).iter().map(|lane| (lane, length)));
            for (bit, fact, shortest) in self.facts.iter_mut().filter(|(.., shortest)| length < *shortest) {
                if let Some(lane) = (lanes.fact(*bit) & running).iter().next() {
                    *shortest = length;
                    archive.offer((fact.clone(), None), length, || record.line(lane, length));
                }
            }
            if length / roles < PEAK_STEPS {
                let facts = self.facts.iter().map(|&(bit, ..)| lanes.fact(bit));
                self.peaks.offer(length / roles, running, facts, |lane| record.line(lane, length));
            }
            let is_full =
                record.moves.len() * Mask::LANES > MOST_RECORDED || length >= roles * MAX_PLAYOUT_LENGTH as usize;
            if running.is_empty() || is_full || !ration.spend(LANES_STEP) {
                return;
            }
            self.stuck.extend(lanes.sample().iter().map(|lane| (lane, length)));
            for (role, shortest) in self.shortest.iter_mut().enumerate() {
                let choices = lanes.choices(Role::new(role));
                let mut chosen = [choices.possible().first().copied().unwrap_or_default(); Mask::LANES];
                for &action in choices.possible() {
                    let played = choices.played(action);
                    played.iter().for_each(|lane| chosen[lane] = action);
                    if length < shortest[action.index()] && !played.is_empty() {
                        shortest[action.index()] = length;
                        sighted.extend(played.iter().next().map(|lane| (role, action, lane)));
                    }
                }
                record.moves.push(chosen);
            }
            for (role, action, lane) in sighted.drain(..) {
                let line = || record.line(lane, length + roles);
                game.move_term(Role::new(role), action)
                    .into_iter()
                    .for_each(|it| archive.offer((it, Some(role)), length + roles, line));
            }
            self.moves += lanes.running().count() as u64;
            lanes.advance_every_fact();
        }
    }

    /// Shows `explorer` the flaws of the last round, and returns the lines of a few lanes that ended.
    fn report(&mut self, explorer: &mut Explorer<'_>, rng: &mut Rng) -> Vec<Vec<Move>> {
        let players = self.game.player_roles();
        let scored = self.ends.iter().flat_map(|end| players.iter().map(move |&role| (end, role)));
        let scored = scored.filter_map(|(end, role)| Some((end, Symptom::of(self.lanes.scores(end.0, role))?)));
        let stuck = self.stuck.iter().map(|end| (end, Symptom::NoMove));
        let beyond_base = self.beyond_base.iter().map(|end| (end, Symptom::BeyondBase));
        for (&(lane, length), symptom) in scored.chain(stuck).chain(beyond_base) {
            if self.shown.get(&symptom).is_none_or(|&shortest| length < shortest) {
                self.shown.insert(symptom, length);
                explorer.follow(&self.record.line(lane, length));
            }
        }
        // The first to end and the last are the likeliest to be unusual.
        let others = (2..ENDS).map(|_| rng.choose(&self.ends));
        let ends = [self.ends.first(), self.ends.last()].into_iter().chain(others).flatten();
        ends.map(|&(lane, length)| self.record.line(lane, length)).collect()
    }
}
