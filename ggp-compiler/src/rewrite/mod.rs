//! From rules to rules that mean the same and have fewer ground instances, for sheets that have too many as written.
//!
//! The keywords keep their meaning in every state that play reaches. Other relations may be replaced or dropped.

mod accumulators;
mod alternatives;
mod decouple;
mod draft;
mod endings;
mod fixtures;
mod padding;
#[cfg(test)]
mod tests;
mod unify;
mod uniqueness;

pub(crate) use self::draft::Draft;
pub(crate) use self::fixtures::{fixed_kinds, with_fixtures_static};
use self::uniqueness::Claim;
pub(crate) use self::uniqueness::Premises;
use crate::cost::budget::{Budget, Exceeded};
use crate::rules::Rules;

/// A sheet with more rules that have conditions was written out by a program, and is left as it is.
const MOST_RULES: usize = 8_192;
/// Further claims stay unproved.
const MOST_CLAIMS: usize = 64;

/// The rewrites that a sheet allows, before those that need a proof have one.
pub(crate) struct Plan<'r> {
    /// What the passes before decoupling gave.
    draft: Draft<'r>,
    claims: Vec<Claim>,
}

impl<'r> Plan<'r> {
    /// `None` if no pass would change anything. This takes about linear time.
    pub(crate) fn of(rules: &'r Rules) -> Option<Self> {
        (rules.rules.iter().filter(|rule| !rule.body.is_empty()).count() <= MOST_RULES).then_some(())?;
        let mut draft = Draft::new(rules);
        let has_endings = endings::stop_at_endings(&mut draft);
        accumulators::count_forwards(&mut draft);
        draft.drop_unread();
        decouple::from_moves(&mut draft);
        let mut claims = Vec::new();
        let unproved = finish(draft.clone(), &mut |claim| {
            claims.extend((claims.len() < MOST_CLAIMS && !claims.contains(claim)).then(|| claim.clone()));
            false
        });
        (has_endings || unproved.is_changed() || !claims.is_empty()).then_some(Self { draft, claims })
    }

    /// The rewritten rules. Proving may need a grounding of simpler ones.
    pub(crate) fn carry_out(mut self, budget: &mut Budget) -> Result<Draft<'r>, Exceeded> {
        let mut proved = Vec::new();
        if !self.claims.is_empty() {
            let relaxed = finish(uniqueness::relaxed(self.draft.clone()), &mut |_| false);
            (proved, self.draft.premises) = uniqueness::prove(&relaxed, self.claims, budget)?;
        }
        Ok(finish(self.draft, &mut |claim| proved.contains(claim)))
    }
}

fn finish<'r>(mut draft: Draft<'r>, is_proved: &mut dyn FnMut(&Claim) -> bool) -> Draft<'r> {
    decouple::from_facts(&mut draft, is_proved);
    draft.drop_unread();
    alternatives::join_alternatives(&mut draft);
    padding::drop_padding(&mut draft);
    draft.drop_unread();
    draft
}
