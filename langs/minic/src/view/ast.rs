//! The typed tree, drawn in the manner of Clang.

use workbench::{Number, deep};

use crate::tree::{Declaration, Definition, Expr, Initialiser, Kind, Statement, Stmt, Variable};

/// A tree for each definition.
pub fn ast(definitions: &[Definition]) -> String {
    let mut text = String::new();
    definitions.iter().for_each(|it| draw(Node::Definition(it), &mut String::new(), &mut text));
    text
}

#[derive(Clone, Copy)]
enum Node<'t> {
    Definition(&'t Definition),
    Parameter(&'t Variable),
    Declaration(&'t Declaration),
    Initialiser(&'t Initialiser),
    Stmt(&'t Stmt),
    Expr(&'t Expr),
}

fn draw(node: Node, margin: &mut String, text: &mut String) {
    let (label, children) = describe(node);
    text.extend([&label, "\n"]);
    for (index, &child) in children.iter().enumerate() {
        let (branch, under) = if index + 1 == children.len() { ("`-", "  ") } else { ("|-", "| ") };
        text.extend([margin.as_str(), branch]);
        margin.push_str(under);
        deep(|| draw(child, margin, text));
        margin.truncate(margin.len() - under.len());
    }
}

/// The line for a node, and its children.
fn describe(node: Node) -> (String, Vec<Node>) {
    match node {
        Node::Definition(Definition::Function { function, parameters, body, .. }) => {
            let parameters = parameters.iter().map(|it| Node::Parameter(it));
            let label = format!("FunctionDecl {} '{}'", function.name, function.declare(""));
            (label, parameters.chain([Node::Stmt(body)]).collect())
        }
        Node::Parameter(Variable { name, ty, .. }) => {
            (format!("ParmVarDecl {name} '{ty}'"), Vec::new())
        }
        Node::Definition(Definition::Variable(declaration)) | Node::Declaration(declaration) => {
            let Variable { name, ty, .. } = &*declaration.variable;
            let initialiser = declaration.initialiser.iter().map(Node::Initialiser);
            (format!("VarDecl {name} '{ty}'"), initialiser.collect())
        }
        Node::Initialiser(Initialiser::List(ty, elements)) => {
            (format!("InitListExpr '{ty}'"), elements.values().map(Node::Initialiser).collect())
        }
        Node::Initialiser(Initialiser::Value(expr)) | Node::Expr(expr) => expression(expr),
        Node::Stmt(stmt) => statement(stmt),
    }
}

fn statement(stmt: &Stmt) -> (String, Vec<Node<'_>>) {
    use Node::{Expr as E, Stmt as S};
    let (label, children) = match &stmt.kind {
        Statement::Evaluate(expr) => return expression(expr),
        Statement::Block(items) => ("CompoundStmt", items.iter().map(S).collect()),
        Statement::Declare(all) => ("DeclStmt", all.iter().map(Node::Declaration).collect()),
        Statement::Empty => ("NullStmt", Vec::new()),
        Statement::If(test, yes, no) => {
            ("IfStmt", [E(test), S(yes)].into_iter().chain(no.as_deref().map(S)).collect())
        }
        Statement::While(test, body) => ("WhileStmt", vec![E(test), S(body)]),
        Statement::Do(body, test) => ("DoStmt", vec![S(body), E(test)]),
        Statement::For { first, test, step, body } => {
            let parts = [
                first.as_deref().map(S),
                test.as_ref().map(E),
                step.as_ref().map(E),
                Some(S(body)),
            ];
            ("ForStmt", parts.into_iter().flatten().collect())
        }
        Statement::Switch(value, body) => ("SwitchStmt", vec![E(value), S(body)]),
        Statement::Case(Some((constant, _)), body) => ("CaseStmt", vec![E(constant), S(body)]),
        Statement::Case(None, body) => ("DefaultStmt", vec![S(body)]),
        Statement::Break => ("BreakStmt", Vec::new()),
        Statement::Continue => ("ContinueStmt", Vec::new()),
        Statement::Return(value) => ("ReturnStmt", value.iter().map(E).collect()),
    };
    (label.into(), children)
}

fn expression(expr: &Expr) -> (String, Vec<Node<'_>>) {
    let (class, detail, children): (_, _, Vec<&Expr>) = match &expr.kind {
        Kind::Integer(value, _) => ("IntegerLiteral", format!(" {value}"), Vec::new()),
        Kind::Floating(value) => {
            ("FloatingLiteral", format!(" {}", Number::Float(*value)), Vec::new())
        }
        Kind::String(text) => ("StringLiteral", format!(" {}", text.spelling), Vec::new()),
        Kind::Variable(it) => {
            ("DeclRefExpr", format!(" Var '{}' '{}'", it.name, it.ty), Vec::new())
        }
        Kind::Prefix(operator, operand) => {
            ("UnaryOperator", format!(" prefix '{operator}'"), vec![operand])
        }
        Kind::Postfix(operator, operand) => {
            ("UnaryOperator", format!(" postfix '{operator}'"), vec![operand])
        }
        Kind::Binary(operator, left, right) | Kind::Assign(operator, left, right) => {
            ("BinaryOperator", format!(" '{operator}'"), vec![left, right])
        }
        Kind::Subscript(left, right) => ("ArraySubscriptExpr", String::new(), vec![left, right]),
        Kind::Call(callee, arguments) => {
            ("CallExpr", format!(" {}", callee.name()), arguments.iter().collect())
        }
        Kind::Conditional(test, yes, no) => {
            ("ConditionalOperator", String::new(), vec![test, yes, no])
        }
        Kind::Cast(operand) => ("CStyleCastExpr", String::new(), vec![operand]),
        Kind::Implicit(conversion, operand) => {
            ("ImplicitCastExpr", format!(" <{conversion:?}>"), vec![operand])
        }
        Kind::Hole(_) => unreachable!("a program has no holes"),
    };
    let category = if expr.is_lvalue() { " lvalue" } else { "" };
    (
        format!("{class} '{}'{category}{detail}", expr.ty),
        children.into_iter().map(Node::Expr).collect(),
    )
}
