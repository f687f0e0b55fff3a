//! The pipeline, from checked rules to a program.

use std::fmt;
use std::sync::Arc;

use ggp_core::program::{Home, LaneProgram, PerceptProgram, Program};
use ggp_core::{Game, GroundGame};

use crate::cost::budget::{Allowance, Exceeded, Limit};
use crate::cost::meter::Meter;
use crate::cost::stats::Stats;
use crate::diagnostics::render::Diagnostic;
use crate::ground::{Ground, ground};
use crate::logic::{FactId, Phased, split_into_phases, without_the_impossible};
use crate::lower::invalid_scores::InvalidScoreRules;
use crate::lower::words::Words;
use crate::lower::{invariants, lanes, words};
use crate::{Error, ErrorKind, Event, Sheet};

/// A sheet that has been grounded and optimised. It can be run on the tape, or written as Rust.
///
/// ```
/// use ggp_compiler::Sheet;
///
/// let rules = "(role solo) (legal solo wait) (<= terminal (true done)) (next done) (goal solo 100)";
/// let compilation = Sheet::parse("wait.kif", rules)?.compile()?;
/// assert_eq!((compilation.stats().facts, compilation.stats().moves), (1, 1));
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
pub struct Compilation {
    pub(crate) sheet: Sheet,
    pub(crate) program: Program,
    logic: Phased,
    stats: Stats,
}

/// A form that the rules take on their way to Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The rules without variables, specialised for each phase.
    Ground,
    /// The word-level code for one state.
    Scalar,
    /// The bit-sliced circuit.
    Lanes,
}

impl Sheet {
    /// Grounds and optimises the rules. A game that is too large for that gets an [`ErrorKind::Limit`].
    pub fn compile(&self) -> Result<Compilation, Error> {
        self.compile_within(&Allowance::new(), &mut |_| {})
    }

    /// The same as [`Sheet::compile`], within an allowance, and telling `observe` how it is going.
    pub fn compile_within(&self, allowance: &Allowance, observe: &mut dyn FnMut(Event)) -> Result<Compilation, Error> {
        self.try_to_compile(allowance, observe).map_err(|exceeded| self.too_large(exceeded))
    }

    pub(crate) fn try_to_compile(
        &self,
        allowance: &Allowance,
        observe: &mut dyn FnMut(Event),
    ) -> Result<Compilation, Exceeded> {
        let mut meter = Meter::new(allowance, observe);
        let ground = meter.with_budget(|budget| ground(self.rules(), budget));
        ground.and_then(|ground| self.run_stages(ground, &mut meter)).map_err(|exceeded| meter.blame(exceeded))
    }

    #[cfg(test)]
    pub(crate) fn compile_ground(&self, ground: Ground) -> Compilation {
        self.run_stages(ground, &mut Meter::new(&Allowance::new(), &mut |_| {})).unwrap()
    }

    /// The stages after grounding.
    fn run_stages(&self, ground: Ground, meter: &mut Meter) -> Result<Compilation, Exceeded> {
        let invalid_scores = InvalidScoreRules::of(self, &ground);
        meter.after_grounding(self, &ground)?;

        let ground = Arc::new(without_the_impossible(ground));
        let threads = meter.threads();
        let logic = split_into_phases(&ground, threads);
        meter.after_phases(&logic)?;

        let words = || words::lower(&logic, self.rules(), threads).and_then(|words| meter.admit_scalar_code(words));
        let (words, lanes) = threads.try_both(words, || lanes::lower(&logic, threads))?;
        let program = self.program(&ground, &logic, words, lanes, invalid_scores);
        // Only now, so that a compilation that fails leaves no memory behind.
        self.keep_ground(ground);
        Ok(Compilation { sheet: self.clone(), stats: meter.finish(&program), program, logic })
    }

    fn program(
        &self,
        ground: &Ground,
        game: &Phased,
        words: Words,
        lanes: LaneProgram,
        invalid_scores: Option<InvalidScoreRules>,
    ) -> Program {
        let (names, sets) = (&game.names, &game.phases[0].logic.sets);
        let spell =
            |terms: &[u32]| terms.iter().map(|&term| names.terms.spelled(term, self.rules())).collect::<Vec<_>>();
        let mut percepts = vec![Vec::new(); names.roles.len()];
        for &(role, term) in &names.percepts {
            percepts[role.index()].push(names.terms.spelled(term, self.rules()));
        }
        let facts = spell(&names.facts);
        let bit = |fact: FactId| if let Home::Bit(bit) = words.homes[fact] { bit } else { 0 };
        let lanes = LaneProgram { fact_bits: game.stored_facts().map(bit).collect(), ..lanes };
        Program {
            rules: self.text().to_owned(),
            roles: spell(&names.roles),
            moves: sets.roles().map(|role| spell(&names.moves[sets.range(role)])).collect(),
            invalid_scores: invalid_scores.map(|rules| rules.placed(&names.facts, &words.homes)),
            invariants: invariants::lower(self, ground, game, &facts),
            facts: facts.into_iter().zip(words.homes).collect(),
            initial: words.initial,
            scalar: words.program,
            lanes,
            hints: None,
            network: None,
            percepts: self.rules().has_percepts().then_some(PerceptProgram { terms: percepts, ..words.percepts }),
        }
    }

    pub(crate) fn too_large(&self, exceeded: Exceeded) -> Error {
        if exceeded.limit == Limit::Cancelled {
            return Error::plain(ErrorKind::Limit, "compiling was cancelled");
        }
        self.past_limit(exceeded).with(|it| it.help("the `interpreter` engine runs rules without grounding them"))
    }

    /// The limit and the rule to blame, with no advice.
    pub(crate) fn past_limit(&self, Exceeded { limit, rule }: Exceeded) -> Error {
        let mut diagnostic =
            Diagnostic::error(format!("the game is too large to compile: it passes the limit of {limit}"));
        if let Some(rule) = rule.map(|rule| &self.rules().rules[rule]) {
            let head = self.rules().spelled_atom(&rule.head, &rule.variables).to_string();
            let cut = if head.chars().count() > 80 { "..." } else { "" };
            let cause = match limit {
                Limit::TermDepth | Limit::TermSize => "builds ever larger terms",
                _ => "costs the most",
            };
            diagnostic = diagnostic.at(rule.span.clone(), format!("this rule for `{head:.80}{cut}` {cause}"));
        }
        self.error(ErrorKind::Limit, diagnostic)
    }
}

impl Compilation {
    /// The game on the `tape` engine.
    pub fn into_game(self) -> Arc<dyn Game> {
        let game = GroundGame::tape(self.program).expect("the compiler makes sound programs");
        self.sheet.leave_in(game.sheet_slot());
        Arc::new(game)
    }

    /// How large the game is, and what compiling it cost.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The output of a stage as text, for people to read. Its form may change.
    pub fn show(&self, stage: Stage) -> String {
        let Program { scalar, lanes, percepts, .. } = &self.program;
        let mut text = String::new();
        match stage {
            Stage::Ground => self.logic.print(self.sheet.rules(), &mut text).expect("writing to a string cannot fail"),
            Stage::Scalar => {
                for (name, home) in &self.program.facts {
                    text += &format!("{name}: {home:?}\n");
                }
                for (number, phase) in scalar.phases.iter().enumerate() {
                    text += &format!("look {number}:\n{}advance {number}:\n{}", phase.look, phase.advance);
                    text += &format!("score {number}:\n{}", phase.score);
                }
                for (number, kernel) in percepts.iter().flat_map(|percepts| percepts.phases.iter().enumerate()) {
                    text += &format!("percepts {number}:\n{kernel}");
                }
            }
            Stage::Lanes => {
                for (number, phase) in lanes.phases.iter().enumerate() {
                    text += &format!("look {number}:\n{}", phase.look);
                    text += &format!("record {number}:\n{}advance {number}:\n{}", phase.record, phase.advance);
                }
                text += &format!("score:\n{}", lanes.score);
            }
        }
        text
    }
}

impl fmt::Debug for Compilation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compilation").field("sheet", &self.sheet).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use ggp_core::{Rng, Stop};

    use crate::testing::dial;
    use crate::{Allowance, ErrorKind, Sheet};

    /// Its 10⁷ moves are past a limit, but not so far that an estimate is sure of it.
    fn explosive() -> Sheet {
        Sheet::parse("dial.kif", &dial(&[10; 7])).unwrap()
    }

    #[test]
    fn grounding_ends_when_it_is_cancelled() {
        let (stop, mut reports) = (Stop::new(), 0);
        let compiled = explosive().compile_within(&Allowance::new().with_stop(stop.clone()), &mut |_| {
            reports += 1;
            stop.raise();
        });
        assert_eq!((compiled.err().unwrap().to_string().as_str(), reports), ("error: compiling was cancelled", 1));
    }

    #[test]
    fn a_limit_on_memory_names_the_rule_that_passes_it() {
        let error = explosive().compile_within(&Allowance::new().with_memory(4 << 20), &mut |_| {}).err().unwrap();
        let text = error.to_string();
        assert!(text.contains("4 MiB of memory") && text.contains("dial.kif:2"), "{text}");
        assert_eq!(error.kind(), ErrorKind::Limit);
    }

    /// Why `rules` are refused, with too little memory to find that out by grounding them.
    fn foreseen_refusal(rules: &str) -> String {
        let sheet = Sheet::parse("large.kif", rules).unwrap();
        sheet.compile_within(&Allowance::new().with_memory(64 << 20), &mut |_| {}).err().unwrap().to_string()
    }

    /// Three cards are drawn from a deck that grows by one in each step, up to `most`.
    fn growing_deck(most: usize) -> String {
        let order = (0..most).map(|card| format!("(succ {card} {})", card + 1));
        order.collect::<String>()
            + "(role r) (init (size 0)) (legal r wait) (<= terminal (true done)) (goal r 100)
            (<= (next (size ?y)) (true (size ?x)) (succ ?x ?y))
            (<= (below ?x ?y) (succ ?x ?y)) (<= (below ?x ?z) (below ?x ?y) (succ ?y ?z))
            (<= (legal r (draw ?a ?b ?c)) (true (size ?n)) (below ?a ?n) (below ?b ?n) (below ?c ?n))"
    }

    #[test]
    fn a_game_far_past_a_limit_is_refused_by_an_estimate() {
        let refusal = foreseen_refusal(&dial(&[10; 9]));
        assert!(refusal.contains("12000000 ground terms") && refusal.contains("large.kif:2"), "{refusal}");
        let refusal = foreseen_refusal(&growing_deck(160));
        assert!(refusal.contains("24000000 ground conditions") && refusal.contains("large.kif:4"), "{refusal}");
    }

    #[test]
    fn a_costly_rule_that_has_waited_misses_no_instance() {
        let rules = Sheet::parse("deck.kif", &growing_deck(42)).unwrap().ground_rules(&Allowance::new()).unwrap();
        assert_eq!(rules.moves().len(), 42 * 42 * 42 + 1);
    }

    #[test]
    fn the_program_does_not_depend_on_threads() {
        let sheet = Sheet::parse("reversi.kif", ggp_games::find("reversi").unwrap().rules).unwrap();
        let bytes = |allowance| sheet.compile_within(&allowance, &mut |_| {}).unwrap().program.to_bytes();
        assert!(bytes(Allowance::new()) == bytes(Allowance::new().with_memory(usize::MAX)));
    }

    /// The first path of an estimate goes through the one node that has many edges, and stands for a hundred nodes.
    #[test]
    fn a_lucky_path_of_an_estimate_refuses_no_game() {
        let hub = (100.0 * Rng::new(0).fraction()) as usize;
        let nodes: String = (0..16_000).map(|node| format!("(node {node}) (edge {node} 0)")).collect();
        let edges: String = (1..200).map(|other| format!("(edge {hub} {other})")).collect();
        let rules = format!(
            "(role r) (next done) (<= terminal (true done)) (goal r 100) {nodes} {edges}
            (<= (legal r (go ?a ?b)) (true (at ?n)) (edge ?n ?a) (edge ?n ?b)) (<= (init (at ?n)) (node ?n))"
        );
        let rules = Sheet::parse("hub.kif", &rules).unwrap().ground_rules(&Allowance::new().with_work(6_000_000));
        assert_eq!(rules.unwrap().moves().len(), 200 * 200);
    }
}
