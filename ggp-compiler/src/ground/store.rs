//! The atoms found so far, and views of them as flat tables.

use rustc_hash::FxHashMap;

use super::table::{Table, TableId};
use super::terms::{TermId, Terms, Tuple, UNBOUND};
use super::tuples::Tuples;
use crate::cost::budget::{Budget, Exceeded};
use crate::rules::{Atom, RelationId, Term, Variable, variables};
use crate::support::{FxIndexSet, id};

id! {
    /// A ground atom.
    AtomId
}

/// Everything that grounding has derived.
///
/// An atom is first *known*, which stops it from being derived twice, and later *published*, which
/// adds it to the views. A view is the table of the bindings under which a pattern such as
/// `(true (cell ?x ?y b))` is a published atom, so joins never look inside a term.
pub(super) struct Store<'a> {
    pub terms: Terms,
    /// A relation, then the arguments. Relations past the sheet's own come from splitting rules.
    pub atoms: Tuples,
    pub tables: Vec<Table>,
    /// For each table, the atom behind each row; empty if its rows are not atoms.
    pub row_atoms: Vec<Vec<AtomId>>,
    pub published: Vec<Vec<AtomId>>,
    pub budget: Budget<'a>,
    views: FxHashMap<Pattern, TableId>,
    /// The views whose pattern has variables, by relation.
    open_views: Vec<Vec<(Pattern, TableId)>>,
    /// The others, by the tuple of their one atom, so that a sheet of ground rules takes linear time.
    ground_views: FxHashMap<Tuple, TableId>,
}

/// An atom whose variables are numbered so that the first `width` are the view's columns.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pattern {
    atom: Atom,
    width: usize,
    variables: usize,
}

impl<'a> Store<'a> {
    pub(super) fn new(relations: usize, budget: Budget<'a>) -> Self {
        Self {
            terms: Terms::default(),
            atoms: Tuples::default(),
            tables: Vec::new(),
            row_atoms: Vec::new(),
            published: vec![Vec::new(); relations],
            budget,
            views: FxHashMap::default(),
            open_views: vec![Vec::new(); relations],
            ground_views: FxHashMap::default(),
        }
    }

    pub(super) fn relation(&self, atom: AtomId) -> RelationId {
        RelationId(self.atoms.get(atom.0)[0])
    }

    pub(super) fn args(&self, atom: AtomId) -> &[TermId] {
        &self.atoms.get(atom.0)[1..]
    }

    pub(super) fn find(&self, atom: &Atom, values: &[TermId]) -> Option<AtomId> {
        self.atoms.find(&self.terms.find_all(atom.relation.0, &atom.args, values)?).map(AtomId)
    }

    /// Makes an instance of `atom` known. Also says whether it is new.
    pub(super) fn derive(&mut self, atom: &Atom, values: &[TermId]) -> Result<(AtomId, bool), Exceeded> {
        let tuple = self.build(atom, values)?;
        self.insert(&tuple)
    }

    pub(super) fn insert(&mut self, tuple: &[u32]) -> Result<(AtomId, bool), Exceeded> {
        let (atom, new) = self.atoms.insert(tuple);
        if new {
            self.budget.row(tuple.len())?;
        }
        Ok((AtomId(atom), new))
    }

    /// Adds `atom` to the views, and lists the rows that are new.
    pub(super) fn publish(&mut self, atom: AtomId, new_rows: &mut Vec<(TableId, u32)>) -> Result<(), Exceeded> {
        let relation = self.relation(atom);
        self.published[relation].push(atom);
        let views = std::mem::take(&mut self.open_views[relation]);
        for (pattern, table) in &views {
            new_rows.extend(self.offer(atom, pattern, *table)?.map(|row| (*table, row)));
        }
        self.open_views[relation] = views;
        if let Some(&table) = self.ground_views.get(self.atoms.get(atom.0)) {
            new_rows.extend(self.add_row(table, &[], Some(atom))?.map(|row| (table, row)));
        }
        Ok(())
    }

    /// The view of `atom` whose columns are the variables that pass `keep`, and those variables.
    ///
    /// No atom may be waiting to be published.
    pub(super) fn view(
        &mut self,
        atom: &Atom,
        keep: impl Fn(Variable) -> bool,
    ) -> Result<(TableId, Vec<Variable>), Exceeded> {
        let mut variables = variables_of(&atom.args);
        variables.sort_by_key(|&variable| !keep(variable));
        let width = variables.iter().filter(|&&variable| keep(variable)).count();
        let mut renumber = |old| Term::Variable(Variable::new(variables.iter().take_while(|&&it| it != old).count()));
        let args = atom.args.iter().map(|arg| arg.substitute(&mut renumber)).collect();
        let pattern = Pattern { atom: Atom { relation: atom.relation, args }, width, variables: variables.len() };
        variables.truncate(width);
        if let Some(&table) = self.views.get(&pattern) {
            return Ok((table, variables));
        }
        let table = self.new_table();
        if pattern.variables == 0 {
            let tuple = self.build(atom, &[])?;
            if let Some(known) = self.atoms.find(&tuple) {
                self.add_row(table, &[], Some(AtomId(known)))?;
            }
            self.ground_views.insert(tuple, table);
        } else {
            for nth in 0..self.published[atom.relation].len() {
                self.offer(self.published[atom.relation][nth], &pattern, table)?;
            }
            self.open_views[atom.relation].push((pattern.clone(), table));
        }
        self.views.insert(pattern, table);
        Ok((table, variables))
    }

    pub(super) fn new_table(&mut self) -> TableId {
        self.tables.push(Table::default());
        self.row_atoms.push(Vec::new());
        TableId::new(self.tables.len() - 1)
    }

    /// The number of the row, if it is new.
    pub(super) fn add_row(
        &mut self,
        table: TableId,
        row: &[TermId],
        atom: Option<AtomId>,
    ) -> Result<Option<u32>, Exceeded> {
        let (number, new) = self.tables[table].rows.insert(row);
        if new {
            self.budget.row(row.len())?;
            self.row_atoms[table].extend(atom);
        }
        Ok(new.then_some(number))
    }

    fn offer(&mut self, atom: AtomId, pattern: &Pattern, table: TableId) -> Result<Option<u32>, Exceeded> {
        self.budget.step(1)?;
        let mut values = Tuple::from_elem(UNBOUND, pattern.variables);
        if !self.terms.all_match(&pattern.atom.args, self.args(atom), &mut values) {
            return Ok(None);
        }
        self.add_row(table, &values[..pattern.width], (pattern.width == pattern.variables).then_some(atom))
    }

    fn build(&mut self, atom: &Atom, values: &[TermId]) -> Result<Tuple, Exceeded> {
        let mut tuple = Tuple::new();
        tuple.push(atom.relation.0);
        for arg in &atom.args {
            tuple.push(self.terms.build(arg, values, &mut self.budget)?);
        }
        Ok(tuple)
    }
}

/// The variables in `terms`, each once, in the order of first appearance.
pub(super) fn variables_of<'t>(terms: impl IntoIterator<Item = &'t Term>) -> Vec<Variable> {
    variables(terms).collect::<FxIndexSet<_>>().into_iter().collect()
}
