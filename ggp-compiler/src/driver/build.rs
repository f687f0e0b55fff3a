//! Compiles rule sheets from a build script.

use std::collections::BTreeMap;
use std::env;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::cache::{Contents, Module, Recipe};
use crate::emit::names::{check_module_name, module_name};
use crate::files::folder::{self, ListedGame};
use crate::files::output::{FileKind, OutputFile};
use crate::{Error, ErrorKind, Sheet};

/// The file in `OUT_DIR` that `include_games!` reads, and the name that it gives the runtime.
const OUTPUT: &str = "ggp_games.rs";
const RUNTIME: &str = "super::ggp_games_runtime";
/// The same for the macro that brings in the interpreter.
const INTERPRETER: &str = "super::ggp_games_interpreter";
/// The folder beside that file, with a file for each module.
pub(super) const MODULE_FOLDER: &str = "ggp_games";

/// What [`Build`] or [`compile_repertoire`](crate::compile_repertoire) writes.
const MODULES: FileKind = FileKind::new("the output of a build script", |text| {
    ["#[path", "pub mod ", "mod game_", "fn compiled_games"].iter().any(|opening| text.starts_with(opening))
});

/// From a build script, compiles each `.kif`, `.gdl` and `.hrf` file of a folder to a module.
///
/// `ggp::include_games!()` or `ggp_runtime::include_games!()` then declares the modules.
/// [`Build`] chooses files and names.
///
/// ```no_run
/// fn main() -> Result<(), ggp_compiler::Error> {
///     ggp_compiler::compile_dir("games")
/// }
/// ```
pub fn compile_dir(folder: impl AsRef<Path>) -> Result<(), Error> {
    Build::new().dir(folder).compile()
}

/// The games that a build script compiles. Paths start at the package's folder.
///
/// A module is named after its file: `connect-four.kif` and `connectFour.kif` both give `connect_four`.
///
/// ```no_run
/// fn main() -> Result<(), ggp_compiler::Error> {
///     ggp_compiler::Build::new().dir("games").file("../hex.kif").file_as("games/8puzzle.kif", "puzzle").compile()
/// }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing happens before `compile`"]
pub struct Build {
    folders: Vec<PathBuf>,
    inputs: Vec<Input>,
    /// Whether the latest addition was one sheet, which [`Build::constants`] then applies to.
    ends_with_a_sheet: bool,
    has_stray_constants: bool,
    in_full: bool,
}

#[derive(Clone, Debug)]
struct Input {
    path: PathBuf,
    /// What the module is named after, unless a name was chosen. In a repository that is the game's key.
    file_name: PathBuf,
    module: Option<String>,
    /// The rules, if they are not to be read from `path`.
    text: Option<String>,
    network: Option<PathBuf>,
    constants: Vec<(String, i32)>,
}

impl Build {
    /// No games.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the games of a folder, as [`folder::list`] finds them, with their [trained networks](folder::networks).
    pub fn dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.folders.push(folder.as_ref().to_owned());
        self.ends_with_a_sheet = false;
        self
    }

    /// Adds a file.
    pub fn file(self, path: impl AsRef<Path>) -> Self {
        self.with(Input::at(path.as_ref()))
    }

    /// Adds a file and names its module. If [`dir`](Self::dir) finds the same file, only this counts.
    pub fn file_as(self, path: impl AsRef<Path>, module: &str) -> Self {
        self.with(Input { module: Some(module.to_owned()), ..Input::at(path.as_ref()) })
    }

    /// Adds rules that are in no file, as if they were in one called `name`.
    pub fn text(self, name: &str, rules: &str) -> Self {
        self.with(Input { text: Some(rules.to_owned()), ..Input::at(name.as_ref()) })
    }

    /// Adds a file, with a network from `ggp train GAME default` built into its module.
    pub fn file_with_network(self, path: impl AsRef<Path>, network: impl AsRef<Path>) -> Self {
        self.with(Input { network: Some(network.as_ref().to_owned()), ..Input::at(path.as_ref()) })
    }

    /// Sets [constants](Sheet::with_constants) of the file or text that was added last.
    ///
    /// ```no_run
    /// fn main() -> Result<(), ggp_compiler::Error> {
    ///     let both = ggp_compiler::Build::new().file("kalah.kif").file_as("kalah.kif", "small");
    ///     both.constants([("pits", 4), ("seeds", 3)]).compile()
    /// }
    /// ```
    pub fn constants(mut self, values: impl IntoIterator<Item = (impl Into<String>, i32)>) -> Self {
        match self.inputs.last_mut().filter(|_| self.ends_with_a_sheet) {
            Some(input) => input.constants.extend(values.into_iter().map(|(name, value)| (name.into(), value))),
            None => self.has_stray_constants = true,
        }
        self
    }

    /// Compiles each sheet however long that takes. Otherwise a very large one is loaded at first use, with fewer types.
    pub fn in_full(self) -> Self {
        Self { in_full: true, ..self }
    }

    fn with(mut self, input: Input) -> Self {
        self.inputs.push(input);
        self.ends_with_a_sheet = true;
        self
    }

    /// Writes the modules, and passes the sheets' warnings to Cargo. The error has the faults of all sheets.
    ///
    /// Cargo runs the script again when a sheet is edited, added or removed, and then only that sheet is compiled. One that
    /// is too large gets a module that loads it at first use, and a warning. A script calls this once.
    pub fn compile(self) -> Result<(), Error> {
        write_output(|out, tell_cargo| self.generate(out, tell_cargo))
    }

    fn generate(mut self, out: &Path, tell_cargo: &mut dyn FnMut(String)) -> Result<String, Error> {
        if self.has_stray_constants {
            return Err(
                fault("`constants` are for one sheet").with(|it| it.help("call it after `file`, `file_as` or `text`"))
            );
        }
        let files = self.inputs.iter().filter(|input| input.text.is_none()).map(|input| &input.path);
        self.folders
            .iter()
            .chain(files)
            .chain(self.inputs.iter().flat_map(|input| &input.network))
            .for_each(|path| tell_cargo(format!("rerun-if-changed={}", path.display())));
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let files = self.inputs.iter().enumerate().filter(|(_, input)| input.text.is_none());
        let mut known: BTreeMap<PathBuf, usize> = files.map(|(place, input)| (real(&input.path), place)).collect();
        let (mut modules, mut faults) = (BTreeMap::new(), Vec::new());
        for folder in &self.folders {
            let (games, mut networks) = (folder::list(folder)?.into_games(), folder::networks(folder)?);
            if games.is_empty() {
                tell_cargo(format!("warning={}", folder::describe_empty(folder)));
            }
            for ListedGame { file_name, path, .. } in games {
                let Ok(path) = path.map_err(|error| faults.push(error)) else { continue };
                let place = *known.entry(real(&path)).or_insert_with(|| {
                    self.inputs.push(Input { file_name: (&file_name).into(), ..Input::at(&path) });
                    self.inputs.len() - 1
                });
                let network = &mut self.inputs[place].network;
                *network = network.take().or(networks.remove(&file_name));
            }
        }

        for input in &self.inputs {
            match input.module_name().map(|name| (modules.insert(name.clone(), input), name)) {
                Ok((None, _)) => {}
                Ok((Some(other), name)) => {
                    let (a, b) = (other.path.display(), input.path.display());
                    faults.push(input.misnamed(format_args!("{a} and {b} would both be the module `{name}`")));
                }
                Err(error) => faults.push(error),
            }
        }
        let mut text = String::new();
        for (name, input) in modules {
            let file = format!("{MODULE_FOLDER}/{name}.rs");
            match input.write(&out.join(&file), self.in_full, tell_cargo) {
                Ok(()) => text += &format!("#[path = {file:?}]\npub mod {name};\n"),
                Err(error) => faults.push(error),
            }
        }
        faults.into_iter().reduce(Error::and).map_or(Ok(text), Err)
    }
}

impl Input {
    fn at(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            file_name: path.to_owned(),
            module: None,
            text: None,
            network: None,
            constants: Vec::new(),
        }
    }

    fn module_name(&self) -> Result<String, Error> {
        let name = match &self.module {
            Some(name) => check_module_name(name).map(|()| name.clone()),
            None => module_name(&self.file_name),
        };
        name.map_err(|why| self.misnamed(format_args!("cannot name a module for {}: {why}", self.path.display())))
    }

    fn misnamed(&self, message: impl Display) -> Error {
        let path = &self.path;
        fault(message).with(|it| it.help(format!("choose a name with `ggp_compiler::Build::file_as({path:?}, NAME)`")))
    }

    fn write(&self, file: &Path, in_full: bool, tell_cargo: &mut dyn FnMut(String)) -> Result<(), Error> {
        let sheet = match &self.text {
            Some(text) => Sheet::parse(&self.path.to_string_lossy(), text)?,
            None => Sheet::read(&self.path)?,
        };
        let sheet = sheet.with_constants(self.constants.iter().cloned())?;
        // Cargo puts its own "warning" before each line.
        let mut warn = |text: String| text.lines().for_each(|line| tell_cargo(format!("warning={line}")));
        sheet.warnings().iter().for_each(|warning| warn(warning.reason()));
        let module = write_module(&Recipe::new(&sheet, self.network.as_deref(), in_full), file)?;
        module.note(&sheet).into_iter().for_each(warn);
        Ok(())
    }
}

/// Makes `file` the module of `recipe`, unless it is already.
pub(super) fn write_module(recipe: &Recipe<'_>, file: &Path) -> Result<Module, Error> {
    if let Some(module) = recipe.read(file) {
        return Ok(module);
    }
    let module = match in_other_builds(file).iter().find_map(|other| recipe.read(other)) {
        Some(module) => module,
        None => recipe.make(|contents| match contents {
            Contents::Compiled(compilation) => compilation.to_rust(RUNTIME),
            Contents::Rules { may_compile } => recipe.sheet.to_interpreted_rust(RUNTIME, INTERPRETER, may_compile),
        })?,
    };
    recipe.write(file, &module).map_err(|cause| fault(format_args!("cannot write {}: {cause}", file.display())))?;
    Ok(module)
}

/// Where other runs of the script would have put `file`, which is `BUILD/out/ggp_games/NAME.rs`.
///
/// Cargo gives it a new folder, beside the others, for each set of features, and often for `check`, `clippy` and `doc`.
fn in_other_builds(file: &Path) -> Vec<PathBuf> {
    let places = || {
        let build = file.ancestors().nth(2).filter(|out| out.ends_with("out"))?.parent()?;
        let (within, builds) = (file.strip_prefix(build).ok()?, std::fs::read_dir(build.parent()?).ok()?);
        Some(builds.flatten().map(|other| other.path().join(within)).collect())
    };
    places().unwrap_or_default()
}

/// Writes the file that `include_games!` reads. `generate` gives its text, given its folder, and may pass instructions to Cargo.
pub(crate) fn write_output(
    generate: impl FnOnce(&Path, &mut dyn FnMut(String)) -> Result<String, Error>,
) -> Result<(), Error> {
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    let folder = env::var_os("OUT_DIR").ok_or_else(|| fault("OUT_DIR is not set: call this from build.rs"))?;
    if HAS_RUN.swap(true, Ordering::Relaxed) {
        return Err(
            fault("this script has compiled its games already").with(|it| it.help("add them all to one `Build`"))
        );
    }
    let file = OutputFile::claim(Path::new(&folder).join(OUTPUT), MODULES, &[]).map_err(fault)?;
    file.write(generate(Path::new(&folder), &mut |instruction| println!("cargo::{instruction}"))?).map_err(fault)
}

fn fault(message: impl Display) -> Error {
    Error::plain(ErrorKind::Fault, message)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const RULES: &str = "(role solo) (legal solo wait) (<= terminal (true done)) (next done) (goal solo 100)";

    fn folder(files: &[&str]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|file| fs::write(folder.path().join(file), RULES).unwrap());
        folder
    }

    fn error(build: Build) -> String {
        generate(build).unwrap_err().to_string()
    }

    fn generate(build: Build) -> Result<String, Error> {
        build.generate(tempfile::tempdir().unwrap().path(), &mut |_| {})
    }

    #[test]
    fn one_sheet_gives_a_module_for_each_setting_of_its_constants() {
        let (games, out) = (folder(&[]), folder(&[]));
        let file = games.path().join("pick.hrf");
        fs::write(&file, "#const n = 2 role(r) legal(pick(1..n)) pick(X) :: over terminal :- over goal(r,0)").unwrap();
        let build = Build::new().dir(&games).file(&file).file_as(&file, "wide").constants([("n", 7)]);
        build.clone().generate(out.path(), &mut drop).unwrap();
        let has_seven = |name| fs::read_to_string(out.path().join(MODULE_FOLDER).join(name)).unwrap().contains("n = 7");
        assert_eq!(["pick.rs", "wide.rs"].map(has_seven), [false, true]);
        assert!(build.dir(&games).constants([("n", 3)]).generate(out.path(), &mut drop).is_err());
        assert!(Build::new().dir(&games).generate(out.path(), &mut drop).unwrap().contains("pub mod pick"));
    }

    #[test]
    fn only_an_edited_sheet_is_compiled_again_and_one_that_is_too_large_gets_a_note_each_time() {
        let (games, out) = (folder(&["kept.kif", "edited.kif"]), folder(&[]));
        let endless = format!("{RULES} (init (n 0)) (<= (next (n (s ?x))) (true (n ?x)))");
        fs::write(games.path().join("endless.kif"), endless).unwrap();
        let module = |name: &str| out.path().join(format!("ggp_games/{name}.rs"));
        let run = || {
            let mut told = String::new();
            Build::new().dir(&games).generate(out.path(), &mut |line| told += &line).unwrap();
            assert!(
                told.contains("endless.kif is loaded at first use") && told.contains("ever larger terms"),
                "{told}"
            );
        };
        run();
        let names = ["kept", "edited", "endless"];
        names
            .iter()
            .for_each(|name| fs::write(module(name), fs::read_to_string(module(name)).unwrap() + "// seen").unwrap());
        fs::write(games.path().join("edited.kif"), RULES.replace("100", "99")).unwrap();
        run();
        assert_eq!(
            names.map(|name| fs::read_to_string(module(name)).unwrap().ends_with("// seen")),
            [true, false, true]
        );
    }

    #[test]
    fn another_configuration_takes_the_modules_that_still_fit() {
        let (games, builds) = (folder(&["kept.kif", "edited.kif"]), folder(&[]));
        let out = |build: &str| builds.path().join(build).join("out");
        let modules = |build| ["kept", "edited"].map(|name| out(build).join(format!("ggp_games/{name}.rs")));
        Build::new().dir(&games).generate(&out("build"), &mut drop).unwrap();
        for file in modules("build") {
            fs::write(&file, fs::read_to_string(&file).unwrap() + "// seen").unwrap();
        }
        fs::write(games.path().join("edited.kif"), RULES.replace("100", "99")).unwrap();
        Build::new().dir(&games).generate(&out("check"), &mut drop).unwrap();
        assert_eq!(modules("check").map(|file| fs::read_to_string(file).unwrap().ends_with("// seen")), [true, false]);
    }

    #[test]
    fn in_full_is_suggested_only_for_a_sheet_that_might_compile() {
        let notes = |wheels: &[usize]| {
            let (build, mut told) = (Build::new().text("dial.kif", &crate::testing::dial(wheels)), String::new());
            build.generate(folder(&[]).path(), &mut |line| told += &line).unwrap();
            ["dial.kif is loaded at first use", "`in_full`"].map(|words| told.contains(words))
        };
        assert_eq!([notes(&[10; 3]), notes(&[66; 4]), notes(&[80; 5])], [[false, false], [true, true], [true, false]]);
    }

    #[test]
    fn a_folder_gives_its_sheets_and_a_chosen_name_wins() {
        let folder = folder(&["b-two.kif", "aOne.GDL", "8puzzle.kif", ".#lock.kif", "notes.txt"]);
        let build = Build::new().dir(&folder).dir(&folder).file_as(folder.path().join("./8puzzle.kif"), "puzzle");
        let text = generate(build).unwrap();
        let modules: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("pub mod ")).collect();
        assert_eq!(modules, ["a_one;", "b_two;", "puzzle;"]);
        assert!(!text.contains(folder.path().to_str().unwrap()));
    }

    #[test]
    fn all_faults_are_reported_together() {
        let folder = folder(&["a-b.kif", "a_b.kif", "8puzzle.kif", "match.kif"]);
        let build = Build::new().dir(&folder).file("absent.kif").text("open.kif", "(role").file_as("c.kif", "c {}");
        let error = error(build);
        for words in [
            "a_b.kif would both be the module `a_b`",
            "8puzzle.kif: `8puzzle` starts with a digit",
            "match.kif: `match` is a Rust keyword",
            "cannot read absent.kif",
            "open.kif:1:1",
            "`c {}` is not made of",
        ] {
            assert!(error.contains(words), "{words}: {error}");
        }
    }

    #[test]
    fn a_game_of_a_repository_is_named_after_its_key() {
        let clone = folder(&[]);
        let game = clone.path().join("war/root/games/longWait");
        fs::create_dir_all(&game).unwrap();
        fs::write(game.join("METADATA"), r#"{"rulesheet":"rules.kif"}"#).unwrap();
        fs::write(game.join("rules.kif"), RULES).unwrap();
        assert!(generate(Build::new().dir(&clone)).unwrap().contains("pub mod long_wait;"));
    }

    #[test]
    fn a_network_is_checked_wherever_it_is_found() {
        let folder = folder(&["wait.kif", "wait.network"]);
        let [sheet, network] = ["wait.kif", "wait.network"].map(|file| folder.path().join(file));
        for build in [
            Build::new().dir(&folder),
            Build::new().dir(&folder).file_as(&sheet, "other"),
            Build::new().file_with_network(&sheet, &network),
        ] {
            assert!(error(build).contains("wait.network` was not written by `ggp train`"));
        }
        fs::rename(network, folder.path().join("Wate.network")).unwrap();
        assert!(error(Build::new().dir(&folder)).contains("Wate.network has no rule sheet of the same name"));
    }

    #[test]
    fn a_missing_folder_is_named() {
        assert!(error(Build::new().dir("no-games")).contains("cannot read the folder no-games"));
    }
}
