//! The enums and accessors of generated modules, against the text of their terms.

use std::collections::BTreeSet;

use ggp::Rng;
use ggp::typed::{Fact, Generated, Move, Percept, State};
use ggp_generated::*;

use crate::support::for_each_generated;
use crate::typed::{awkward, huge};

ggp::ggp!(
    #[allow(deprecated)]
    "sheets/shapes.kif"
);

fn views_round_trip<G: Generated>(_: G) {
    // Parsing looks through all terms, so in a large game only some are parsed.
    let some = |index: usize| index < 100 || index.is_multiple_of(100);
    for fact in Fact::<G>::all() {
        assert_eq!((fact.fluent().to_string().as_str(), Fact::of(fact.fluent())), (fact.as_str(), Ok(fact)));
        assert!(!some(fact.index()) || fact.as_str().parse() == Ok(fact.fluent()));
    }
    for &role in G::ROLES {
        for it in Move::<G>::all(role) {
            assert_eq!((it.action().to_string().as_str(), Move::of(role, it.action())), (it.as_str(), Ok(it)));
            assert!(!some(it.index()) || it.as_str().parse() == Ok(it.action()));
        }
        for it in Percept::<G>::all(role) {
            assert_eq!((it.sight().to_string().as_str(), Percept::of(role, it.sight())), (it.as_str(), Ok(it)));
            assert!(!some(it.index()) || it.as_str().parse() == Ok(it.sight()));
        }
    }
}

#[test]
fn every_term_has_a_value_that_prints_as_it_does() {
    for_each_generated!(views_round_trip);
    views_round_trip(awkward::Game);
    views_round_trip(huge::Game);
    views_round_trip(shapes::Game);
}

/// Along random matches, `says` must tell which facts hold, and `listed` must give them.
fn assert_accessors_agree<G: Generated>(
    game: G,
    says: impl Fn(&State<G>, G::Fluent) -> bool,
    listed: impl Fn(&State<G>) -> Vec<G::Fluent>,
) {
    let mut rng = Rng::new(1);
    for _ in 0..5 {
        let mut state = game.initial();
        loop {
            let holding: BTreeSet<_> = Fact::all().filter(|&fact| state.contains(fact)).collect();
            assert!(state.facts().eq(holding.iter().copied()), "{state}");
            for fact in Fact::all() {
                assert_eq!(says(&state, fact.fluent()), holding.contains(&fact), "{fact} in {state}");
            }
            assert_eq!(BTreeSet::from_iter(listed(&state).into_iter().map(|it| Fact::of(it).unwrap())), holding);
            if game.is_terminal(&state) {
                break;
            }
            state = game.next(&state, &G::by_role(|role| game.legal(&state, role).choose(&mut rng).unwrap()));
        }
    }
}

/// For each variant of a module's `Fluent`: its iterator, and what its accessor must give if it holds.
///
/// The match is exhaustive, so no accessor is left out. The types of the answers pin what the compiler proves.
macro_rules! accessors {
    ($($module:ident { $($variant:ident $(($($arg:ident),*) in $all:ident)? => $method:ident $keys:tt == $answer:expr;)* })*) => {$(
        {
            use $module::{Fluent, Game, State};
            let says = |state: &State, fluent| match fluent {
                $(Fluent::$variant $(($($arg),*))? => state.$method $keys == $answer,)*
            };
            let listed = |state: &State| {
                let mut all = Vec::new();
                $(accessors!(@list all, state, $variant $(($($arg),*) $all)?, $method);)*
                all
            };
            assert_accessors_agree(Game, says, listed);
        }
    )*};
    (@list $list:ident, $state:ident, $variant:ident, $method:ident) => {
        $list.extend($state.$method().then_some(Fluent::$variant))
    };
    (@list $list:ident, $state:ident, $variant:ident ($($arg:ident),*) $all:ident, $method:ident) => {
        $list.extend($state.$all().map(|($($arg),*)| Fluent::$variant($($arg),*)))
    };
}

#[test]
#[allow(unused_parens)]
fn every_accessor_agrees_with_the_facts() {
    accessors! {
        awkward {
            Round(a) in round_facts => round() == Some(a);
            Said(a, b) in said_facts => said(a) == Some(b);
            Over => over() == true;
        }
        breakthrough {
            Cell(a, b, c) in cell_facts => cell(a, b) == Some(c);
            Control(a) in control_facts => control() == a;
        }
        checkers {
            Cell(a, b, c, d) in cell_facts => cell(a, b) == Some((c, d));
            Control(a) in control_facts => control() == a;
            Quiet(a) in quiet_facts => quiet() == a;
            Jumping(a, b) in jumping_facts => jumping() == Some((a, b));
        }
        chess {
            Cell(a, b, c, d) in cell_facts => cell(a, b, c, d) == true;
            MayCastle(a, b) in may_castle_facts => may_castle(a, b) == true;
            Control(a) in control_facts => control() == a;
            Quiet(a) in quiet_facts => quiet() == a;
            Passing(a) in passing_facts => passing() == Some(a);
        }
        connect_four {
            Control(a) in control_facts => control() == a;
            Cell(a, b, c) in cell_facts => cell(a, b) == Some(c);
        }
        eight_puzzle {
            Cell(a, b, c) in cell_facts => cell(a, b) == Some(c);
            Moves(a) in moves_facts => moves() == a;
        }
        hex {
            Control(a) in control_facts => control() == a;
            Cell(a, b, c) in cell_facts => cell(a, b) == Some(c);
        }
        huge {
            Painted(a, b, c, d) in painted_facts => painted(a, b, c, d) == true;
            Left(a) in left_facts => left() == a;
        }
        kalah {
            Pit(a, b, c) in pit_facts => pit(a, b) == Some(c);
            Store(a, b) in store_facts => store(a) == Some(b);
            Control(a) in control_facts => control() == a;
        }
        kuhn_poker {
            Turn(a) in turn_facts => turn() == a;
            Raised => raised() == true;
            Holds(a, b) in holds_facts => holds(a, b) == true;
            Folded(a) in folded_facts => folded() == Some(a);
            Shown(a) in shown_facts => shown() == Some(a);
        }
        leduc_poker {
            Turn(a) in turn_facts => turn(a) == true;
            Dealing(a) in dealing_facts => dealing(a) == true;
            Round(a) in round_facts => round() == a;
            Raises(a) in raises_facts => raises(a) == true;
            Stake(a, b) in stake_facts => stake(a) == Some(b);
            Deck(a, b) in deck_facts => deck(a, b) == true;
            Holds(a, b) in holds_facts => holds(a, b) == true;
            Folded(a) in folded_facts => folded(a) == true;
            Shown => shown() == true;
        }
        liars_dice {
            Turn(a) in turn_facts => turn() == a;
            Bid(a, b) in bid_facts => bid() == Some((a, b));
            Die(a, b) in die_facts => die(a, b) == true;
            Doubts(a) in doubts_facts => doubts() == Some(a);
        }
        light_cycles {
            Cell(a, b, c) in cell_facts => cell(a, b, c) == true;
            Contender(a) in contender_facts => contender(a) == true;
        }
        monty_hall {
            Stage(a) in stage_facts => stage() == a;
            Car(a) in car_facts => car(a) == true;
            Chosen(a) in chosen_facts => chosen(a) == true;
            Opened(a) in opened_facts => opened(a) == true;
        }
        nim {
            Pile(a, b) in pile_facts => pile(a, b) == true;
            Unused(a) in unused_facts => unused() == Some(a);
            Control(a) in control_facts => control() == a;
        }
        pig {
            Score(a, b) in score_facts => score(a) == b;
            Turn(a) in turn_facts => turn() == a;
            Turns(a) in turns_facts => turns() == a;
            Total(a) in total_facts => total() == a;
            Rolling => rolling() == true;
        }
        prisoners_dilemma {
            Score(a, b) in score_facts => score(a) == Some(b);
            Rounds(a) in rounds_facts => rounds() == Some(a);
        }
        reversi {
            Cell(a, b, c) in cell_facts => cell(a, b) == Some(c);
            Control(a) in control_facts => control() == a;
        }
        shapes {
            Term1 => fact1() == true;
            Type(a) in type_facts => type_() == a;
            Facts(a) in facts_2_facts => facts_2() == a;
            Term1st(a) in fact4_facts => fact4() == Some(a);
            Deep(a) in deep_facts => deep() == Some(a);
            At6(a) in at_facts => at() == Some(a);
            At7(a, b) in at_2_facts => at_2(a) == b;
            Used(a) in used_facts => used(a) == true;
        }
        tictactoe {
            Cell(a, b, c) in cell_facts => cell(a, b) == c;
            Control(a) in control_facts => control() == a;
        }
    }
}

#[test]
fn arguments_outside_a_domain_find_nothing() {
    let state = tictactoe::Game.initial();
    assert_eq!((state.get_cell(0, 1), state.get_cell(1, 4), state.get_cell(255, 255)), (None, None, None));
    assert_eq!(
        tictactoe::Mark::ALL.map(tictactoe::Mark::role),
        [Some(tictactoe::Role::X), Some(tictactoe::Role::O), None]
    );
    assert_eq!(reversi::Game.initial().cell(9, 4), None);
    assert!(!huge::Game.initial().painted(0, 1, 1, 10));
}
