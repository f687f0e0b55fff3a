//! A sheet as a referee sends it.

mod plain_roles;
pub(crate) mod renaming;
mod standard;

use std::{fmt, iter};

use ggp_core::Rng;

use crate::transcript::plain_roles::with_plain_roles;
use crate::transcript::renaming::{FreshNames, words};
use crate::transcript::standard::standard_sentences;
use crate::{Renaming, Sheet, front};

/// The words that GGP-Base does not scramble, and `and` and `sees`, which ggp reads as keywords too.
const KEPT: [&str; 18] = [
    "<=", "not", "or", "and", "distinct", "role", "init", "true", "next", "legal", "does", "goal", "terminal", "base",
    "input", "random", "sees", "_",
];

/// Every sentence of a sheet in prefix GDL: in lower case, on one line and without comments.
///
/// It prints without the list that a START message puts round the rules.
///
/// ```
/// use ggp_compiler::Sheet;
///
/// let rules = "role(solo) legal(P,wait(1)) :- role(P) next(done) terminal :- true(done) goal(solo,100)";
/// let plain = Sheet::parse("wait.gdl", rules)?.transcript();
/// assert!(plain.to_string().starts_with("(role solo) (<= (legal ?p (wait 1)) (role ?p))"));
///
/// let secret = plain.scrambled(7).reordered(7);
/// let action = secret.renaming().apply("(wait 1)");
/// assert!(secret.to_string().contains(&action) && !action.contains("wait"));
/// assert_eq!(secret.renaming().undo(&action.to_uppercase()), "(wait 1)");
/// # Ok::<(), ggp_compiler::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Transcript {
    /// In the sheet's own names.
    sentences: Vec<String>,
    /// As `sentences` declare them.
    roles: Vec<String>,
    renaming: Renaming,
}

impl Sheet {
    /// The sheet for a START message, with `base`, `input` and `or` as they are written.
    ///
    /// GGP-Base knows neither `=>` nor `and`, so rules with those are put in other words. A sheet that is not standard
    /// GDL as it is written gives the sentences of [`Sheet::to_standard_gdl`].
    pub fn transcript(&self) -> Transcript {
        let sentences =
            if self.is_standard() { front::sentences(self.text(), self.rules()) } else { standard_sentences(self) };
        Transcript { sentences, roles: self.roles(), renaming: Renaming::default() }
    }

    /// The rules that play depends on as standard GDL in prefix syntax, one sentence a line, whatever the sheet's dialect.
    ///
    /// `base` and `input` stay too, if the sheet has valid rules for both, and play needs no built-in relation.
    ///
    /// ```
    /// let rules = "role(solo) init(at(0)) legal(go) goal(solo,100) terminal :- at(2)
    ///     go :: at(X) & plus(X,1,Y) ==> ~at(X) & at(Y)";
    /// let standard = ggp_compiler::Sheet::parse("walk.hrf", rules)?.to_standard_gdl();
    /// assert!(standard.contains("(<= (next (at ?y)) (does ?mover go) (true (at ?x)) (plus_2 ?x 1 ?y))\n"));
    /// assert!(standard.contains("(plus_2 0 1 1)\n(plus_2 1 1 2)\n"));
    /// # Ok::<(), ggp_compiler::Error>(())
    /// ```
    pub fn to_standard_gdl(&self) -> String {
        standard_sentences(self).into_iter().map(|sentence| sentence + "\n").collect()
    }

    /// The same game in a form that every player can read: all names are in ASCII, and each role is a single name.
    ///
    /// A sheet that is so already gives its [`Sheet::transcript`]. Take the roles from [`Transcript::roles`], and pass
    /// moves and percepts through [`Transcript::renaming`].
    pub fn portable_transcript(&self) -> Transcript {
        let mut transcript = self.transcript();
        if transcript.roles.iter().any(|role| role.starts_with('(')) {
            (transcript.sentences, transcript.roles) = with_plain_roles(self.rules());
        }
        let Transcript { sentences, renaming, .. } = &mut transcript;
        let all_words = || sentences.iter().flat_map(|sentence| words(sentence)).map(|(word, _)| word);
        let mut fresh = FreshNames::besides(all_words());
        for word in all_words().filter(|word| !word.bytes().all(|byte| byte.is_ascii_graphic())) {
            let stem = if word.starts_with('?') { "?name" } else { "name" };
            renaming.assign(word, iter::repeat_with(|| fresh.numbered(stem)));
        }
        transcript
    }
}

impl Transcript {
    /// Replaces names and variables by made-up words, as GGP-Base does: keywords and 32-bit integers stay.
    pub fn scrambled(mut self, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        self.renaming = Renaming::default();
        for (word, _) in self.sentences.iter().flat_map(|sentence| words(sentence)) {
            if !(word.is_empty() || KEPT.contains(&word) || word.parse::<i32>().is_ok()) {
                let mark = if word.starts_with('?') { "?" } else { "" };
                self.renaming.assign(word, iter::repeat_with(|| made_up_word(mark, &mut rng)));
            }
        }
        self
    }

    /// Shuffles the sentences. The `role` facts keep their order, which is that of a joint move.
    pub fn reordered(mut self, seed: u64) -> Self {
        let roles: Vec<String> = self.sentences.iter().filter(|sentence| is_role(sentence)).cloned().collect();
        Rng::new(seed).shuffle(&mut self.sentences);
        let places = self.sentences.iter_mut().filter(|sentence| is_role(sentence));
        places.zip(roles).for_each(|(place, role)| *place = role);
        self
    }

    /// The roles in their order, as this prints them.
    pub fn roles(&self) -> Vec<String> {
        self.roles.iter().map(|role| self.renaming.apply(role)).collect()
    }

    /// The way between the sheet's names and those that this prints.
    pub fn renaming(&self) -> &Renaming {
        &self.renaming
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A list of sentences that began with a bare word would read as one sentence.
        let first = self.sentences.iter().position(|sentence| sentence.starts_with('(')).unwrap_or(0);
        let (bare, rest) = self.sentences.split_at(first);
        let sentences: Vec<String> = rest.iter().chain(bare).map(|sentence| self.renaming.apply(sentence)).collect();
        f.write_str(&sentences.join(" "))
    }
}

fn is_role(sentence: &str) -> bool {
    sentence.starts_with("(role ")
}

/// One of 24 million words, of which none is a keyword. That is over ten times what a sheet can need.
fn made_up_word(mark: &str, rng: &mut Rng) -> String {
    let letters = [&b"bdfgklmnprstvz"[..], b"aeiou"].into_iter().cycle().take(8);
    mark.chars().chain(letters.map(|choices| char::from(choices[rng.below(choices.len())]))).collect()
}

#[cfg(test)]
mod tests {
    use ggp_core::{Position, Role};

    use crate::Sheet;

    const RACE: &str = "stray ; Two runners.
        (ROLE Ann) (role bob) (role cy) (base (at 1)) (<= (input ?P (Step)) (role ?p))
        (<= (init (at 1))) (succ 1 far) (succ far 4000000000)
        (<= (legal ?p (step)) (role ?p))
        (=> (true (at ?x)) (and (succ ?x ?y) (does ann (step))) (next (at ?y)))
        (<= (terminal) (or (true (at 4000000000)) (true (at -1))))
        (goal ann 100) (goal bob 050) (goal cy 0)";

    fn sheet(text: &str) -> Sheet {
        Sheet::parse("test.kif", text).unwrap()
    }

    #[test]
    fn prefix_sentences_stay_but_for_their_spelling() {
        assert_eq!(
            sheet(RACE).transcript().to_string(),
            "(role ann) (role bob) (role cy) (base (at 1)) (<= (input ?p (step)) (role ?p)) \
             (init (at 1)) (succ 1 far) (succ far 4000000000) (<= (legal ?p (step)) (role ?p)) \
             (<= (next (at ?y)) (true (at ?x)) (succ ?x ?y) (does ann (step))) \
             (<= terminal (or (true (at 4000000000)) (true (at -1)))) \
             (goal ann 100) (goal bob 050) (goal cy 0) stray"
        );
    }

    #[test]
    fn infix_sentences_become_prefix_without_and() {
        let infix = "role(a) % The only one.
            next(b) :- true(f(Ab,AB,_,_,Ab)) & (true(x) | ~true(y))
            terminal :- true(b) | true(c) & true(d)";
        assert_eq!(
            sheet(infix).transcript().to_string(),
            "(role a) (<= (next b) (true (f ?ab ?ab1 ?_ ?_1 ?ab)) (or (true x) (not (true y)))) \
             (<= terminal (true b)) (<= terminal (true c) (true d))"
        );
    }

    #[test]
    fn a_relation_called_and_stays() {
        let text = "(role a) (and 1 1) (<= terminal (and 1 ?x))";
        assert_eq!(sheet(text).transcript().to_string(), text);
    }

    #[test]
    fn scrambling_keeps_only_keywords_and_integers() {
        let secret = |seed| sheet(RACE).transcript().scrambled(seed).to_string();
        let text = secret(1);
        let words: Vec<&str> = text.split(['(', ')', ' ']).collect();
        assert!(["base", "input", "or", "1", "-1", "050"].iter().all(|word| words.contains(word)), "{text}");
        assert!(["ann", "at", "succ", "?p", "4000000000"].iter().all(|word| !words.contains(word)), "{text}");
        assert!(text == secret(1) && text != secret(2));
    }

    #[test]
    fn scrambling_keeps_chance_and_percepts() {
        let plain = sheet(&format!("{RACE} (role random) (sees ann flash)")).transcript();
        let game = sheet(&format!("({})", plain.scrambled(1))).load(None).unwrap();
        assert_eq!((game.chance(), game.percept_count(Role::new(0))), (Some(Role::new(3)), Some(1)));
    }

    #[test]
    fn a_scrambled_and_reordered_sheet_is_the_same_game() {
        for seed in 0..20 {
            let plain = sheet(RACE).transcript();
            let secret = plain.clone().scrambled(seed).reordered(seed);
            let renaming = secret.renaming();
            assert_ne!(renaming.undo(&secret.to_string()), plain.to_string());

            let mut position = Position::new(sheet(&format!("({secret})")).load(None).unwrap());
            assert_eq!(position.game().roles(), ["ann", "bob", "cy"].map(|role| renaming.apply(role)));
            assert_eq!(renaming.undo(&position.legal_names(Role::new(1))[0]), "(step)");
            (0..2).for_each(|_| position.play_text(&[renaming.apply("STEP").as_str(); 3]).unwrap());
            assert_eq!((position.is_terminal(), position.goals()), (true, vec![100, 50, 0]));
        }
    }

    #[test]
    fn a_portable_transcript_renames_only_what_is_not_ascii() {
        let portable =
            sheet("(role Ünal) (<= (legal ünal (geh ?ö)) (name1 ?ö)) (name1 süd) terminal").portable_transcript();
        assert_eq!(
            portable.to_string(),
            "(role name2) (<= (legal name2 (geh ?name1)) (name1 ?name1)) (name1 name3) terminal"
        );
        assert_eq!(portable.renaming().undo("(GEH NAME3)"), "(geh süd)");
        assert_eq!(sheet(RACE).portable_transcript().to_string(), sheet(RACE).transcript().to_string());
    }

    #[test]
    fn compound_roles_become_names_and_the_game_stays_the_same() {
        let rules = "(role (seat 1)) (role (seat zwö)) (role seat_1) (role (random)) (rival 1 zwö) (rival zwö 1)
            (<= (legal (seat ?n) (poke (seat ?m))) (rival ?n ?m)) (legal ?anyone wait) (legal1 taken)
            (<= (sees (seat ?n) (ouch ?who)) (does ?who (poke (seat ?n))) (legal1 taken))
            (<= (next (calm ?who)) (role ?who) (not (does ?who (poke (seat 1))))) (next done)
            (<= terminal (true done))
            (<= (goal ?who 100) (true (calm ?who))) (<= (goal ?who 0) (role ?who) (not (goal ?who 100)))";
        let plain = sheet(rules).portable_transcript();
        assert_eq!(plain.roles(), ["seat_11", "name1", "seat_1", "random"]);
        for transcript in [plain.clone(), plain.scrambled(3)] {
            let (text, renaming) = (transcript.to_string(), transcript.renaming());
            assert!(text.is_ascii() && !text.contains("(role ("), "{text}");
            let mut position = Position::new(sheet(&text).load(None).unwrap());
            assert_eq!(position.game().roles(), transcript.roles());
            assert_eq!(position.game().chance(), Some(Role::new(3)));
            assert_eq!(position.roles().map(|role| position.legal(role).len()).collect::<Vec<_>>(), [2, 2, 1, 1]);
            position.play_text(&["wait", "(poke (seat 1))", "wait", "wait"].map(|name| renaming.apply(name))).unwrap();
            assert_eq!(renaming.undo(&position.percept_names(Role::new(0)).concat()), "(ouch (seat zwö))");
            assert_eq!(position.goals(), [100, 0, 100, 100]);
        }
    }
}
