//! Makes a script behave as it would in a console.
//!
//! Boa allows `await` only inside a function, where declarations would end with the script. So the
//! code goes into an async function, its declarations become assignments to globals, which a later
//! script may declare again, and its last expression becomes the function's value. Boa's own
//! syntax tree has no positions for statements, hence a second parser. No edit moves a line.

use std::borrow::Cow;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Class, Expression, FunctionBody, Statement, VariableDeclaration, VariableDeclarationKind};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::{GetSpan, SourceType, Span};

const VALUE: &str = "$calzone$value";

/// One script as two, to be run in this order.
pub struct Script {
    /// Declares the script's names and defines its functions, as globals.
    pub hoisted: String,
    /// Evaluates to a promise of the script's value.
    pub body: String,
}

pub fn rewrite(code: &str) -> Result<Script, String> {
    let code = code.strip_prefix('\u{feff}').unwrap_or(code);
    let code = &*with_final_object(code).map_or(Cow::Borrowed(code), Cow::Owned);
    let allocator = Allocator::default();
    let parsed = parse(&allocator, code);
    if let Some(error) = parsed.diagnostics.iter().next() {
        let at = error.labels.first().map_or(0, |label| label.offset() as usize);
        let line = 1 + code.bytes().take(at).filter(|&byte| byte == b'\n').count();
        return Err(format!("SyntaxError: {} (line {line})", error.message));
    }

    let program = &parsed.program;
    let mut edits = Edits::new(code);
    if let Some(hashbang) = &program.hashbang {
        edits.replace(hashbang.span, "");
    }
    for statement in &program.body {
        edits.top_level(statement)?;
    }
    let is_empty = |statement: &&Statement<'_>| matches!(statement, Statement::EmptyStatement(_));
    match (program.body.iter().rfind(|it| !is_empty(it)), program.directives.last()) {
        (Some(last), _) => edits.keep_value_of(last),
        // A script that is one string parses as a directive, like "use strict".
        (None, Some(lone)) => edits.keep_value(lone.expression.span),
        (None, None) => {}
    }
    Ok(edits.finish())
}

fn parse<'a>(allocator: &'a Allocator, code: &'a str) -> ParserReturn<'a> {
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    Parser::new(allocator, code, SourceType::mjs()).with_options(options).parse()
}

/// A script that ends in `{ total, count }` means an object, though the language reads a block.
fn with_final_object(code: &str) -> Option<String> {
    let code = code.trim_end().trim_end_matches(';');
    let parses = |code: &str| parse(&Allocator::default(), code).diagnostics.is_empty();
    let starts_a_statement =
        |before: &&str| before.is_empty() || before.ends_with('\n') || before.trim_end().ends_with(';');
    let before = code.strip_suffix('}')?.rmatch_indices('{').map(|(at, _)| &code[..at]).find(starts_a_statement)?;
    let wrapped = format!("{before};({})", &code[before.len()..]);
    // What comes before must be whole by itself, as `if (x)` is not.
    (parses(before) && parses(&wrapped)).then_some(wrapped)
}

struct Edits<'s> {
    code: &'s str,
    edits: Vec<(Span, String)>,
    names: Vec<String>,
    functions: Vec<Span>,
}

impl<'s> Edits<'s> {
    fn new(code: &'s str) -> Self {
        Self { code, edits: Vec::new(), names: Vec::new(), functions: Vec::new() }
    }

    fn top_level(&mut self, statement: &Statement<'_>) -> Result<(), String> {
        match statement {
            Statement::VariableDeclaration(declaration) if !declaration.kind.is_using() => {
                self.assign_instead(declaration);
            }
            Statement::FunctionDeclaration(function) => {
                self.functions.push(function.span);
                self.replace(function.span, ";");
            }
            Statement::ClassDeclaration(class) => {
                if let Some(id) = &class.id {
                    self.names.push(id.name.to_string());
                    self.insert(class.span.start, format!("{} = ", id.name));
                    self.insert(class.span.end, ";");
                }
            }
            _ if statement.is_module_declaration() => {
                return Err("SyntaxError: scripts have no modules. Use tools.* instead.".into());
            }
            _ => self.visit_statement(statement),
        }
        Ok(())
    }

    /// `let a = 1, { b } = c, d;` becomes `void (a = 1, { b } = c, d = void 0);`.
    fn assign_instead(&mut self, declaration: &VariableDeclaration<'_>) {
        let Some(last) = declaration.declarations.last() else {
            return;
        };
        self.drop_keyword(declaration, "void (");
        for declarator in &declaration.declarations {
            if declarator.init.is_none() && declaration.kind != VariableDeclarationKind::Var {
                self.insert(declarator.span.end, " = void 0");
            }
        }
        self.replace(Span::new(last.span.end, declaration.span.end), ");");
    }

    fn drop_keyword(&mut self, declaration: &VariableDeclaration<'_>, instead: &str) {
        for declarator in &declaration.declarations {
            let ids = declarator.id.get_binding_identifiers();
            self.names.extend(ids.iter().map(|id| id.name.to_string()));
        }
        if let Some(first) = declaration.declarations.first() {
            self.replace(Span::new(declaration.span.start, first.span.start), instead);
        }
    }

    /// Finds the expressions on which `statement` can end.
    fn keep_value_of(&mut self, statement: &Statement<'_>) {
        let ends = match statement {
            Statement::ExpressionStatement(it) => return self.keep_value(it.expression.span()),
            Statement::BlockStatement(it) => [it.body.last(), None],
            Statement::IfStatement(it) => [Some(&it.consequent), it.alternate.as_ref()],
            Statement::TryStatement(it) => {
                let handler = it.handler.as_ref().and_then(|it| it.body.body.last());
                [it.block.body.last(), handler]
            }
            _ => return,
        };
        ends.into_iter().flatten().for_each(|end| self.keep_value_of(end));
    }

    fn keep_value(&mut self, expression: Span) {
        self.insert(expression.start, format!("{VALUE} = (0, "));
        self.insert(expression.end, ")");
    }

    fn insert(&mut self, at: u32, text: impl Into<String>) {
        self.edits.push((Span::empty(at), text.into()));
    }

    fn replace(&mut self, span: Span, text: &str) {
        let lines = line_breaks(span.source_text(self.code));
        self.edits.push((span, format!("{text}{lines}")));
    }

    fn finish(mut self) -> Script {
        let (mut hoisted, mut from) = (String::new(), 0);
        for name in &self.names {
            hoisted += &format!("var {name};");
        }
        for function in &self.functions {
            hoisted += &line_breaks(Span::new(from, function.start).source_text(self.code));
            hoisted += function.source_text(self.code);
            from = function.end;
        }

        let (mut body, mut from) = (format!("(async ({VALUE}) => {{"), 0);
        self.edits.sort_by_key(|(span, _)| (span.start, span.end));
        for (span, text) in &self.edits {
            body += Span::new(from, span.start).source_text(self.code);
            body += text;
            from = span.end;
        }
        body += &self.code[from as usize..];
        body += &format!("\n;return {VALUE}}})()");
        Script { hoisted, body }
    }
}

/// Finds each `var` outside functions: unlike `let`, it is global however deep in blocks it stands.
impl<'a> Visit<'a> for Edits<'_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::VariableDeclaration(it) if it.kind.is_var() => self.assign_instead(it),
            _ => walk::walk_statement(self, statement),
        }
    }

    /// Reached for a `var` only in the head of a loop.
    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        if declaration.kind.is_var() {
            self.drop_keyword(declaration, "");
        }
    }

    fn visit_expression(&mut self, _: &Expression<'a>) {}

    fn visit_function_body(&mut self, _: &FunctionBody<'a>) {}

    fn visit_class(&mut self, _: &Class<'a>) {}
}

fn line_breaks(text: &str) -> String {
    text.matches('\n').collect()
}
