//! Puts shell scripts to the runner, with a shell in place of `wb`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use expect_test::expect;
use wb_conformance::{Bless, Case, Runner};

const FILES: &[(&str, &str)] = &[
    ("blessed.sh", "echo new; echo oops >&2; exit 1"),
    ("echo.sh", "cat"),
    ("echo.in", "given\n"),
    ("echo.out", "given\n"),
    ("endless.sh", "exec sleep 60"),
    ("endless.out", ""),
    ("stale.sh", "mkdir $WB_CACHE_DIR 2>/dev/null && echo fresh || echo stale"),
    ("stale.out", "fresh\n"),
    ("support/module.sh", "not a case"),
    ("wrong.sh", "echo 1; echo 3; echo other >&2"),
    ("wrong.out", "1\n2\n"),
    ("wrong.err", "boom\n"),
];

#[test]
fn each_difference_is_reported() -> anyhow::Result<()> {
    let root = tempfile::tempdir()?;
    fs::create_dir(root.path().join("support"))?;
    FILES.iter().try_for_each(|(name, text)| fs::write(root.path().join(name), text))?;
    let shell = root.path().join("shell");
    fs::write(&shell, "#!/bin/sh\n. ./$4")?;
    fs::set_permissions(&shell, fs::Permissions::from_mode(0o755))?;

    let mut runner = Runner::workbench(shell);
    (runner.bless, runner.timeout) = (Bless::New, Duration::from_secs(3));
    let summary = runner.run(&Case::find(root.path())?).to_string();

    expect![[r#"
        blessed blessed.sh
        FAIL endless.sh
            it was still running after 3s
        FAIL stale.sh
            with a warm cache: --- expected
            +++ actual
            @@ -1 +1 @@
            -fresh
            +stale
        FAIL wrong.sh
            expected status 1, got exit status: 0
            --- expected
            +++ actual
            @@ -1,2 +1,2 @@
             1
            -2
            +3
            standard error lacks: boom
            standard error:
            other
        2 passed, 3 failed"#]]
    .assert_eq(&summary.replace(&format!("{}/", root.path().display()), ""));
    assert_eq!(fs::read_to_string(root.path().join("blessed.err"))?, "oops\n");
    Ok(())
}
