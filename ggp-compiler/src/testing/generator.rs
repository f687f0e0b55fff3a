//! Random valid rule sheets, for property tests.
//!
//! Every argument has a finite sort, so a sheet grounds. A rule negates only relations that are already complete, so
//! it is stratified. A step counter ends every match. A role may have two scores or none, and rarely no move.

use std::fmt::Write;

use ggp_core::Rng;

/// A small game in prefix KIF, one sentence a line. A seed gives the same text everywhere.
pub(crate) fn random_sheet(seed: u64) -> String {
    let mut rng = Rng::new(seed);
    let (roles, size) = (1 + rng.below(3), 2 + rng.below(3));
    let mut sheet = Generator { rng, roles, size, readable: Vec::new(), names: 0, text: String::new() };
    sheet.tables();
    let fluents = sheet.fluents();
    let has_board = sheet.one_in(2);
    if has_board {
        sheet.board();
    }
    sheet.views(3);
    let actions = sheet.legal_moves(has_board);
    sheet.terminal();
    sheet.views(1);
    sheet.goals();
    sheet.readable.extend(actions.iter().cloned());
    sheet.views(2);
    sheet.updates(&fluents, &actions);
    if sheet.one_in(2) {
        sheet.percepts(&actions);
    }
    sheet.text
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Role,
    /// A coordinate, ordered by `succ`.
    Index,
    /// A constant, or a term such as `(box ring)`.
    Piece,
    /// `(at INDEX INDEX)`.
    Place,
}

/// An atom with a `_` for each argument.
#[derive(Clone)]
struct Shape {
    template: String,
    sorts: Vec<Sort>,
}

impl Shape {
    fn new(template: &str, sorts: &[Sort]) -> Self {
        Self { template: template.to_owned(), sorts: sorts.to_vec() }
    }

    fn inside(&self, keyword: &str) -> Self {
        Self::new(&format!("({keyword} {})", self.template), &self.sorts)
    }

    /// As the move of a role, which becomes the first argument.
    fn played(&self, keyword: &str) -> Self {
        Self::new(&format!("({keyword} _ {})", self.template), &[&[Sort::Role], &self.sorts[..]].concat())
    }

    fn fill(&self, args: &[String]) -> String {
        args.iter().fold(self.template.clone(), |text, arg| text.replacen('_', arg, 1))
    }
}

/// The sorts of a rule's bound variables, `?v0` and up.
type Scope = Vec<Sort>;

struct Generator {
    rng: Rng,
    roles: usize,
    size: usize,
    /// The relations whose rules are all written.
    readable: Vec<Shape>,
    names: usize,
    text: String,
}

/// The parts of a sheet.
impl Generator {
    fn tables(&mut self) {
        let roles = self.roles;
        (0..roles).for_each(|role| self.say(format_args!("(role p{role})")));
        (0..roles).for_each(|role| self.say(format_args!("(after p{role} p{})", (role + 1) % roles)));
        (1..=self.size).for_each(|index| self.say(format_args!("(index {index})")));
        (1..self.size).for_each(|index| self.say(format_args!("(succ {index} {})", index + 1)));
        self.readable.push(Shape::new("(role _)", &[Sort::Role]));
        self.readable.push(Shape::new("(after _ _)", &[Sort::Role, Sort::Role]));
        self.readable.push(Shape::new("(index _)", &[Sort::Index]));
        self.readable.push(Shape::new("(succ _ _)", &[Sort::Index, Sort::Index]));
        for _ in 0..=self.rng.below(2) {
            let table = self.shape("table", 1);
            self.facts(&table, 6);
            self.readable.push(table);
        }
        self.views(1);
    }

    fn fluents(&mut self) -> Vec<Shape> {
        self.say("(init (turn p0))");
        self.say("(<= (next (turn ?q)) (true (turn ?p)) (after ?p ?q))");
        self.readable.push(Shape::new("(true (turn _))", &[Sort::Role]));
        let mut fluents: Vec<Shape> = (0..=self.rng.below(3)).map(|_| self.shape("fluent", 0)).collect();
        let has_network = self.one_in(2);
        fluents.extend(has_network.then(|| Shape::new("(link _ _)", &[Sort::Index, Sort::Index])));
        for fluent in &fluents {
            self.facts(&fluent.inside("init"), 4);
            self.readable.push(fluent.inside("true"));
        }
        if has_network {
            self.say("(<= (path ?x ?y) (true (link ?x ?y)))");
            self.say_one_of(&[
                "(<= (path ?x ?z) (path ?x ?y) (true (link ?y ?z)))",
                "(<= (path ?x ?z) (true (link ?x ?y)) (path ?y ?z))",
                "(<= (path ?x ?z) (path ?x ?y) (path ?y ?z))",
            ]);
            self.readable.push(Shape::new("(path _ _)", &[Sort::Index, Sort::Index]));
        }
        fluents
    }

    /// A grid whose cells each hold one thing, with the idioms of published board games.
    fn board(&mut self) {
        self.say("(<= (init (cell ?x ?y blank)) (index ?x) (index ?y))");
        self.say("(<= (next (cell ?x ?y ?p)) (does ?p (mark ?x ?y)))");
        self.say_one_of(&[
            "(<= (next (cell ?x ?y ?c)) (true (cell ?x ?y ?c)) (not (marked ?x ?y)))",
            "(<= (next (cell ?x ?y ?c)) (true (cell ?x ?y ?c)) (does ?p (mark ?m ?n)) (or (distinct ?x ?m) (distinct ?y ?n)))",
        ]);
        self.say("(<= (marked ?x ?y) (does ?p (mark ?x ?y)))");
        self.say("(<= (beside ?x ?y ?m ?y) (index ?y) (or (succ ?x ?m) (succ ?m ?x)))");
        self.say("(<= (beside ?x ?y ?x ?n) (index ?x) (or (succ ?y ?n) (succ ?n ?y)))");
        self.say("(<= (owns ?p ?x ?y) (true (cell ?x ?y ?p)) (role ?p))");
        self.say("(<= (joined ?p 1 ?y) (owns ?p 1 ?y))");
        self.say_one_of(&[
            "(<= (joined ?p ?m ?n) (joined ?p ?x ?y) (beside ?x ?y ?m ?n) (owns ?p ?m ?n))",
            "(<= (joined ?p ?m ?n) (owns ?p ?x ?y) (succ ?x ?m) (succ ?y ?n) (owns ?p ?m ?n))",
        ]);
        self.readable.push(Shape::new("(true (cell _ _ blank))", &[Sort::Index, Sort::Index]));
        self.readable.push(Shape::new("(owns _ _ _)", &[Sort::Role, Sort::Index, Sort::Index]));
        self.readable.push(Shape::new("(joined _ _ _)", &[Sort::Role, Sort::Index, Sort::Index]));
    }

    /// Up to `most` groups of one or two relations, which may be recursive.
    fn views(&mut self, most: usize) {
        for _ in 0..self.rng.below(most + 1) {
            let group: Vec<Shape> = (0..=self.rng.below(2)).map(|_| self.shape("view", 0)).collect();
            for view in &group {
                self.rule(view, None);
                for _ in 0..self.rng.below(3) {
                    let recursive = self.rng.choose(&group).filter(|_| self.rng.below(3) > 0);
                    self.rule(view, recursive);
                }
            }
            self.readable.extend(group);
        }
    }

    /// Returns the `does` atoms.
    fn legal_moves(&mut self, has_board: bool) -> Vec<Shape> {
        let guard = if self.one_in(3) { "(role ?p)" } else { "(true (turn ?p))" };
        let mut actions: Vec<Shape> = (0..=self.rng.below(2)).map(|_| self.shape("act", 0)).collect();
        for action in &actions {
            let offer = action.played(&self.name("offer"));
            (0..=self.rng.below(2)).for_each(|_| self.rule(&offer, None));
            let args: Vec<String> =
                (0..offer.sorts.len()).map(|at| if at == 0 { "?p".into() } else { format!("?a{at}") }).collect();
            self.say(format_args!("(<= {} {guard} {})", action.played("legal").fill(&args), offer.fill(&args)));
        }
        if has_board {
            self.say(format_args!("(<= (legal ?p (mark ?x ?y)) {guard} (true (cell ?x ?y blank)))"));
            actions.push(Shape::new("(mark _ _)", &[Sort::Index, Sort::Index]));
        }
        // `able` reads `legal` and `legal` negates `able`: stratified by rule, but not by relation.
        for action in &actions {
            let args: Vec<String> = (0..=action.sorts.len()).map(|at| format!("?a{at}")).collect();
            self.say(format_args!("(<= (able ?a0) {})", action.played("legal").fill(&args)));
        }
        match self.rng.below(12) {
            0 => self.say("(<= (legal ?p wait) (role ?p) (not (true (turn ?p))))"),
            1..4 => self.say("(<= (legal ?p wait) (role ?p))"),
            _ => self.say("(<= (legal ?p wait) (role ?p) (not (able ?p)))"),
        }
        actions.push(Shape::new("wait", &[]));
        self.readable.extend(actions.iter().map(|action| action.played("legal")));
        actions.iter().map(|action| action.played("does")).collect()
    }

    fn terminal(&mut self) {
        let length = 4 + self.rng.below(9);
        self.say("(init (step 0))");
        (0..length).for_each(|step| self.say(format_args!("(tick {step} {})", step + 1)));
        self.say("(<= (next (step ?n)) (true (step ?m)) (tick ?m ?n))");
        self.say(format_args!("(<= terminal (true (step {length})))"));
        if self.one_in(2) {
            self.rule(&Shape::new("sudden", &[]), None);
            self.say("(<= terminal sudden (not (true (step 0))) (not (true (step 1))))");
        }
        self.readable.push(Shape::new("terminal", &[]));
    }

    fn goals(&mut self) {
        self.rule(&Shape::new("(goal _ 100)", &[Sort::Role]), None);
        if self.one_in(3) {
            (1..=self.size).for_each(|index| self.say(format_args!("(worth {index} {})", index * 15)));
            self.rule(&Shape::new("(earns _ _)", &[Sort::Role, Sort::Index]), None);
            self.say("(<= (goal ?p ?v) (earns ?p ?i) (worth ?i ?v))");
        } else {
            self.say("(<= (goal ?p 0) (role ?p) (not (goal ?p 100)))");
        }
    }

    fn updates(&mut self, fluents: &[Shape], actions: &[Shape]) {
        for fluent in fluents {
            for _ in 0..=self.rng.below(2) {
                let cause = self.rng.choose(actions).filter(|_| self.rng.below(4) > 0);
                self.rule(&fluent.inside("next"), cause);
            }
            if !self.one_in(4) {
                let mut scope = fluent.sorts.clone();
                let args: Vec<String> = (0..scope.len()).map(|at| format!("?v{at}")).collect();
                let unless = self.rng.choose(actions).cloned().filter(|_| !self.one_in(4));
                let unless = unless.map_or(String::new(), |it| format!(" (not {})", self.atom(&it, &mut scope, false)));
                self.say(format_args!("(<= (next {0}) (true {0}){unless})", fluent.fill(&args)));
            }
        }
    }

    /// Some are static, and some read relations that play does not.
    fn percepts(&mut self, actions: &[Shape]) {
        self.views(1);
        for _ in 0..=self.rng.below(3) {
            let percept = self.shape("sign", 0).played("sees");
            match self.rng.below(6) {
                0 => self.facts(&percept, 2),
                1 => self.say_one_of(&[
                    "(<= (sees ?q (did ?m)) (does ?p ?m) (after ?p ?q))",
                    "(<= (sees p0 ?f) (true ?f))",
                    "(<= (sees p0 (soon ?f)) (next ?f) (not (true ?f)))",
                ]),
                _ => {
                    let cause = self.rng.choose(actions).filter(|_| self.rng.below(2) > 0);
                    self.rule(&percept, cause);
                }
            }
        }
    }
}

/// Rules and terms.
impl Generator {
    /// A safe rule for `head`, which reads `first` if there is one.
    fn rule(&mut self, head: &Shape, first: Option<&Shape>) {
        let mut scope = Scope::new();
        let mut body: Vec<String> = first.iter().map(|first| self.atom(first, &mut scope, true)).collect();
        for _ in body.len()..=self.rng.below(3) {
            let shape = self.any_readable();
            body.push(self.atom(&shape, &mut scope, true));
        }
        for (sort, domain) in [(Sort::Role, "role"), (Sort::Index, "index")] {
            if head.sorts.contains(&sort) && !scope.contains(&sort) {
                let (shape, variable) = (self.any_readable(), format!("?v{}", scope.len()));
                let other = self.atom(&shape, &mut vec![], false);
                let binder = format!("({domain} {variable})");
                body.push(if self.one_in(4) {
                    format!("(or (and {binder} {other}) (and {binder} (not {other})))")
                } else {
                    binder
                });
                scope.push(sort);
            }
        }
        for _ in 0..self.rng.below(3) {
            body.push(self.test(&mut scope, 2));
        }
        if self.one_in(30) {
            // Enough to multiply past what the front end expands in place.
            for _ in 0..4 {
                let branches: Vec<String> = (0..3).map(|_| self.test(&mut scope, 0)).collect();
                body.push(format!("(or {})", branches.join(" ")));
            }
        }
        self.rng.shuffle(&mut body);
        let head = self.atom(head, &mut scope, false);
        self.say(format_args!("(<= {head} {})", body.join(" ")));
    }

    /// A condition on bound variables.
    fn test(&mut self, scope: &mut Scope, depth: usize) -> String {
        let shape = self.any_readable();
        match self.rng.below(if depth == 0 { 5 } else { 9 }) {
            0..2 => format!("(not {})", self.atom(&shape, scope, false)),
            2 => self.atom(&shape, scope, false),
            3..5 => {
                let sort = self.rng.choose(scope).copied().unwrap_or(Sort::Index);
                let (left, right) = (self.term(sort, scope, false), self.term(sort, scope, false));
                let right = if left == right { self.term(sort, &mut vec![], false) } else { right };
                format!("(distinct {left} {right})")
            }
            5 => format!("(not {})", self.test(scope, depth - 1)),
            6 => format!("(and {} {})", self.test(scope, depth - 1), self.test(scope, depth - 1)),
            _ => format!("(or {} {})", self.test(scope, depth - 1), self.test(scope, depth - 1)),
        }
    }

    fn atom(&mut self, shape: &Shape, scope: &mut Scope, binds: bool) -> String {
        let mut args = Vec::new();
        for &sort in &shape.sorts {
            // An atom such as `(succ ?x ?x)` seldom holds, so it should be seldom written.
            let retries = if self.one_in(8) { 0 } else { 3 };
            let mut arg = self.term(sort, scope, binds);
            for _ in 0..retries {
                arg = if args.contains(&arg) { self.term(sort, scope, binds) } else { arg };
            }
            args.push(arg);
        }
        shape.fill(&args)
    }

    fn term(&mut self, sort: Sort, scope: &mut Scope, binds: bool) -> String {
        let bound: Vec<usize> = (0..scope.len()).filter(|&at| scope[at] == sort).collect();
        let spelled_out = self.one_in(if sort == Sort::Place { 2 } else { 8 });
        if !spelled_out && binds && scope.len() < 5 && (bound.is_empty() || !self.one_in(3)) {
            scope.push(sort);
            return format!("?v{}", scope.len() - 1);
        }
        match (self.rng.choose(&bound).filter(|_| !spelled_out), sort) {
            (Some(variable), _) => format!("?v{variable}"),
            (None, Sort::Role) => format!("p{}", self.rng.below(self.roles)),
            (None, Sort::Index) => (1 + self.rng.below(self.size)).to_string(),
            (None, Sort::Piece) => ["ring", "(box ring)", "(box (box coin))"][self.rng.below(3)].to_owned(),
            (None, Sort::Place) => self.atom(&Shape::new("(at _ _)", &[Sort::Index, Sort::Index]), scope, binds),
        }
    }

    fn facts(&mut self, shape: &Shape, most: usize) {
        for _ in 0..=self.rng.below(most) {
            let fact = self.atom(shape, &mut vec![], false);
            self.say(fact);
        }
    }

    /// A new name with up to two arguments.
    fn shape(&mut self, stem: &str, least_arity: usize) -> Shape {
        const SORTS: [Sort; 6] = [Sort::Role, Sort::Index, Sort::Index, Sort::Index, Sort::Piece, Sort::Place];
        let arity = [0, 1, 1, 2, 2][self.rng.below(5)].max(least_arity);
        let sorts: Vec<Sort> = (0..arity).map(|_| SORTS[self.rng.below(SORTS.len())]).collect();
        let name = self.name(stem);
        Shape { template: if arity == 0 { name } else { format!("({name}{})", " _".repeat(arity)) }, sorts }
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Favours the later relations, so that rules form chains and most read the state.
    fn any_readable(&mut self) -> Shape {
        let count = self.readable.len();
        self.readable[self.rng.below(count).max(self.rng.below(count))].clone()
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.rng.below(chances) == 0
    }

    fn say(&mut self, sentence: impl std::fmt::Display) {
        writeln!(self.text, "{sentence}").unwrap();
    }

    fn say_one_of(&mut self, sentences: &[&str]) {
        let index = self.rng.below(sentences.len());
        self.say(sentences[index]);
    }
}
