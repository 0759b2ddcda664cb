//! Declarations of variables, blocks and functions.

use super::Parser;
use crate::compiler::front::glsl::mistake::Outcome;
use crate::compiler::front::glsl::syntax::{
    Declaration, Declarator, Function, Item, Qualifiers, Setting, Sizes, TypeName,
};

const KEYWORDS: [&str; 17] = [
    "const",
    "in",
    "out",
    "inout",
    "uniform",
    "buffer",
    "shared",
    "readonly",
    "writeonly",
    "coherent",
    "volatile",
    "restrict",
    "precise",
    "invariant",
    "highp",
    "mediump",
    "lowp",
];

impl Parser {
    pub(super) fn item(&mut self) -> Outcome<Option<Item>> {
        if self.take(";") || self.skip_precision()? {
            return Ok(None);
        }
        let qualifiers = self.qualifiers()?;
        if self.take_any(&["in", "uniform", "buffer"]).is_some() || self.is(0, ";") {
            return self.expect(";").map(|()| Some(Item::Defaults(qualifiers)));
        }
        let mut ty = self.type_name()?;
        if self.take("{") {
            ty.fields = Some(self.fields()?);
            return Ok(Some(Item::Block(Declaration { qualifiers, ty, names: self.list(";", Self::declarator)? })));
        }
        Ok(Some(if self.is(1, "(") && self.is_word(0) {
            Item::Function(self.function(ty)?)
        } else {
            Item::Variables(Declaration { qualifiers, ty, names: self.list(";", Self::declarator)? })
        }))
    }

    /// All numbers have full precision.
    pub(super) fn skip_precision(&mut self) -> Outcome<bool> {
        if !self.take("precision") {
            return Ok(false);
        }
        self.declaration().map(|_| true)
    }

    fn function(&mut self, result: TypeName) -> Outcome<Function> {
        let (at, name) = (self.at(), self.word("a name")?);
        self.expect("(")?;
        self.take("void");
        let parameters = self.list(")", Self::single_declaration)?;
        let body = if self.take(";") { None } else { Some(self.block()?) };
        Ok(Function { at, name, result, parameters, body })
    }

    pub(super) fn is_declaration(&self) -> bool {
        self.is_word(0) && (self.is_word(self.past_brackets(1)) || self.is(0, "struct") || self.is(0, "layout"))
    }

    pub(super) fn declaration(&mut self) -> Outcome<Declaration> {
        Ok(Declaration {
            qualifiers: self.qualifiers()?,
            ty: self.type_name()?,
            names: self.list(";", Self::declarator)?,
        })
    }

    /// A parameter, which need have no name, or a loop's condition.
    pub(super) fn single_declaration(&mut self) -> Outcome<Declaration> {
        let (qualifiers, ty) = (self.qualifiers()?, self.type_name()?);
        Ok(Declaration { qualifiers, ty, names: if self.is_word(0) { vec![self.declarator()?] } else { Vec::new() } })
    }

    fn qualifiers(&mut self) -> Outcome<Qualifiers> {
        let mut qualifiers = Qualifiers::NONE;
        loop {
            if self.take("layout") {
                self.expect("(")?;
                qualifiers.layout.extend(self.list(")", Self::setting)?);
            } else if self.is_word(1)
                && let Some(keyword) = self.take_any(&KEYWORDS)
            {
                qualifiers.keywords.push(keyword);
            } else {
                return Ok(qualifiers);
            }
        }
    }

    fn setting(&mut self) -> Outcome<Setting> {
        let (at, name) = (self.at(), self.word("a layout qualifier")?);
        Ok(Setting { at, name, value: self.take("=").then(|| self.assignment()).transpose()? })
    }

    pub(super) fn type_name(&mut self) -> Outcome<TypeName> {
        let is_struct = self.take("struct");
        let at = self.at();
        let name = if is_struct && self.is(0, "{") { format!("struct{at}") } else { self.word("a type")? };
        let fields = is_struct.then(|| self.expect("{").and_then(|()| self.fields())).transpose()?;
        Ok(TypeName { at, name, fields, sizes: self.sizes()? })
    }

    fn fields(&mut self) -> Outcome<Vec<Declaration>> {
        let mut fields = vec![self.declaration()?];
        while !self.take("}") {
            fields.push(self.declaration()?);
        }
        Ok(fields)
    }

    fn sizes(&mut self) -> Outcome<Sizes> {
        let mut sizes = Vec::new();
        while self.take("[") {
            sizes.push(self.expression_before("]")?);
        }
        Ok(sizes)
    }

    fn declarator(&mut self) -> Outcome<Declarator> {
        let (at, name, sizes) = (self.at(), self.word("a name")?, self.sizes()?);
        Ok(Declarator { at, name, sizes, initial: self.take("=").then(|| self.initialiser()).transpose()? })
    }
}
