//! An agent that writes down all that it is given.

use std::sync::{Arc, Mutex};

use ggp_arena::Entrant;
use ggp_runtime::search::FirstLegal;
use ggp_runtime::{Agent, Declined, Limits, Move, Observation, Role, Start};

/// The notes of all agents of one entrant. Each is in words, and then after a `|` in numbers.
#[derive(Clone, Default)]
pub struct Diary(Arc<Mutex<Vec<String>>>);

impl Diary {
    /// An entrant that plays the first legal move.
    pub fn entrant(&self, remembers: bool) -> Entrant {
        let diary = self.clone();
        Entrant::new("spy", move || diary.agent(remembers))
    }

    pub fn agent(&self, remembers: bool) -> impl Agent + use<> {
        self.note("new".to_owned());
        Spy { diary: self.clone(), agent: FirstLegal::default(), start: None, remembers }
    }

    pub fn notes(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }

    pub fn words(&self) -> Vec<String> {
        self.notes().iter().map(|note| note.split('|').next().unwrap().to_owned()).collect()
    }

    fn note(&self, note: String) {
        self.0.lock().unwrap().push(note);
    }
}

struct Spy {
    diary: Diary,
    agent: FirstLegal,
    start: Option<Start>,
    remembers: bool,
}

impl Agent for Spy {
    fn start(&mut self, start: &Start) -> Result<(), Declined> {
        let Start { game, role, state, percepts_only, seed, limits, .. } = start;
        let (name, shown) = (&game.roles()[role.index()], if *percepts_only { "percepts" } else { "joint moves" });
        self.diary.note(format!("{name} with {shown}|{state:?} {seed} {limits:?}"));
        self.start = Some(start.clone());
        self.agent.start(start)
    }

    fn observe(&mut self, observation: Observation<'_>) {
        let Start { game, role, .. } = self.start.as_ref().unwrap();
        let names: Option<Vec<_>> = match observation {
            Observation::Joint(joint) => {
                Role::all(joint.len()).zip(joint).map(|(role, &action)| game.move_name(role, action)).collect()
            }
            Observation::Percepts(action, percepts) => {
                let percepts = percepts.iter().map(|&percept| game.percept_name(*role, percept));
                [game.move_name(*role, action)].into_iter().chain(percepts).collect()
            }
            _ => None,
        };
        self.diary.note(format!("{}|{observation:?}", names.unwrap().join(" ")));
        self.agent.observe(observation);
    }

    fn choose(&mut self, limits: &Limits) -> Option<Move> {
        let game = &self.start.as_ref().unwrap().game;
        let numbered = |role| Vec::from_iter((0..).map_while(|index| game.move_name(role, Move::new(index))));
        let moves = Vec::from_iter(Role::all(game.roles().len()).map(numbered));
        self.diary.note(format!("choose|{limits:?} {moves:?}"));
        self.agent.choose(limits)
    }

    fn remembers(&self) -> bool {
        self.remembers
    }
}
