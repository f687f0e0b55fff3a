//! From a flaw that showed in play to the rules that it concerns.

use ggp_core::{InvalidScore, Role};
use rustc_hash::FxHashSet;

use crate::diagnostics::render::Diagnostic;
use crate::rules::{RelationId, Rule, RuleId, Span, Term};
use crate::{Error, ErrorKind, Finding, Flaw, Sheet, Warning, interpreter};

/// How many joint moves a message spells out.
const SHOWN_MOVES: usize = 8;
/// How many rules it points at.
const SHOWN_RULES: usize = 4;

impl Sheet {
    /// A finding of [`explore`](crate::explore()) in this sheet's game, as a warning that points at the rules concerned.
    ///
    /// A [`Flaw::Failure`] is an [`ErrorKind::Limit`] instead.
    ///
    /// ```
    /// use ggp_compiler::{Sheet, explore};
    ///
    /// let rules = "(role solo) (legal solo wait) (goal solo 0)\n(<= terminal (true never))";
    /// let sheet = Sheet::parse("wait.kif", rules)?;
    /// let found = explore(&*sheet.load(None)?, 1, |so_far| so_far.steps >= 10).findings;
    /// assert_eq!(sheet.explain(&found[0])?.location().unwrap().to_string(), "wait.kif:2:1");
    /// # Ok::<(), ggp_compiler::Error>(())
    /// ```
    pub fn explain(&self, Finding { flaw, moves, lookalike }: &Finding) -> Result<Warning, Error> {
        let (places, meaning) = match flaw {
            Flaw::SeveralScores { role, .. } => (self.scoring_rules(role, moves), "the highest score counts"),
            Flaw::NoScore { role } => (self.idle_rules(RelationId::GOAL, role), "no score counts as 0"),
            Flaw::InvalidScore { score } => {
                let rule = self.rules().goal_rules().find(|&rule| self.gave(rule, score));
                let place =
                    rule.map(|rule| (self.rules().rules[rule].span.clone(), format!("this gives {}", score.value)));
                let meaning = match score.nearest {
                    Some(_) => "play counts the nearest whole number from 0 to 100, and `ggp solve` stops",
                    None => "play does not count a value that is no number, and `ggp solve` stops",
                };
                (Vec::from_iter(place), meaning)
            }
            Flaw::NoMove { role } => (self.idle_rules(RelationId::LEGAL, role), "a playout ends there"),
            Flaw::HiddenMove { role, action } => {
                (self.offering_rules(role, action), "its player may make an illegal move")
            }
            Flaw::HiddenEnd { .. } => {
                (self.rules_for(RelationId::TERMINAL, None, "this may end it"), "only the referee can tell its player")
            }
            Flaw::BeyondBase { fact } => {
                let rule = self.extent().and_then(|extent| extent.beyond_base(fact));
                let place = rule.map(|span| (span.clone(), "only `base` bounds this".to_owned()));
                (Vec::from_iter(place), "calculations with that number have no result")
            }
            Flaw::OverAtOnce => {
                (self.rules_for(RelationId::TERMINAL, None, "this may end it"), "the initial state is scored")
            }
            Flaw::Cycle { .. } => (self.endings(), "a step counter would end it"),
            Flaw::TooLong => (self.endings(), "a playout ends there"),
            Flaw::Failure { reason, cause } => {
                let error = cause.clone().unwrap_or_else(|| Error::plain(ErrorKind::Limit, reason));
                return Err(error.with(|it| it.note(way(moves))));
            }
        };
        let diagnostic = Diagnostic::warning(flaw.to_string());
        let mut diagnostic = match lookalike {
            Some(other) => (diagnostic.note(format!("it is {}", way(moves))))
                .note(format!("it is not {}", way(other)))
                .note(format!("the role has the same moves and percepts in both, so {meaning}")),
            None => diagnostic.note(way(moves)).note(meaning),
        };
        if places.len() > SHOWN_RULES {
            diagnostic = diagnostic.note(format!("these are {SHOWN_RULES} of the {} rules concerned", places.len()));
        }
        let shown = places.into_iter().take(SHOWN_RULES);
        Ok(Warning::new(self.source(), shown.fold(diagnostic, |diagnostic, (span, label)| diagnostic.at(span, label))))
    }

    /// Whether `score` names the sentence of `rule`.
    pub(crate) fn gave(&self, rule: RuleId, score: &InvalidScore) -> bool {
        let location = self.location(rule);
        (location.line, location.column) == (score.line, score.column)
    }

    /// For each score that `role` has after `moves`, the first rule that gives it.
    fn scoring_rules(&self, role: &str, moves: &[Vec<String>]) -> Vec<(Span, String)> {
        let by_rule = self.role(role).and_then(|role| interpreter::scores_by_rule(self, moves, role));
        let (mut places, mut seen) = (Vec::new(), Vec::new());
        for (rule, scores) in by_rule.unwrap_or_default() {
            let fresh: Vec<String> = scores.iter().map(|it| it.to_string()).filter(|it| !seen.contains(it)).collect();
            if !fresh.is_empty() {
                places.push((self.rules().rules[rule].span.clone(), format!("this gives {}", fresh.join(" and "))));
                seen.extend(fresh);
            }
        }
        // The interpreter may pass a limit where the tape does not.
        if places.is_empty() { self.rules_for(RelationId::GOAL, Some(role), "this may give one") } else { places }
    }

    /// The rules for `legal` or `goal` that could have served `role`, or else the place where it is declared.
    fn idle_rules(&self, relation: RelationId, role: &str) -> Vec<(Span, String)> {
        let places = self.rules_for(relation, Some(role), "this gives none there");
        let label = format!("no `{}` rule is for this role", self.rules().name(relation));
        if places.is_empty() { self.rules_for(RelationId::ROLE, Some(role), &label) } else { places }
    }

    /// The rules for `legal` whose head may be this move of `role`.
    fn offering_rules(&self, role: &str, action: &ggp_core::Term) -> Vec<(Span, String)> {
        let (rules, name) = (self.rules(), action.name());
        let offers = |rule: &&Rule| match rule.head.args[..] {
            _ if rule.head.relation != RelationId::LEGAL => false,
            [_, Term::Constant(it) | Term::Compound(it, _)] => rules.symbols[it] == name,
            _ => true,
        };
        let starts: FxHashSet<usize> = rules.rules.iter().filter(offers).map(|rule| rule.span.start).collect();
        let mut places = self.rules_for(RelationId::LEGAL, Some(role), "this may read what the role has not seen");
        places.retain(|(span, _)| starts.contains(&span.start));
        places
    }

    fn endings(&self) -> Vec<(Span, String)> {
        self.rules_for(RelationId::TERMINAL, None, "this does not end it")
    }

    /// The sentences that conclude `relation`, less those whose first argument is a constant other than `role`.
    fn rules_for(&self, relation: RelationId, role: Option<&str>, label: &str) -> Vec<(Span, String)> {
        let rules = self.rules();
        let fits = |first: Option<&Term>| match (first, role) {
            (Some(Term::Constant(name)), Some(role)) => rules.constants[*name] == role,
            _ => true,
        };
        let found = rules.rules.iter().filter(|rule| rule.head.relation == relation && fits(rule.head.args.first()));
        let mut places: Vec<_> = found.map(|rule| (rule.span.clone(), label.to_owned())).collect();
        places.dedup();
        places
    }

    fn role(&self, name: &str) -> Option<Role> {
        self.role_terms().iter().position(|role| role == name).map(Role::new)
    }
}

fn way(moves: &[Vec<String>]) -> String {
    let joints: Vec<String> = moves.iter().take(SHOWN_MOVES).map(|joint| format!("({})", joint.join(" "))).collect();
    let rest = if moves.len() > SHOWN_MOVES { " ..." } else { "" };
    match moves.len() {
        0 => "in the initial state".to_owned(),
        1 => format!("after 1 move: {:.600}", joints[0]),
        count => format!("after {count} moves: {:.600}{rest}", joints.join(" ")),
    }
}
