//! Which relations a sheet defines and reads.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::front::clause::KEYWORDS;
use crate::front::tree::{Shape, Signature, Tree};

pub(super) const COUNT: &str = "countofall";

pub(super) struct Survey {
    /// For each relation that is defined, those that its rules read.
    reads: FxHashMap<Signature, FxHashSet<Signature>>,
    names: FxHashSet<String>,
}

impl Survey {
    pub(super) fn of(sentences: &[Tree<'_>]) -> Self {
        let signatures = || sentences.iter().filter_map(|it| Some((it.head()?.signature()?, it.body())));
        let names: FxHashSet<String> = signatures().map(|((name, _), _)| name).collect();
        let (mut reads, counts) = (FxHashMap::<_, FxHashSet<_>>::default(), !names.contains(COUNT));
        for (relation, body) in signatures() {
            reads.entry(relation).or_default().extend(atoms(body, counts).filter_map(Tree::signature));
        }
        Self { reads, names }
    }

    pub(super) fn defines(&self, relation: &Signature) -> bool {
        self.reads.contains_key(relation)
    }

    /// Whether some relation has this name, whatever its arity.
    pub(super) fn defines_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Whether `countofall` is built in, so that its second argument is a condition.
    pub(super) fn counts(&self) -> bool {
        !self.defines_name(COUNT)
    }

    /// The relations that the rules of another relation read.
    pub(super) fn read(&self) -> FxHashSet<&Signature> {
        self.reads.iter().flat_map(|(reader, read)| read.iter().filter(move |&it| it != reader)).collect()
    }

    /// The relations that play depends on. It errs towards more, since it looks only at names.
    pub(super) fn needed(&self) -> FxHashSet<Signature> {
        self.needed_by(KEYWORDS.map(|(name, arity, _)| (name.to_owned(), arity)).into())
    }

    pub(super) fn needed_by(&self, mut pending: Vec<Signature>) -> FxHashSet<Signature> {
        let mut needed = FxHashSet::default();
        while let Some(relation) = pending.pop() {
            let read = self.reads.get(&relation);
            if needed.insert(relation) {
                pending.extend(read.into_iter().flatten().cloned());
            }
        }
        needed
    }
}

/// The atoms of some conditions, negated or not. With `counts`, those inside a `countofall` follow it.
pub(super) fn atoms<'t, 'a>(conditions: &'t [Tree<'a>], counts: bool) -> impl Iterator<Item = &'t Tree<'a>> {
    let mut pending: Vec<_> = conditions.iter().rev().collect();
    std::iter::from_fn(move || {
        loop {
            let condition = pending.pop()?;
            match condition.shape() {
                Shape::Not(negated) => pending.push(negated),
                Shape::All(parts) | Shape::Any(parts) => pending.extend(parts.iter().rev()),
                Shape::Atom(_, args) => {
                    pending.extend(args.get(1).filter(|_| counts && condition.calls(COUNT, 3)));
                    return Some(condition);
                }
                Shape::Malformed => {}
            }
        }
    })
}

/// Shows `change` the same atoms as [`atoms`], but for each `countofall` that it looks into.
pub(super) fn change_atoms<'a>(conditions: &mut [Tree<'a>], counts: bool, change: &mut impl FnMut(&mut Tree<'a>)) {
    for condition in conditions {
        match condition.shape() {
            Shape::Atom(..) if counts && condition.calls(COUNT, 3) => {
                change_atoms(&mut condition.args_mut()[1..2], counts, change);
            }
            Shape::Atom(..) => change(condition),
            Shape::Malformed => {}
            _ => change_atoms(condition.args_mut(), counts, change),
        }
    }
}

/// Shows `change` the head of a sentence, and then the atoms of its body.
pub(super) fn change_sentence<'a>(sentence: &mut Tree<'a>, counts: bool, change: &mut impl FnMut(&mut Tree<'a>)) {
    if let Some((head, body)) = sentence.split_rule_mut() {
        change(head);
        change_atoms(body, counts, change);
    }
}

/// Renames relations, wherever they are concluded or read.
pub(super) fn rename(sentences: &mut [Tree<'_>], counts: bool, names: &FxHashMap<Signature, String>) {
    for sentence in sentences.iter_mut().filter(|_| !names.is_empty()) {
        change_sentence(sentence, counts, &mut |atom| {
            atom.signature().and_then(|it| names.get(&it)).into_iter().for_each(|name| atom.rename(name));
        });
    }
}
