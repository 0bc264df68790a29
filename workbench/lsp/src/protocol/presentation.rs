//! The features' results in the protocol's terms.

use std::ops::Range;

use gen_lsp_types::{self as lsp, CompletionItemKind, SymbolKind};
use workbench::{Role, Severity, Symbol};

use super::Server;
use super::places::Lines;
use crate::features::FileRange;
use crate::features::colours::{Colour, Style};
use crate::features::diagnostics::Problem;
use crate::features::hover::Description;
use crate::features::outline::{Fold, Heading};
use crate::index::{FileId, Index, Target};
use crate::workspace::Checked;

/// Only the protocol's own, which every theme has colours for.
pub const TOKEN_TYPES: [(Colour, &str); 14] = [
    (Colour::Comment, "comment"),
    (Colour::Keyword, "keyword"),
    (Colour::Number, "number"),
    (Colour::Operator, "operator"),
    (Colour::Regexp, "regexp"),
    (Colour::String, "string"),
    (Colour::Name(Role::Variable), "variable"),
    (Colour::Name(Role::Function), "function"),
    (Colour::Name(Role::Macro), "macro"),
    (Colour::Name(Role::Parameter), "parameter"),
    (Colour::Name(Role::Type), "type"),
    (Colour::Name(Role::Constructor), "enumMember"),
    (Colour::Name(Role::Field), "property"),
    (Colour::Name(Role::Module), "namespace"),
];
pub const MODIFIERS: [&str; 2] = ["declaration", "defaultLibrary"];

impl Server {
    /// Works with the lines of a file: those of its buffer, or else those that were analysed.
    pub(super) fn with_lines<T>(&self, file: FileId, work: impl FnOnce(&Lines) -> T) -> T {
        let buffer = self.workspace.buffer(file);
        let text = buffer.as_deref().or_else(|| Some(self.workspace.index(file)?.text()));
        work(&Lines::new(text.unwrap_or_default(), self.client.abilities.encoding))
    }

    pub(super) fn locations(&self, places: &[FileRange]) -> Vec<lsp::Location> {
        let in_file = |places: &[FileRange]| {
            let (file, uri) = (places[0].file, self.client.uri(places[0].file));
            self.with_lines(file, |lines| {
                let locate = |it: &FileRange| lsp::Location {
                    uri: uri.clone(),
                    range: lines.range(&it.range),
                };
                places.iter().map(locate).collect::<Vec<_>>()
            })
        };
        places.chunk_by(|a, b| a.file == b.file).flat_map(in_file).collect()
    }

    pub(super) fn diagnostics(&self, file: FileId, checked: &Checked) -> Vec<lsp::Diagnostic> {
        let diagnostic = |problem: Problem, lines: &Lines| {
            let (places, labels): (Vec<_>, Vec<_>) = problem.related.into_iter().unzip();
            let related = self.locations(&places).into_iter().zip(labels);
            let related: Vec<_> = related
                .map(|(location, message)| lsp::DiagnosticRelatedInformation { location, message })
                .collect();
            lsp::Diagnostic {
                range: lines.range(&problem.range),
                severity: Some(match problem.severity {
                    Severity::Error => lsp::DiagnosticSeverity::Error,
                    Severity::Warning | Severity::Lint => lsp::DiagnosticSeverity::Warning,
                }),
                source: Some("wb".into()),
                message: problem.message.into(),
                related_information: Some(related).filter(|it| !it.is_empty()),
                ..Default::default()
            }
        };
        let problems = self.workspace.problems(file, checked);
        self.with_lines(file, |lines| {
            problems.into_iter().map(|it| diagnostic(it, lines)).collect()
        })
    }

    /// A long list is cut short, and the editor asks again as more is typed.
    pub(super) fn completion_list(
        &self,
        names: &[(Symbol, Target)],
        typed: lsp::Range,
    ) -> lsp::CompletionList {
        const MOST: usize = 200;
        let item = |(rank, &(name, target)): (usize, &(Symbol, Target))| lsp::CompletionItem {
            label: name.to_string(),
            kind: Some(kinds(self.workspace.role(target)).0),
            documentation: self
                .workspace
                .describe(target, name.as_str())
                .map(|it| markdown(&it).into()),
            sort_text: Some(format!("{rank:03}")),
            text_edit: Some(lsp::TextEdit { range: typed, new_text: name.to_string() }.into()),
            ..Default::default()
        };
        let items = names.iter().take(MOST).enumerate().map(item).collect();
        lsp::CompletionList { is_incomplete: names.len() > MOST, items, ..Default::default() }
    }

    #[expect(deprecated, reason = "the field must be given")]
    pub(super) fn flat_symbols(
        &self,
        index: &Index,
        headings: &[Heading],
    ) -> Vec<lsp::SymbolInformation> {
        let mut ahead: Vec<_> = headings.iter().rev().map(|heading| (heading, None)).collect();
        let mut symbols = Vec::new();
        self.with_lines(index.file, |lines| {
            while let Some((heading, container_name)) = ahead.pop() {
                let name = index.slice(&heading.name).to_owned();
                ahead
                    .extend(heading.children.iter().rev().map(|child| (child, Some(name.clone()))));
                let kind = kinds(heading.role).1;
                symbols.push(lsp::SymbolInformation {
                    location: lsp::Location {
                        uri: self.client.uri(index.file),
                        range: lines.range(&heading.form),
                    },
                    base_symbol_information: lsp::BaseSymbolInformation {
                        name,
                        kind,
                        tags: None,
                        container_name,
                    },
                    deprecated: None,
                });
            }
        });
        symbols
    }
}

#[expect(deprecated, reason = "the field must be given")]
pub fn symbols(index: &Index, headings: &[Heading], lines: &Lines) -> Vec<lsp::DocumentSymbol> {
    let symbol = |heading: &Heading| lsp::DocumentSymbol {
        name: index.slice(&heading.name).to_owned(),
        detail: None,
        kind: kinds(heading.role).1,
        tags: None,
        deprecated: None,
        range: lines.range(&heading.form),
        selection_range: lines.range(&heading.name),
        children: Some(symbols(index, &heading.children, lines)),
    };
    headings.iter().map(symbol).collect()
}

fn kinds(role: Role) -> (CompletionItemKind, SymbolKind) {
    match role {
        Role::Variable | Role::Parameter => (CompletionItemKind::Variable, SymbolKind::Variable),
        Role::Function => (CompletionItemKind::Function, SymbolKind::Function),
        Role::Macro => (CompletionItemKind::Keyword, SymbolKind::Operator),
        Role::Type => (CompletionItemKind::Struct, SymbolKind::Struct),
        Role::Constructor => (CompletionItemKind::EnumMember, SymbolKind::EnumMember),
        Role::Field => (CompletionItemKind::Field, SymbolKind::Field),
        Role::Module => (CompletionItemKind::Module, SymbolKind::Module),
    }
}

pub fn semantic_tokens(stretches: &[(Range<usize>, Style)], lines: &Lines) -> lsp::SemanticTokens {
    let mut previous = lsp::Position::default();
    let token = |(range, style): &(Range<usize>, Style)| {
        let lsp::Range { start, end } = lines.range(range);
        let before = std::mem::replace(&mut previous, start);
        lsp::SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character
                - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type: TOKEN_TYPES.iter().position(|it| it.0 == style.colour).unwrap_or_default()
                as u32,
            token_modifiers_bitset: u32::from(style.is_binder) | u32::from(style.is_built_in) << 1,
        }
    };
    lsp::SemanticTokens { result_id: None, data: stretches.iter().map(token).collect() }
}

/// Editors fold whole lines, so each line gets the longest fold that starts on it.
pub fn folding_ranges(folds: &[Fold], lines: &Lines) -> Vec<lsp::FoldingRange> {
    let range = |fold: &Fold| lsp::FoldingRange {
        start_line: lines.line(fold.range.start) as u32,
        end_line: lines.line(fold.range.end - 1) as u32,
        kind: fold.is_comment.then_some(lsp::FoldingRangeKind::Comment),
        ..Default::default()
    };
    let mut ranges: Vec<_> =
        folds.iter().map(range).filter(|it| it.start_line < it.end_line).collect();
    ranges.sort_by_key(|it| (it.start_line, std::cmp::Reverse(it.end_line)));
    ranges.dedup_by_key(|it| it.start_line);
    ranges
}

/// The code is the user's, so its fence is longer than any run of backquotes in it.
pub fn markdown(Description { code, prose }: &Description) -> lsp::MarkupContent {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    let value = format!("{fence}\n{code}\n{fence}\n{prose}").trim_end().to_owned();
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}
