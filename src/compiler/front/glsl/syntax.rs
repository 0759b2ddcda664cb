//! A shader as it was written.

use naga::FastHashSet;

use super::mistake::Offset;
use super::types::Scalar;

pub(super) struct Shader {
    pub items: Vec<Item>,
    /// Each name on the way to the target of an atomic function: `cells` and `count` of `cells[i].count`.
    pub atomic_names: FastHashSet<String>,
}

pub(super) enum Item {
    /// Such as `layout(local_size_x = 64) in;`.
    Defaults(Qualifiers),
    Variables(Declaration),
    /// Its type has fields, and its name, if any, is the instance's.
    Block(Declaration),
    Function(Function),
}

pub(super) struct Function {
    pub at: Offset,
    pub name: String,
    pub result: TypeName,
    pub parameters: Vec<Declaration>,
    pub body: Option<Vec<Statement>>,
}

pub(super) struct Declaration {
    pub qualifiers: Qualifiers,
    pub ty: TypeName,
    pub names: Vec<Declarator>,
}

pub(super) struct Qualifiers {
    pub keywords: Vec<&'static str>,
    pub layout: Vec<Setting>,
}

/// One item of `layout(…)`.
pub(super) struct Setting {
    pub at: Offset,
    pub name: String,
    pub value: Option<Expression>,
}

impl Qualifiers {
    pub(super) const NONE: Self = Self { keywords: Vec::new(), layout: Vec::new() };

    pub(super) fn has(&self, keyword: &str) -> bool {
        self.keywords.contains(&keyword)
    }

    pub(super) fn setting(&self, name: &str) -> Option<&Setting> {
        self.layout.iter().rfind(|setting| setting.name == name)
    }
}

/// The brackets of an array, outermost first.
pub(super) type Sizes = Vec<Option<Expression>>;

pub(super) struct TypeName {
    pub at: Offset,
    pub name: String,
    /// Where it defines a struct or a block.
    pub fields: Option<Vec<Declaration>>,
    pub sizes: Sizes,
}

pub(super) struct Declarator {
    pub at: Offset,
    pub name: String,
    pub sizes: Sizes,
    pub initial: Option<Expression>,
}

pub(super) struct Statement {
    pub at: Offset,
    pub kind: StatementKind,
}

pub(super) enum StatementKind {
    Declaration(Declaration),
    Expression(Expression),
    Block(Vec<Statement>),
    If(Expression, Box<Statement>, Option<Box<Statement>>),
    /// Also `while`.
    For {
        start: Option<Box<Statement>>,
        test: Option<Box<Statement>>,
        next: Option<Expression>,
        body: Box<Statement>,
    },
    Do(Box<Statement>, Expression),
    Switch(Expression, Vec<Case>),
    Break,
    Continue,
    Return(Option<Expression>),
}

pub(super) struct Case {
    /// None is `default`.
    pub labels: Vec<Option<Expression>>,
    pub body: Vec<Statement>,
}

pub(super) struct Expression {
    pub at: Offset,
    pub kind: Box<ExpressionKind>,
}

pub(super) enum ExpressionKind {
    Number(Scalar, f64),
    Name(String),
    Unary(&'static str, Expression),
    Binary(&'static str, Expression, Expression),
    /// With the `+` of `+=`. `++x` is `x += 1`.
    Assign(Option<&'static str>, Expression, Expression),
    /// With the `+` of `x++`.
    Postfix(&'static str, Expression),
    Choice(Expression, Expression, Expression),
    Index(Expression, Expression),
    Field(Expression, String),
    Length(Expression),
    /// Of a function or a constructor.
    Call(TypeName, Vec<Expression>),
    Sequence(Vec<Expression>),
    /// An initialiser in braces.
    List(Vec<Expression>),
}
