//! An [`Answer`] laid out for people.

use std::fmt::{self, Display, Formatter};

use rustc_hash::FxHashSet;

use super::answer::{Answer, Attempt, Condition, Reason};

impl Display for Answer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let verdict = if self.holds { "holds" } else { "does not hold" };
        write!(f, "{} {verdict} {}", self.claim, when(self.step))?;
        if !self.instead.is_empty() {
            write!(f, ", but {} {}", self.instead.join(" and "), if self.instead.len() == 1 { "does" } else { "do" })?;
        }
        writeln!(f, ".")?;
        match (self.reason, self.since) {
            (Reason::Next, Some(since)) if since == self.step => writeln!(f, "That move made it so:")?,
            (Reason::Next, Some(since)) => {
                let has = if self.holds { "has" } else { "has not" };
                writeln!(f, "{} {has} held since {}. At move {}:", self.claim, moment(since), self.step)?;
            }
            (Reason::Next, None) => writeln!(f, "At move {}:", self.step)?,
            _ => {}
        }
        if self.rules.is_empty() {
            return match self.reason {
                Reason::Rules => writeln!(f, "No fact or rule has a head that fits it."),
                Reason::Init => writeln!(f, "No `init` has a head that fits it."),
                Reason::Next => writeln!(f, "No `next` has a head that fits it."),
                _ => Ok(()),
            };
        }
        Printer { f, quoted: FxHashSet::default() }.rules(self, "")
    }
}

fn when(step: usize) -> String {
    if step == 0 { "in the initial state".to_owned() } else { format!("after move {step}") }
}

fn moment(step: usize) -> String {
    if step == 0 { "the start".to_owned() } else { format!("move {step}") }
}

struct Printer<'a, 'f> {
    f: &'a mut Formatter<'f>,
    /// The places of the rules that have been quoted. Each is quoted once.
    quoted: FxHashSet<(usize, usize)>,
}

impl Printer<'_, '_> {
    fn rules(&mut self, answer: &Answer, margin: &str) -> fmt::Result {
        for (index, rule) in answer.rules.iter().enumerate() {
            if index > 0 || margin.is_empty() {
                writeln!(self.f, "{}", margin.trim_end())?;
            }
            self.rule(rule, margin)?;
        }
        if answer.omitted > 0 {
            writeln!(self.f, "{margin}and {} more rules", answer.omitted)?;
        }
        Ok(())
    }

    fn rule(&mut self, rule: &Attempt, margin: &str) -> fmt::Result {
        if self.quoted.insert((rule.line, rule.column)) {
            let width = rule.last_line.to_string().len();
            for (number, line) in (rule.line..).zip(rule.text.lines()) {
                // The first line is quoted from the rule's column, so the others lose as much of their indent.
                let indent = line.bytes().take(rule.column - 1).take_while(|byte| b" \t".contains(byte)).count();
                // A comment may hold characters that a terminal would obey.
                let line = line[indent..].trim_end().replace(|it: char| it.is_control() && it != '\t', "\u{fffd}");
                writeln!(self.f, "{margin}{number:>width$} | {line}")?;
            }
        } else {
            writeln!(self.f, "{margin}the rule on line {} again", rule.line)?;
        }
        if !rule.bindings.is_empty() {
            let bindings: Vec<String> = rule.bindings.iter().map(|(name, value)| format!("{name} = {value}")).collect();
            writeln!(self.f, "{margin}with {}", bindings.join(", "))?;
        }
        if rule.cut_short {
            writeln!(self.f, "{margin}(there are too many attempts to try, and another may get further)")?;
        }
        rule.conditions.iter().try_for_each(|condition| self.condition(condition, margin))
    }

    fn condition(&mut self, condition: &Condition, margin: &str) -> fmt::Result {
        let mark = if condition.met { '✓' } else { '✗' };
        let remark = remark(condition).map(|remark| format!("   {remark}")).unwrap_or_default();
        writeln!(self.f, "{margin}{mark} {}{remark}", condition.text)?;
        let inner = format!("{margin}│   ");
        for (index, branch) in condition.branches.iter().enumerate() {
            if index > 0 && condition.branches.iter().any(|branch| branch.len() > 1) {
                writeln!(self.f, "{inner}or")?;
            }
            branch.iter().try_for_each(|condition| self.condition(condition, &inner))?;
        }
        match &condition.answer {
            Some(answer) if listed_on(answer).is_none() => self.rules(answer, &inner),
            _ => Ok(()),
        }
    }
}

/// The line of the plain fact that proves `answer`, if one does.
fn listed_on(answer: &Answer) -> Option<usize> {
    answer.rules.first().filter(|rule| rule.conditions.is_empty()).map(|rule| rule.line)
}

/// What there is to say about a condition on its own line.
fn remark(condition: &Condition) -> Option<String> {
    let Some(answer) = &condition.answer else {
        return (!condition.branches.is_empty()).then(|| "every branch fails".to_owned());
    };
    let is_fact = answer.claim.starts_with("(true ");
    let reason = match (answer.reason, answer.since) {
        (_, Some(0)) if answer.step == 0 => None,
        (_, Some(since)) => {
            // Beside a `not`, a bare "false" would seem to be about the condition.
            let subject = if condition.met == answer.holds { "" } else { "the fact has been " };
            Some(format!("{subject}{} since {}", answer.holds, moment(since)))
        }
        (Reason::Rules, _) if answer.rules.is_empty() => Some("no fact or rule fits".to_owned()),
        (Reason::Rules, _) => listed_on(answer).map(|line| format!("a fact on line {line}")),
        (Reason::Repeated, _) => Some("as above".to_owned()),
        (Reason::Circular, _) => Some("which is what this is trying to prove".to_owned()),
        (Reason::Folded, _) if !is_fact => Some("...".to_owned()),
        _ => None,
    };
    let instead = (!answer.instead.is_empty()).then(|| format!("instead {}", answer.instead.join(", ")));
    let remarks: Vec<String> = reason.into_iter().chain(instead).collect();
    (!remarks.is_empty()).then(|| remarks.join("; "))
}
