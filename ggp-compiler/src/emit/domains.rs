//! A Rust type for each argument of the moves, facts and percepts, from the terms that can stand there.
//!
//! Numerals give an integer, roles give `Role`, and anything else gives an enum. Arguments that have mostly the same
//! values share one, so a square in a move is a square on the board. What would cost rustc too much stays text.

use ggp_core::Term;
use ggp_core::program::Program;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, Taken};
use crate::Sheet;
use crate::support::{FxIndexMap, FxIndexSet};
use crate::view::Condition;

/// The most variants of one enum, and of all but the outermost three together.
const MOST_VARIANTS: usize = 256;
const MOST_VARIANTS_IN_ALL: usize = 1_024;
/// A function with more arguments gets no variant, and deeper arguments get no enum.
const MOST_FIELDS: usize = 12;
const DEEPEST: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Type {
    Integer(Range),
    Role,
    /// One of [`Domains::enums`].
    Enum(usize),
    Text,
}

/// The least and the greatest of some numerals.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Range(pub i64, pub i64);

pub(super) struct Enum<'t> {
    pub name: String,
    pub variants: Vec<Variant<'t>>,
    /// For the variant `Number`, if some terms are numerals.
    pub numbers: Option<Range>,
    /// Whether it has the variant `Other`, which holds the text of the terms that have none.
    pub has_other: bool,
    by_key: FxHashMap<Key<'t>, usize>,
}

pub(super) struct Variant<'t> {
    pub name: String,
    /// The first of its terms.
    pub example: &'t Term,
    pub fields: Vec<Field>,
}

pub(super) struct Field {
    /// After the variable that the sheet most often writes there.
    pub name: String,
    pub kind: Type,
}

/// How an enum holds a term.
pub(super) enum Form<'e, 't> {
    Variant(usize, &'e Variant<'t>),
    Number(i64),
    Other,
}

pub(super) struct Domains<'t> {
    /// `Action`, `Fluent` and `Sight`, and then those of arguments.
    pub enums: Vec<Enum<'t>>,
    pub roles: &'t [Term],
}

/// A name, and a number of arguments.
type Key<'t> = (&'t str, usize);

/// An argument that has no type yet.
struct Place<'t> {
    terms: FxIndexSet<&'t Term>,
    keys: FxHashSet<Key<'t>>,
    /// Its enum, variant and field.
    owner: [usize; 3],
    /// What its type could be called, the best first.
    names: Vec<String>,
}

struct Builder<'t> {
    domains: Domains<'t>,
    /// The order in which the sheet first mentions its names.
    order: FxHashMap<&'t str, usize>,
    variables: FxHashMap<(String, usize, usize), FxIndexMap<String, usize>>,
    type_names: Taken,
    places: Vec<Place<'t>>,
    variants_left: usize,
}

pub(super) fn numeral(term: &Term) -> Option<i64> {
    term.parse().ok().filter(|number: &i64| *term == number.to_string())
}

fn key(term: &Term) -> Key<'_> {
    (term.name(), term.args().len())
}

impl Range {
    fn of<'t>(terms: impl Iterator<Item = &'t Term>) -> Option<Self> {
        terms.filter_map(numeral).map(|it| Self(it, it)).reduce(|a, b| Self(a.0.min(b.0), a.1.max(b.1)))
    }

    /// The smallest integer type that holds it.
    pub(super) fn type_name(self) -> String {
        let fits = |bits: &u32| match self.0 {
            0.. => i128::from(self.1) < 1 << bits,
            _ => i128::from(self.0) >= -1 << (bits - 1) && i128::from(self.1) < 1 << (bits - 1),
        };
        format!("{}{}", if self.0 < 0 { 'i' } else { 'u' }, [8, 16, 32].into_iter().find(fits).unwrap_or(64))
    }
}

impl<'t> Enum<'t> {
    pub(super) fn form(&self, term: &Term) -> Form<'_, 't> {
        let variant = self.by_key.get(&key(term)).map(|&place| Form::Variant(place, &self.variants[place]));
        variant.or_else(|| numeral(term).map(Form::Number)).unwrap_or(Form::Other)
    }

    /// Whether no variant has a field.
    pub(super) fn is_flat(&self) -> bool {
        self.numbers.is_none() && !self.has_other && self.variants.iter().all(|variant| variant.fields.is_empty())
    }
}

impl<'t> Domains<'t> {
    pub(super) const FLUENT: usize = 1;
    pub(super) const OUTERMOST: usize = 3;

    pub(super) fn new(sheet: &'t Sheet, program: &'t Program) -> Self {
        let mut builder = Builder {
            domains: Self { enums: Vec::new(), roles: &program.roles },
            order: sheet.rules().symbols.iter().map(String::as_str).zip(0..).collect(),
            variables: variables(sheet),
            type_names: Taken::types(),
            places: Vec::new(),
            variants_left: MOST_VARIANTS_IN_ALL,
        };
        let percepts = program.percepts.iter().flat_map(|code| code.terms.iter().flatten());
        builder.add_enum("Action".to_owned(), program.moves.iter().flatten().collect(), MOST_VARIANTS);
        builder.add_enum("Fluent".to_owned(), program.facts.iter().map(|(term, _)| term).collect(), MOST_VARIANTS);
        builder.add_enum("Sight".to_owned(), percepts.collect(), MOST_VARIANTS);
        // Arguments of constants alone wait until all are known, so that they can share a type at any depth.
        let mut flat = Vec::new();
        for _ in 1..DEEPEST {
            let is_nested = |place: &Place| place.keys.iter().any(|&(_, arity)| arity > 0);
            let (nested, others): (Vec<_>, Vec<_>) = builder.places.drain(..).partition(is_nested);
            flat.extend(others);
            builder.settle(nested);
        }
        flat.extend(builder.places.drain(..).filter(|place| place.keys.iter().all(|&(_, arity)| arity == 0)));
        builder.settle(flat);
        builder.domains
    }
}

/// For each argument of each function, how often the sheet writes each variable there, without its mark and number.
fn variables(sheet: &Sheet) -> FxHashMap<(String, usize, usize), FxIndexMap<String, usize>> {
    let mut counts: FxHashMap<_, FxIndexMap<_, usize>> = FxHashMap::default();
    for clause in sheet.clauses().iter().filter(|clause| !clause.body.is_empty()) {
        let atoms = clause.body.iter().filter_map(Condition::atom).chain([&clause.head]);
        for function in atoms.flat_map(|atom| atom.parts().skip(1)) {
            for (place, variable) in function.args().iter().enumerate().filter(|(_, arg)| arg.is_variable()) {
                let name = variable[1..].trim_end_matches(|last: char| last.is_ascii_digit()).to_owned();
                let slot = (function.name().to_owned(), function.args().len(), place);
                *counts.entry(slot).or_default().entry(name).or_default() += 1;
            }
        }
    }
    counts.values_mut().for_each(|names| names.sort_by(|_, a, _, b| b.cmp(a)));
    counts
}

impl<'t> Builder<'t> {
    /// Gives these arguments their enums.
    fn settle(&mut self, places: Vec<Place<'t>>) {
        let mut kinds: Vec<(FxHashSet<Key<'t>>, Vec<Place<'t>>)> = Vec::new();
        for place in places {
            let is_alike = |keys: &FxHashSet<Key<'t>>| {
                let (fewer, more) =
                    if keys.len() < place.keys.len() { (keys, &place.keys) } else { (&place.keys, keys) };
                let shared = fewer.iter().filter(|key| more.contains(key)).count();
                *keys == place.keys || shared > 1 && 2 * shared > fewer.len()
            };
            let alike = kinds.iter().position(|(keys, _)| is_alike(keys)).unwrap_or(kinds.len());
            kinds.resize_with(kinds.len().max(alike + 1), Default::default);
            kinds[alike].0.extend(&place.keys);
            kinds[alike].1.push(place);
        }
        for (keys, places) in kinds {
            if keys.len() > MOST_VARIANTS.min(self.variants_left) {
                continue;
            }
            self.variants_left -= keys.len();
            let ranks = 0..places.iter().map(|place| place.names.len()).max().unwrap_or(0);
            let wishes = ranks.flat_map(|rank| places.iter().filter_map(move |place| place.names.get(rank))).cloned();
            let [owner, variant, field] = places[0].owner;
            let fallback = format!("{}{}", self.domains.enums[owner].variants[variant].name, field + 1);
            let name = self.type_names.first_free(wishes.chain([fallback]), &[]);
            let kind = Type::Enum(self.domains.enums.len());
            self.add_enum(name, places.iter().flat_map(|place| &place.terms).copied().collect(), keys.len());
            for [owner, variant, field] in places.into_iter().map(|place| place.owner) {
                self.domains.enums[owner].variants[variant].fields[field].kind = kind;
            }
        }
    }

    fn add_enum(&mut self, name: String, terms: FxIndexSet<&'t Term>, most: usize) {
        let mut groups: FxIndexMap<Key<'t>, Vec<&'t Term>> = FxIndexMap::default();
        for &term in terms.iter().filter(|term| numeral(term).is_none()) {
            groups.entry(key(term)).or_default().push(term);
        }
        let count = groups.len();
        // Where some must go, functions stay, since each stands for many terms.
        groups.retain(|&(_, arity), _| arity <= MOST_FIELDS && (arity > 0 || count <= most));
        groups.sort_by_cached_key(|&(name, arity), _| (self.order.get(name).copied(), arity));
        groups.truncate(most);

        let (numbers, has_other) = (Range::of(terms.iter().copied()), groups.len() < count);
        let special = numbers.map(|_| "Number").into_iter().chain(has_other.then_some("Other"));
        let names = names::variants(&Vec::from_iter(groups.keys().map(|key| key.0)), "Term", special);
        let (owner, mut variants) = (self.domains.enums.len(), Vec::new());
        for (terms, name) in groups.values().zip(names) {
            let mut taken = Taken::values();
            let fields =
                (0..terms[0].args().len()).map(|at| self.field(terms, [owner, variants.len(), at], &mut taken));
            let fields = fields.collect();
            variants.push(Variant { name, example: terms[0], fields });
        }
        let by_key = groups.into_keys().zip(0..).collect();
        self.domains.enums.push(Enum { name, variants, numbers, has_other, by_key });
    }

    /// It is text until [`Builder::settle`] gives it an enum.
    fn field(&mut self, functions: &[&'t Term], owner: [usize; 3], taken: &mut Taken) -> Field {
        let (at, (name, arity)) = (owner[2], key(functions[0]));
        let variables = self.variables.get(&(name.to_owned(), arity, at)).into_iter().flat_map(FxIndexMap::keys);
        let name = taken
            .first_free(variables.clone().filter_map(|it| names::snake(it)).chain([format!("arg{}", at + 1)]), &[]);
        let terms: FxIndexSet<_> = functions.iter().map(|function| &function.args()[at]).collect();
        let kind = match Range::of(terms.iter().copied()) {
            Some(range) if terms.iter().all(|term| numeral(term).is_some()) => Type::Integer(range),
            _ if terms.iter().all(|term| self.domains.roles.contains(term)) => Type::Role,
            _ => {
                // A letter or two is a name for a variable, and none for a type.
                let names = variables.filter_map(|it| names::camel(it)).filter(|it| it.len() > 2).collect();
                let keys = terms.iter().filter(|term| numeral(term).is_none()).map(|term| key(term)).collect();
                self.places.push(Place { terms, keys, owner, names });
                Type::Text
            }
        };
        Field { name, kind }
    }
}
