//! The analysis, and the compiler's views that it rests on.

mod boards;
mod chance;
mod encoding;
mod layouts;
mod reading;
mod structures;
mod views;

use ggp_analysis::Analysis;
use ggp_compiler::Sheet;
use ggp_runtime::Limits;

fn bundled(name: &str) -> Sheet {
    Sheet::parse(name, ggp_games::find(name).unwrap().rules).unwrap()
}

fn sheet(rules: &str) -> Sheet {
    Sheet::parse("test.kif", rules).unwrap()
}

fn analyse(sheet: &Sheet) -> Analysis {
    Analysis::new(&*sheet.load(None).unwrap(), &Limits::playouts(300))
}
