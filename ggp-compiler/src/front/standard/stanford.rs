//! Stanford's dialect, in which operations add and remove facts, and one role moves at a time.
//!
//! ```text
//! legal(go(X)) :- at(Y) & road(Y,X)     (<= (legal ?mover (go ?x)) (true (control ?mover)) (true (at ?y)) (road ?y ?x))
//! go(X) :: at(Y) ==> ~at(Y) & at(X)     (<= (next (at ?x)) (does ?mover (go ?x)) (true (at ?y)))
//!                                       (<= (removed (at ?y)) (does ?mover (go ?x)) (true (at ?y)))
//!                                       (<= (next (at ?a)) (true (at ?a)) (not (removed (at ?a))))
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::survey::{Survey, atoms, change_atoms, rename};
use crate::diagnostics::render::Diagnostic;
use crate::front::limits;
use crate::front::lower::{Lowered, call};
use crate::front::tree::{OPERATION, Shape, Signature, Tree, conjuncts};
use crate::rules::Span;
use crate::support::FxIndexMap;

/// The fact that says whose turn it is, and the move of every other role.
const CONTROL: &str = "control";
const WAIT: &str = "noop";

/// Epilog's other built-in relations. As undefined ones they would be false, and give another game.
const UNSUPPORTED: [&str; 13] = [
    "setofall",
    "member",
    "mutex",
    "symleq",
    "less",
    "greater",
    "geq",
    "matches",
    "submatches",
    "stringappend",
    "append",
    "length",
    "choose",
];

pub(super) fn translate<'a>(sentences: &mut Vec<Tree<'a>>, context: &mut Context<'a, '_>) {
    if !context.is_stanford {
        return;
    }
    // To the grammar a mistyped arrow is a name, and so a fact that cuts its operation in two.
    let arrow = sentences.iter().find(|it| ["=>", "->", "-->", "=="].iter().any(|arrow| it.calls(arrow, 0)));
    if let Some(arrow) = arrow {
        let fault = Diagnostic::error("an operation's arrow is `==>`").at(arrow.span.clone(), "here");
        context.report.add(fault.help("an operation is written `MOVE :: CONDITIONS ==> EFFECTS`"));
    }
    let mut rules = std::mem::take(sentences);
    let written = rules.extract_if(.., |sentence| sentence.is_operator(OPERATION)).collect::<Vec<_>>();
    let outcome = written.iter().map(Operation::of).collect::<Lowered<Vec<_>>>().and_then(|operations| {
        let mut translator = Translator::new(&rules, &operations, context);
        rules.into_iter().for_each(|rule| translator.rule(rule));
        operations.iter().try_for_each(|operation| translator.operation(operation))?;
        translator.finish()
    });
    match outcome {
        Ok(translated) => *sentences = translated,
        Err(fault) => context.report.add(*fault),
    }
    refuse_unsupported(sentences, context);
}

/// `HEAD :: CONDITIONS ==> EFFECTS`.
struct Operation<'t, 'a> {
    head: &'t Tree<'a>,
    name: Signature,
    conditions: &'t [Tree<'a>],
    effects: Vec<Effect<'t, 'a>>,
    span: &'t Span,
}

struct Effect<'t, 'a> {
    atom: &'t Tree<'a>,
    name: Signature,
    removes: bool,
}

impl<'t, 'a> Operation<'t, 'a> {
    fn of(sentence: &'t Tree<'a>) -> Lowered<Self> {
        let signature = |tree| call(tree).map(|(name, args)| (name.into_owned(), args.len()));
        let (head, rest) = sentence.args().split_first().expect("the grammar gives an operation a head");
        let (conditions, written) = rest.split_at(rest.len() - 1);
        let mut effects = Vec::new();
        for effect in conjuncts(written).into_iter().filter(|effect| !effect.calls("true", 0)) {
            let (atom, removes) = if let Shape::Not(atom) = effect.shape() { (atom, true) } else { (effect, false) };
            if matches!(atom.shape(), Shape::Not(_) | Shape::All(_) | Shape::Any(_)) {
                let fault = Diagnostic::error("this is not an effect").at(effect.span.clone(), "here");
                return Err(Box::new(fault.help("an effect is a fact, a fact under `~`, or an operation")));
            }
            effects.push(Effect { atom, name: signature(atom)?, removes });
        }
        Ok(Self { head, name: signature(head)?, conditions, effects, span: &sentence.span })
    }
}

/// A relation of the state.
struct Fact {
    /// Where its frame rule points: at the first removal, or else at the first mention.
    span: Span,
    is_removed: bool,
    can_hold: bool,
}

struct Translator<'c, 'a, 'r> {
    context: &'c mut Context<'a, 'r>,
    views: Survey,
    facts: FxIndexMap<Signature, Fact>,
    /// An `init` whose fact is a variable. Any relation without rules may then be one of the state.
    open_init: Option<Span>,
    /// The operations that are effects, each with the relation that says that it happens, and its first head.
    invoked: FxIndexMap<Signature, (String, Span)>,
    /// What `legal` offers. `None` stands for a variable.
    moves: FxHashSet<Option<Signature>>,
    /// The sheet's own relations that have the name of a keyword of GDL.
    renamed: FxHashMap<Signature, String>,
    first_legal: Option<Span>,
    second_role: Option<Span>,
    mover: String,
    removed: String,
    copied: usize,
    output: Vec<Tree<'a>>,
}

impl<'c, 'a, 'r> Translator<'c, 'a, 'r> {
    fn new(rules: &[Tree<'a>], operations: &[Operation<'_, 'a>], context: &'c mut Context<'a, 'r>) -> Self {
        let (mover, removed) = (format!("?{}", context.unused("mover")), context.new_relation("removed"));
        let (facts, invoked, moves, renamed, output) = Default::default();
        let (views, open_init, first_legal) = (Survey::of(rules), None, None);
        let mut this = Self {
            context,
            views,
            facts,
            open_init,
            invoked,
            moves,
            renamed,
            first_legal,
            second_role: rules.iter().filter(|rule| rule.calls("role", 1)).nth(1).map(|rule| rule.span.clone()),
            mover,
            removed,
            copied: 0,
            output,
        };
        rules.iter().for_each(|rule| this.note_rule(rule));

        let first_rules: FxHashMap<_, _> = operations.iter().rev().map(|it| (&it.name, &it.head.span)).collect();
        for effect in operations.iter().flat_map(|it| &it.effects) {
            match first_rules.get(&effect.name).filter(|_| !effect.removes) {
                Some(_) if this.invoked.contains_key(&effect.name) => {}
                Some(&span) => {
                    let relation = this.context.new_relation(&format!("do_{}", effect.name.0));
                    this.invoked.insert(effect.name.clone(), (relation, span.clone()));
                }
                None => {
                    let fact = this.fact(effect.name.clone(), &effect.atom.span);
                    fact.can_hold |= !effect.removes;
                    if effect.removes && !std::mem::replace(&mut fact.is_removed, true) {
                        fact.span = effect.atom.span.clone();
                    }
                }
            }
        }
        let is_legal_read = |conditions| atoms(conditions, this.views.counts()).any(|atom| atom.calls("legal", 1));
        if rules.iter().map(Tree::body).chain(operations.iter().map(|it| it.conditions)).any(is_legal_read) {
            this.renamed.insert(("legal".to_owned(), 1), this.context.unused("legal_move"));
        }
        this
    }

    fn fact(&mut self, name: Signature, span: &Span) -> &mut Fact {
        self.facts.entry(name).or_insert_with(|| Fact { span: span.clone(), is_removed: false, can_hold: false })
    }

    fn note_rule(&mut self, rule: &Tree<'a>) {
        let Some((head, (name, args))) = rule.head().and_then(|head| Some((head, head.as_call()?))) else { return };
        match (&*name, args) {
            ("init", [fact]) => match fact.signature() {
                Some(name) => self.fact(name, &fact.span).can_hold = true,
                None => self.open_init = Some(head.span.clone()),
            },
            ("base", [fact]) => fact.signature().into_iter().for_each(|name| _ = self.fact(name, &fact.span)),
            ("legal", [action]) => {
                self.moves.insert(action.signature());
                self.first_legal.get_or_insert(head.span.clone());
            }
            ("next" | "does" | "true" | "legal", _) if !self.renamed.contains_key(&(name.to_string(), args.len())) => {
                self.renamed.insert((name.to_string(), args.len()), self.context.unused(&format!("{name}_helper")));
                if matches!((&*name, args.len()), ("next" | "true", 1) | ("does" | "legal", 2)) {
                    let warning = Diagnostic::warning(format!("this `{name}` is no keyword in Stanford's dialect"))
                        .at(head.span.clone(), "taken as an ordinary relation")
                        .note("a sheet with `::` has `legal(MOVE)`, and only its operations change the state");
                    self.context.report.add(warning);
                }
            }
            _ => {}
        }
    }

    /// Makes conditions read the state through `true`.
    fn read(&self, conditions: &mut [Tree<'a>]) {
        change_atoms(conditions, self.views.counts(), &mut |atom| {
            let Some(name) = atom.signature().filter(|name| !self.views.defines(name)) else { return };
            let may_be_fact = self.open_init.is_some()
                && !matches!(&*name.0, "distinct" | "true" | "does")
                && !super::numbers::is_built_in(atom, &self.views);
            match (&*name.0, name.1) {
                ("true", 0) => *atom = Tree::list("and", [], &atom.span),
                ("false", 0) => *atom = Tree::list("or", [], &atom.span),
                _ if may_be_fact || self.facts.contains_key(&name) => *atom = holds(atom.clone()),
                _ => {}
            }
        });
    }

    fn mover(&self, span: &Span) -> Tree<'a> {
        Tree::variable(self.mover.clone(), span)
    }

    fn has_control(&self) -> bool {
        let control = (CONTROL.to_owned(), 1);
        self.views.defines(&control)
            || self.open_init.is_some() && self.second_role.is_some()
            || self.facts.get(&control).is_some_and(|it| it.can_hold)
    }

    /// The condition that it is the mover's turn. In a puzzle that does not say, it always is.
    fn in_control(&self, span: &Span) -> Tree<'a> {
        let mut condition = [Tree::apply(if self.has_control() { CONTROL } else { "role" }, [self.mover(span)], span)];
        self.read(&mut condition);
        let [condition] = condition;
        condition
    }

    /// The rule that offers `action` to the role in control.
    fn offer(&self, action: Tree<'a>, body: &[Tree<'a>], head: &Span, span: &Span) -> Tree<'a> {
        let legal = Tree::apply("legal", [self.mover(head), action], head);
        Tree::rule(legal, [self.in_control(head)].into_iter().chain(body.iter().cloned()), span)
    }

    /// Adds a sentence whose names are still the author's.
    fn push(&mut self, sentence: Tree<'a>) {
        let mut sentences = [sentence];
        rename(&mut sentences, self.views.counts(), &self.renamed);
        self.output.extend(sentences);
    }

    fn rule(&mut self, mut rule: Tree<'a>) {
        rule.split_rule_mut().into_iter().for_each(|(_, body)| self.read(body));
        self.push(rule);
        // Unless a rule reads `legal`, its rules need no relation of their own.
        if let Some(rule) = self.output.pop_if(|rule| rule.head().is_some_and(|head| head.calls("legal", 1)))
            && let Some((head, body)) = rule.split_rule()
        {
            self.output.push(self.offer(head.args()[0].clone(), body, &head.span, &rule.span));
        }
    }

    /// The conditions under which a role has just made the move `action`.
    fn played(&self, action: &Tree<'a>) -> Vec<Tree<'a>> {
        let does = Tree::apply("does", [self.mover(&action.span), action.clone()], &action.span);
        [does].into_iter().chain(action.calls(WAIT, 0).then(|| self.in_control(&action.span))).collect()
    }

    /// The atom that says that an operation happens as an effect, if it ever does.
    fn invocation(&self, name: &Signature, atom: &Tree<'a>) -> Option<Tree<'a>> {
        self.invoked.get(name).map(|(relation, _)| Tree::apply(relation, atom.args().to_vec(), &atom.span))
    }

    fn operation(&mut self, operation: &Operation<'_, 'a>) -> Lowered<()> {
        let Operation { head, name, span, .. } = operation;
        let mut conditions = operation.conditions.to_vec();
        self.read(&mut conditions);
        change_atoms(&mut conditions, self.views.counts(), &mut |atom| {
            atom.signature().and_then(|it| self.renamed.get(&it)).into_iter().for_each(|name| atom.rename(name));
        });
        let mut body = self.invocation(name, head).map_or_else(|| self.played(head), |atom| vec![atom]);
        body.append(&mut conditions);

        let size: usize = body.iter().map(|condition| condition.parts().count()).sum();
        self.copied = self.copied.saturating_add(size.saturating_mul(operation.effects.len()));
        if self.copied > limits::EXPANSION {
            let message = format!("expanding operations copies more terms than the limit of {}", limits::EXPANSION);
            return Err(Box::new(Diagnostic::error(message).at(head.span.clone(), "in this one")));
        }
        let mentioned: FxHashSet<_> = body.iter().flat_map(Tree::variables).map(|(key, _)| key).collect();
        for &Effect { atom, ref name, removes } in &operation.effects {
            let conclude = |relation| Tree::apply(relation, [atom.clone()], &atom.span);
            let head = if removes {
                conclude(&self.removed)
            } else {
                self.invocation(name, atom).unwrap_or_else(|| conclude("next"))
            };
            // A removal with a variable of its own takes every fact that fits.
            let any =
                (removes && atom.variables().any(|(key, _)| !mentioned.contains(&key))).then(|| holds(atom.clone()));
            self.output.push(Tree::rule(head, body.iter().cloned().chain(any), span));
        }
        Ok(())
    }

    /// Adds the rules that the dialect leaves unsaid.
    fn finish(mut self) -> Lowered<Vec<Tree<'a>>> {
        let mut variables = Vec::new();
        let mut any = |(name, arity): &Signature, span: &Span, context: &mut Context<'a, '_>| {
            variables.resize_with(variables.len().max(*arity), || format!("?{}", context.unused("x_")));
            Tree::apply(name, variables[..*arity].iter().map(|it| Tree::variable(it.clone(), span)), span)
        };
        for (name, (_, span)) in &self.invoked {
            if self.moves.contains(&None) || self.moves.contains(&Some(name.clone())) {
                let action = any(name, span, self.context);
                self.output.extend(self.invocation(name, &action).map(|it| Tree::rule(it, self.played(&action), span)));
            }
        }
        for (name, Fact { span, is_removed, can_hold }) in &self.facts {
            let fact = any(name, span, self.context);
            let is_asked = self.views.defines(name) || fact.calls("terminal", 0) || fact.calls("goal", 2);
            if *can_hold && is_asked {
                let mut view = fact.clone();
                self.renamed.get(name).into_iter().for_each(|name| view.rename(name));
                self.output.push(Tree::rule(view, [holds(fact.clone())], span));
            }
            if *can_hold && self.open_init.is_none() {
                self.output.push(self.frame(fact, *is_removed));
            }
        }
        if let Some(span) = &self.open_init {
            let fact = self.context.new_variable("fact", span);
            self.output.push(self.frame(fact, true));
        }
        self.add_turns()?;
        Ok(self.output)
    }

    /// The rule by which a fact persists.
    fn frame(&self, fact: Tree<'a>, is_removed: bool) -> Tree<'a> {
        let span = fact.span.clone();
        let stays = is_removed.then(|| Tree::apply(&self.removed, [fact.clone()], &span).negated());
        Tree::rule(Tree::apply("next", [fact.clone()], &span), [holds(fact)].into_iter().chain(stays), &span)
    }

    fn add_turns(&mut self) -> Lowered<()> {
        let Some(span) = &self.first_legal.clone() else { return Ok(()) };
        if let Some(relation) = self.renamed.get(&("legal".to_owned(), 1)).cloned() {
            let action = self.context.new_variable("any_move", span);
            self.output.push(self.offer(action.clone(), &[Tree::apply(&relation, [action], span)], span, span));
        }
        let Some(second) = &self.second_role else { return Ok(()) };
        if !self.has_control() {
            let fault = Diagnostic::error("nothing says whose turn it is")
                .at(second.clone(), "there are several roles")
                .help("in Stanford's dialect `legal` is for the role in `control`, as in `init(control(white))`");
            return Err(Box::new(fault));
        }
        let head = Tree::apply("legal", [self.mover(span), Tree::word(WAIT, span)], span);
        let body = [Tree::apply("role", [self.mover(span)], span), self.in_control(span).negated()];
        self.output.push(Tree::rule(head, body, span));
        Ok(())
    }
}

fn holds(fact: Tree<'_>) -> Tree<'_> {
    let span = fact.span.clone();
    Tree::apply("true", [fact], &span)
}

/// Refuses what play needs of Epilog and ggp lacks.
fn refuse_unsupported(sentences: &[Tree<'_>], context: &mut Context<'_, '_>) {
    let survey = Survey::of(sentences);
    let needed = survey.needed();
    for sentence in
        sentences.iter().filter(|it| it.head().and_then(Tree::signature).is_some_and(|it| needed.contains(&it)))
    {
        for atom in atoms(sentence.body(), survey.counts()) {
            if let Some((name, _)) =
                atom.as_call().filter(|(it, _)| UNSUPPORTED.contains(&&**it) && !survey.defines_name(it))
            {
                let fault = Diagnostic::error(format!("ggp does not have Epilog's built-in `{name}`"))
                    .at(atom.span.clone(), "play depends on this")
                    .help("define it with rules, or use `evaluate`, `leq`, `same`, `distinct` or `countofall`");
                context.report.add(fault);
            }
        }
        let is_list = |part: &&Tree<'_>| context.text[part.span.clone()].starts_with('[') && part.items().is_empty();
        if let Some(list) = sentence.parts().find(is_list) {
            let fault =
                Diagnostic::error("ggp does not read Epilog's lists").at(list.span.clone(), "a list starts here");
            context.report.add(fault.help("write `[a,b]` as a term, such as `cons(a,cons(b,nil))`"));
        }
    }
}
