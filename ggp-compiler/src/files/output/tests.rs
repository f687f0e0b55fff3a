use std::fs;

use super::{Cause, FileKind, OutputFile};
use crate::Sheet;

const NOTES: FileKind = FileKind::new("a file of notes", |text| text.starts_with("note"));

#[test]
fn only_a_file_of_the_same_kind_or_an_empty_one_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    for (old, is_replaced) in [("", true), ("note 1", true), ("(role white)", false)] {
        fs::write(&path, old).unwrap();
        let claimed = OutputFile::claim(&path, NOTES, &[]);
        assert_eq!(fs::read_to_string(&path).unwrap(), old);
        assert_eq!(claimed.and_then(|file| file.write("note 2")).is_ok(), is_replaced);
        assert_eq!(fs::read_to_string(&path).unwrap(), if is_replaced { "note 2" } else { old });
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_file_that_appears_during_the_work_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let file = OutputFile::claim(&path, NOTES, &[]).unwrap();
    assert!(!path.exists());
    fs::write(&path, "mine").unwrap();
    assert!(matches!(file.write("note").unwrap_err().cause, Cause::OtherKind(_)));
    assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
}

#[test]
fn the_first_part_replaces_the_file_and_the_others_follow_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    fs::write(&path, "note that is old and long").unwrap();
    let mut file = OutputFile::claim(&path, NOTES, &[]).unwrap();
    ["note 1\n", "note 2\n"].iter().for_each(|part| file.add(part).unwrap());
    assert_eq!(fs::read_to_string(&path).unwrap(), "note 1\nnote 2\n");
}

#[test]
fn a_generated_module_is_recognised() {
    let rules = "(role solo) (legal solo wait) (<= terminal (true done)) (next done) (goal solo 100)";
    let module = Sheet::parse("wait.kif", rules).unwrap().compile().unwrap().to_rust("ggp").unwrap();
    assert!((FileKind::MODULE.recognises)(&module) && !(FileKind::MODULE.recognises)("//! My game.\nfn main() {}"));
}

#[cfg(unix)]
#[test]
fn an_input_is_known_through_any_link() {
    let folder = tempfile::tempdir().unwrap();
    let [input, soft, hard] = ["input", "soft", "hard"].map(|name| folder.path().join(name));
    fs::write(&input, "note").unwrap();
    std::os::unix::fs::symlink("input", &soft).unwrap();
    fs::hard_link(&input, &hard).unwrap();
    for path in [&input, &soft, &hard] {
        assert!(matches!(OutputFile::claim(path, NOTES, &[&soft]).unwrap_err().cause, Cause::Input(_)));
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link, endless] = ["file", "link", "endless"].map(|name| folder.path().join(name));
    symlink("file", &link).unwrap();
    let write = |text| OutputFile::claim(&link, NOTES, &[]).and_then(|output| output.write(text));
    write("note 1").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    write("note 2").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    fs::set_permissions(&file, fs::Permissions::from_mode(0o440)).unwrap();
    assert!(matches!(write("note 3").unwrap_err().cause, Cause::ReadOnly));
    assert_eq!(fs::read_to_string(&file).unwrap(), "note 2");

    symlink("endless", &endless).unwrap();
    assert!(OutputFile::claim(&endless, NOTES, &[]).is_err());
}
