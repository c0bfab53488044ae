//! How ceilings and overlapping grants narrow a reach.

use calzone_core::{Access, Allowed, Folder, Reach, lies_within};

/// Parses folders written as `name=/path:flags`, where the flag `w` is write and `a` is ask.
fn reach(folders: &str) -> Reach {
    let folder = |text: &str| {
        let (name, rest) = text.split_once('=').unwrap();
        let (path, flags) = rest.split_once(':').unwrap();
        Folder {
            name: name.into(),
            path: path.into(),
            access: if flags.contains('w') { Access::Write } else { Access::Read },
            ask: flags.contains('a'),
        }
    };
    Reach {
        folders: folders.split_whitespace().map(folder).collect(),
        rules: Vec::new(),
        tools: Allowed::All,
        skills: Allowed::All,
        model: true,
        memories: Some(Access::Write),
        attachments: true,
    }
}

#[test]
fn a_ceiling_only_narrows_folders() {
    for (own, ceiling, left) in [
        ("a=/a:w", "", ""),
        ("", "a=/a:w", ""),
        ("a=/a:w b=/b:w", "a=/a:r", "a=/a:r"),
        ("a=/a:r", "a=/a:w", "a=/a:r"),
        ("a=/a:w", "a=/a:wa", "a=/a:wa"),
        ("a=/a:w", "in=/a/in:w", "in=/a/in:w"),
        ("in=/a/in:w", "a=/a:r", "in=/a/in:r"),
        ("a=/a:w", "ab=/ab:w", ""),
        ("a=/a:w", "upper=/A:w", ""),
    ] {
        let actual: Vec<_> = reach(own).within(&reach(ceiling)).effective().collect();
        assert_eq!(actual, reach(left).folders, "{own} under {ceiling}");
    }
}

#[test]
fn a_ceiling_only_narrows_tools_skills_and_model_use() {
    let only = |names: &[&str]| Allowed::Only(names.iter().map(|it| it.to_string()).collect());
    let own = Reach { tools: only(&["a", "b"]), ..reach("") };
    let ceiling = Reach { tools: only(&["b", "c"]), skills: only(&["s"]), model: false, ..reach("") };
    let left = own.within(&ceiling);
    assert_eq!((left.tools, left.skills, left.model), (only(&["b"]), only(&["s"]), false));
}

#[test]
fn a_writer_is_asked_when_any_part_of_its_folders_asks() {
    for (folders, asked) in [
        ("a=/a:w", false),
        ("a=/a:wa", true),
        ("a=/a:ra", false),
        ("a=/a:w in=/a/in:wa", true),
        ("a=/a:r in=/a/in:wa", false),
    ] {
        assert_eq!(reach(folders).may_write_where_asked(), asked, "{folders}");
    }
}

#[test]
fn rules_hold_in_any_case_and_unicode_form() {
    assert!(lies_within("/Home/CAFE\u{301}/x", "/home/café"));
    assert!(lies_within("/anything", "/"));
    assert!(!lies_within("/home/cafés", "/home/café"));
}
