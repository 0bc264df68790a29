//! The typed tree as C with no macros, for a C compiler.

use std::collections::BTreeSet;
use std::rc::Rc;

use workbench::deep;

use super::expression::{integer, written};
use super::names::Names;
use crate::reader::{ASSIGNMENT, COMMA};
use crate::tree::{
    Declaration, Definition, Expr, Function, Initialiser, Kind, Statement, Stmt, Variable,
};
use crate::types::Type;

/// The text of a program that does the same as these definitions.
pub fn source(definitions: &[Definition]) -> String {
    print(|printer| printer.file(definitions))
}

/// The text of one statement.
pub fn statement_source(stmt: &Stmt) -> String {
    print(|printer| printer.statement(stmt))
}

/// The text of one expression.
pub fn expression_source(expr: &Expr) -> String {
    print(|printer| printer.expression(expr, COMMA))
}

/// Prints once to learn what needs a new name or a prototype, and then in earnest.
fn print(code: impl Fn(&mut Printer)) -> String {
    let run = |mut printer: Printer| {
        printer.names.open();
        code(&mut printer);
        printer
    };
    let Printer { names, early, .. } = run(Printer::default());
    run(Printer { names: names.settled(), early, ..Printer::default() }).text
}

#[derive(Default)]
pub struct Printer {
    pub(super) text: String,
    pub(super) names: Names,
    depth: usize,
    defined: BTreeSet<usize>,
    /// The functions that are called before they are defined.
    early: BTreeSet<usize>,
}

impl Printer {
    fn file(&mut self, definitions: &[Definition]) {
        self.text += "#include <stdio.h>\n";
        let mut is_in_run = false;
        for definition in definitions {
            if let Definition::Function { function, .. } = definition {
                let name = self.names.declare(function.name, function.number);
                if self.early.contains(&function.number) {
                    let gap = if std::mem::replace(&mut is_in_run, true) { "" } else { "\n" };
                    let parameters = function.parameters.iter().map(Type::to_string).collect();
                    self.text += &format!("{gap}{};\n", signature(function, &name, parameters));
                }
            }
        }
        is_in_run = false;
        for definition in definitions {
            let is_variable = matches!(definition, Definition::Variable(_));
            if !(std::mem::replace(&mut is_in_run, is_variable) && is_variable) {
                self.text += "\n";
            }
            match definition {
                Definition::Variable(declaration) => {
                    self.declarations(std::slice::from_ref(declaration));
                    self.text += ";";
                }
                Definition::Function { function, parameters, body, .. } => {
                    self.function(function, parameters, body);
                }
            }
            self.text += "\n";
        }
    }

    fn function(&mut self, function: &Function, parameters: &[Rc<Variable>], body: &Stmt) {
        self.defined.insert(function.number);
        let name = self.names.mention(function.name, function.number);
        self.names.open();
        let declare = |it: &Rc<Variable>| it.ty.declare(&self.names.declare(it.name, it.number));
        let parameters = parameters.iter().map(declare).collect();
        self.text += &(signature(function, &name, parameters) + " ");
        self.braced(|this| body.items().iter().for_each(|item| this.line(item)));
        self.names.close();
    }

    /// The spelling of a function that is called.
    pub(super) fn call(&mut self, function: &Function) -> String {
        if !self.defined.contains(&function.number) {
            self.early.insert(function.number);
        }
        self.names.mention(function.name, function.number)
    }

    fn new_line(&mut self) {
        /// Deeper code is not indented further, which keeps the text linear in size.
        const DEEPEST: usize = 40;
        self.text += "\n";
        self.text.extend(std::iter::repeat_n("  ", self.depth.min(DEEPEST)));
    }

    fn braced(&mut self, print: impl FnOnce(&mut Self)) {
        self.text += "{";
        self.depth += 1;
        print(self);
        self.depth -= 1;
        self.new_line();
        self.text += "}";
    }

    pub(super) fn separated<T>(
        &mut self,
        items: impl Iterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.enumerate() {
            self.text += if index == 0 { "" } else { ", " };
            print(self, item);
        }
    }

    fn line(&mut self, stmt: &Stmt) {
        // A label lines up with its `switch`.
        let outdent = usize::from(stmt.is_case());
        self.depth -= outdent;
        self.new_line();
        self.depth += outdent;
        deep(|| self.statement(stmt));
    }

    /// Prints a statement as a block, so that no `else` can attach to the wrong `if`.
    fn block(&mut self, stmt: &Stmt) {
        self.names.open();
        self.braced(|this| stmt.items().iter().for_each(|item| this.line(item)));
        self.names.close();
    }

    fn head(&mut self, keyword: &str, value: &Expr, after: &str) {
        self.text.extend([keyword, " ("]);
        self.expression(value, COMMA);
        self.text.extend([")", after]);
    }

    /// Prints an expression, if there is one, between two texts.
    fn optional(&mut self, before: &str, value: Option<&Expr>, after: &str) {
        if let Some(value) = value {
            self.text += before;
            self.expression(value, COMMA);
        }
        self.text += after;
    }

    fn statement(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            Statement::Block(_) => self.block(stmt),
            Statement::Declare(declarations) => {
                self.declarations(declarations);
                self.text += ";";
            }
            Statement::Empty => self.text += ";",
            Statement::Evaluate(value) => self.optional("", Some(value), ";"),
            Statement::If(test, yes, no) => {
                self.head("if", test, " ");
                self.block(yes);
                if let Some(no) = no {
                    self.text += " else ";
                    match no.kind {
                        Statement::If(..) => deep(|| self.statement(no)),
                        _ => self.block(no),
                    }
                }
            }
            Statement::While(test, body) => {
                self.head("while", test, " ");
                self.block(body);
            }
            Statement::Do(body, test) => {
                self.text += "do ";
                self.block(body);
                self.head(" while", test, ";");
            }
            Statement::For { first, test, step, body } => {
                self.names.open();
                self.text += "for (";
                match first {
                    Some(first) => self.statement(first),
                    None => self.text += ";",
                }
                self.optional(" ", test.as_ref(), ";");
                self.optional(" ", step.as_ref(), ") ");
                self.block(body);
                self.names.close();
            }
            Statement::Switch(value, body) => self.switch(value, body),
            Statement::Case(label, body) => {
                self.text += &match label {
                    Some((constant, value)) => match written(constant).kind {
                        Kind::Integer(same, notation) if same == *value => {
                            format!("case {}:", integer(same, notation))
                        }
                        _ => format!("case {value}:"),
                    },
                    None => "default:".into(),
                };
                self.line(body);
            }
            Statement::Break => self.text += "break;",
            Statement::Continue => self.text += "continue;",
            Statement::Return(value) => {
                self.text += "return";
                self.optional(" ", value.as_ref(), ";");
            }
        }
    }

    /// C would not zero a variable whose declaration a label skips, so those go before the switch.
    fn switch(&mut self, value: &Expr, body: &Stmt) {
        let (skipped, rest) =
            body.items().split_at(body.items().iter().rposition(Stmt::is_case).unwrap_or(0));
        let hoisted: Vec<_> = skipped.iter().flat_map(Stmt::declarations).collect();
        if hoisted.is_empty() {
            self.head("switch", value, " ");
            return self.block(body);
        }
        self.names.open();
        self.braced(|this| {
            for Declaration { variable, .. } in hoisted {
                this.new_line();
                let declarator =
                    variable.ty.declare(&this.names.declare(variable.name, variable.number));
                this.text += &format!("{declarator} = {};", zero(&variable.ty));
            }
            this.new_line();
            this.head("switch", value, " ");
            this.names.open();
            this.braced(|this| {
                for item in skipped {
                    match item.declarations() {
                        [] => this.line(item),
                        declarations => declarations.iter().for_each(|it| this.assignments(it)),
                    }
                }
                rest.iter().for_each(|item| this.line(item));
            });
            this.names.close();
        });
        self.names.close();
    }

    /// Prints an initialiser as an assignment for each scalar.
    fn assignments(&mut self, declaration: &Declaration) {
        let variable = &declaration.variable;
        declaration.for_each_scalar(|mut offset, value| {
            self.new_line();
            self.text += &self.names.mention(variable.name, variable.number);
            let mut ty = &variable.ty;
            while let Type::Array(element, _) = ty {
                self.text += &format!("[{}]", offset / element.scalars().1);
                (offset, ty) = (offset % element.scalars().1, element);
            }
            self.text += " = ";
            self.expression(value, ASSIGNMENT);
            self.text += ";";
        });
    }

    /// Prints variables that share a base type.
    fn declarations(&mut self, declarations: &[Declaration]) {
        self.separated(declarations.iter().enumerate(), |this, (index, declaration)| {
            let Variable { name, number, ty, is_global, .. } = &*declaration.variable;
            let name = this.names.declare(*name, *number);
            let whole = ty.declare(&name);
            let declarator = whole.split_once(' ').filter(|_| index > 0).map_or(&*whole, |it| it.1);
            this.text.extend([declarator, " = "]);
            match &declaration.initialiser {
                Some(Initialiser::Value(value)) if declaration.is_circular && !is_global => {
                    this.text += &format!("({name} = 0, ");
                    this.expression(value, ASSIGNMENT);
                    this.text += ")";
                }
                Some(initialiser) => this.initialiser(initialiser),
                None => this.text += zero(ty),
            }
        });
    }

    fn initialiser(&mut self, initialiser: &Initialiser) {
        let elements = match initialiser {
            Initialiser::Value(value) => return self.expression(value, ASSIGNMENT),
            Initialiser::List(_, elements) => elements,
        };
        let mut next = 0;
        self.text += "{";
        self.separated(elements.iter(), |this, (&index, element)| {
            if std::mem::replace(&mut next, index + 1) != index {
                this.text += &format!("[{index}] = ");
            }
            this.initialiser(element);
        });
        self.text += "}";
    }
}

fn signature(function: &Function, name: &str, parameters: Vec<String>) -> String {
    let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
    function.result.declare(&format!("{name}({parameters})"))
}

fn zero(ty: &Type) -> &'static str {
    if ty.is_array() { "{0}" } else { "0" }
}
