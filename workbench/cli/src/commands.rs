//! What each command does.

use std::io::{self, BufWriter, Read, Write};
use std::mem::ManuallyDrop;
use std::path::Path;

use clap::CommandFactory;
use workbench::{Engine, Errors, Language, Parse, Program, Severity, closest_name, pretty};

use crate::arguments::{Arguments, Command};
use crate::failure::{Failure, show_reports};

/// The columns that printed code tries to keep within.
const WIDTH: usize = 80;

/// Gives the exit status.
pub fn perform(arguments: Arguments, known: Vec<Language>) -> Result<u8, Failure> {
    // The process is about to end, which frees memory faster than dropping would.
    let engine = &mut *ManuallyDrop::new(Engine::new(known, arguments.options()));
    match arguments.command {
        Command::File(words) => {
            refuse_misspelt_command(&words[0])?;
            return run(engine, &words[0]);
        }
        Command::Run { words, .. } => return run(engine, &words[0]),
        Command::Check { files, .. } if let Some(name) = arguments.view => {
            files.iter().try_for_each(|file| view(engine, file, name))?
        }
        Command::Expand { file, .. } if let Some(name) = arguments.view => {
            view(engine, &file, name)?
        }
        Command::Repl { language, file, .. } => {
            crate::repl::converse(engine, &language, file.as_deref())?
        }
        Command::Check { files, .. } => check(engine, &files)?,
        Command::Read { file, tokens, tree, .. } => read(engine, &file, tokens, tree)?,
        Command::Expand { file, .. } => print([pretty(&engine.expand(&program(&file)?)?, WIDTH)])?,
        Command::Langs { .. } => languages(engine)?,
        Command::Exports { libraries } => exports(engine, libraries)?,
    }
    Ok(0)
}

fn run(engine: &mut Engine, file: &str) -> Result<u8, Failure> {
    let module = engine.load(&program(file)?);
    let mut warnings = engine.warnings();
    warnings.retain(|warning| warning.severity != Severity::Lint);
    show_reports(&warnings);
    Ok(engine.run_module(module?)?)
}

fn check(engine: &mut Engine, files: &[String]) -> Result<(), Failure> {
    let mut errors = Vec::new();
    for file in files {
        let found = engine.load(&program(file)?).err().into_iter().flat_map(|errors| errors.0);
        // A broken module that several of the files import is reported once.
        let fresh: Vec<_> = found.filter(|error| !errors.contains(error)).collect();
        errors.extend(fresh);
        show_reports(&engine.warnings());
    }
    if errors.is_empty() { Ok(()) } else { Err(Errors(errors).into()) }
}

fn view(engine: &mut Engine, file: &str, name: &'static str) -> Result<(), Failure> {
    let text = engine.view(&program(file)?, name);
    show_reports(&engine.warnings());
    let absent = || Failure::Usage(format!("the language of `{file}` has no `--{name}`"));
    Ok(io::stdout().write_all(text?.ok_or_else(absent)?.as_bytes())?)
}

/// Shows what could be read, even of a text that has errors.
fn read(engine: &mut Engine, file: &str, tokens: bool, outline: bool) -> Result<(), Failure> {
    let (_, parse) = engine.read(&program(file)?)?;
    match &parse {
        Parse { forms, .. } if !tokens && !outline => {
            print(forms.iter().map(|form| pretty(form, WIDTH)))?
        }
        Parse { tree: Some(tree), .. } if tokens => print(tree.tokens())?,
        Parse { tree: Some(tree), .. } => print([tree.to_string().trim_end()])?,
        Parse { tree: None, .. } => {
            let message = format!("the reader of `{file}` makes no tokens or tree, only forms");
            return Err(Failure::Usage(message));
        }
    }
    let reports: Vec<_> = parse.diagnostics.iter().map(|fault| engine.report(fault)).collect();
    if parse.has_errors() {
        return Err(Errors(reports).into());
    }
    show_reports(&reports);
    Ok(())
}

fn languages(engine: &Engine) -> io::Result<()> {
    let width = engine.languages().iter().map(|language| language.name().len()).max().unwrap_or(0);
    print(engine.languages().iter().map(|language| {
        let extensions: String = language.extensions().iter().map(|it| format!(".{it} ")).collect();
        format!("{:width$}  {extensions:7} {}", language.name(), language.summary())
    }))
}

/// A line for each library: its name, a colon and its exports.
fn exports(engine: &mut Engine, mut libraries: Vec<String>) -> Result<(), Failure> {
    if libraries.is_empty() {
        libraries = engine.libraries();
    }
    for library in libraries {
        print([format!("{library}: {}", engine.exports(&library)?.join(" "))])?;
    }
    Ok(())
}

fn program(file: &str) -> Result<Program, Failure> {
    if file == "-" {
        let mut text = Vec::new();
        io::stdin().read_to_end(&mut text)?;
        return Ok(Program::text("stdin", text));
    }
    match Path::new(file).try_exists() {
        Ok(false) => Err(Failure::Usage(format!("there is no file `{file}`"))),
        _ => Ok(Program::File(file.into())),
    }
}

/// `wb chek FILE` is a slip, and not a request to run the file `chek`.
fn refuse_misspelt_command(word: &str) -> Result<(), Failure> {
    if word == "-" || word.contains(['.', '/']) || Path::new(word).exists() {
        return Ok(());
    }
    let grammar = Arguments::command();
    let advice = match closest_name(word, grammar.get_subcommands().map(|it| it.get_name())) {
        Some(command) => format!("did you mean `{command}`?"),
        None => "`--help` lists the commands".to_owned(),
    };
    Err(Failure::Usage(format!("there is no command or file `{word}`; {advice}")))
}

fn print(lines: impl IntoIterator<Item: std::fmt::Display>) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    lines.into_iter().try_for_each(|line| writeln!(output, "{line}"))?;
    output.flush()
}
