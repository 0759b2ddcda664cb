//! The preprocessor. naga's, pp-rs, fails on `#if N * 2 > 4`, lacks `##`, and cannot be stopped while it expands.

use super::condition;
use super::lexemes::{Lexeme, lines};
use super::macros::Macros;
use crate::compiler::front::glsl::mistake::{Offset, Outcome, lacking, wrong};

const ES_VERSIONS: [&str; 2] = ["310", "320"];
/// Those before 430 have compute shaders by an extension.
const VERSIONS: [&str; 8] = ["330", "400", "410", "420", "430", "440", "450", "460"];

pub(super) fn preprocess(source: &str) -> Outcome<Vec<Lexeme>> {
    let mut preprocessor = Preprocessor { source, macros: Macros::new(source), ..Preprocessor::default() };
    preprocessor.predefine("__FILE__ 0")?;
    for line in lines(source) {
        match &line[..] {
            [hash] if hash.is("#") => {}
            [hash, name, rest @ ..] if hash.is("#") => {
                preprocessor.directive(name, rest).map_err(|mistake| mistake.at(name.at))?;
            }
            _ if preprocessor.is_reading() => preprocessor.waiting.extend(line),
            _ => {}
        }
    }
    if let Some(open) = preprocessor.conditionals.last() {
        return Err(wrong("this has no #endif").at(open.at));
    }
    preprocessor.flush().map(|()| preprocessor.output)
}

#[derive(Default)]
struct Preprocessor<'a> {
    source: &'a str,
    macros: Macros,
    conditionals: Vec<Conditional>,
    /// It is expanded only when the macros change, so that a macro's arguments may span an `#if`.
    waiting: Vec<Lexeme>,
    output: Vec<Lexeme>,
}

/// From an `#if` to its `#endif`.
struct Conditional {
    at: Offset,
    is_reading: bool,
    /// No further branch is read.
    is_decided: bool,
    has_else: bool,
}

impl Preprocessor<'_> {
    fn is_reading(&self) -> bool {
        self.conditionals.last().is_none_or(|innermost| innermost.is_reading)
    }

    fn flush(&mut self) -> Outcome<()> {
        self.output.extend(self.macros.expand(std::mem::take(&mut self.waiting), false)?);
        Ok(())
    }

    fn predefine(&mut self, definition: &str) -> Outcome<()> {
        self.macros.define(&lines(definition).concat())
    }

    fn directive(&mut self, Lexeme { at, text: name, .. }: &Lexeme, rest: &[Lexeme]) -> Outcome<()> {
        match &**name {
            "if" | "ifdef" | "ifndef" => {
                let is_decided = !self.is_reading();
                self.conditionals.push(Conditional { at: *at, is_reading: false, is_decided, has_else: false });
                self.branch(name, *at, rest)
            }
            "elif" | "else" => self.branch(name, *at, rest),
            "endif" => self.conditionals.pop().map(drop).ok_or_else(|| wrong("#endif follows no #if")),
            _ if !self.is_reading() => Ok(()),
            "define" => self.flush().and_then(|()| self.macros.define(rest)),
            "undef" => self.flush().and_then(|()| only_name(rest)).map(|name| self.macros.remove(name)),
            "line" => self.line(*at, rest),
            "version" => self.version(rest),
            // What an extension adds is refused where it is used.
            "extension" | "pragma" => Ok(()),
            "error" => Err(wrong(format_args!("#{}", self.source[*at as usize..].lines().next().unwrap_or_default()))),
            _ => Err(lacking(format_args!("#{name}"))),
        }
    }

    fn branch(&mut self, name: &str, at: Offset, rest: &[Lexeme]) -> Outcome<()> {
        let conditional = self.conditionals.last_mut().filter(|innermost| !innermost.has_else);
        let conditional = conditional.ok_or_else(|| wrong(format_args!("#{name} follows no #if or #elif")))?;
        if let ("else", [extra, ..]) = (name, rest) {
            return Err(wrong("nothing may follow #else on its line").at(extra.at));
        }
        conditional.is_reading = match name {
            _ if conditional.is_decided => false,
            "else" => true,
            "if" | "elif" => condition::evaluate(&mut self.macros, at, rest)? != 0,
            _ => self.macros.has(only_name(rest)?) == (name == "ifdef"),
        };
        conditional.is_decided |= conditional.is_reading;
        conditional.has_else = name == "else";
        Ok(())
    }

    /// It changes only `__LINE__`: errors name the line that an editor shows.
    fn line(&mut self, at: Offset, rest: &[Lexeme]) -> Outcome<()> {
        self.flush()?;
        // A file's number or name may follow.
        let number = condition::evaluate(&mut self.macros, at, rest)
            .or_else(|_| condition::evaluate(&mut self.macros, at, &rest[..rest.len().min(1)]))?;
        self.macros.renumber(at, number);
        Ok(())
    }

    fn version(&mut self, rest: &[Lexeme]) -> Outcome<()> {
        let number = &*rest.first().ok_or_else(|| wrong("#version needs a number"))?.text;
        let profile = match number {
            _ if VERSIONS.contains(&number) => &["GL_core_profile 1"][..],
            _ if ES_VERSIONS.contains(&number) => &["GL_es_profile 1", "GL_ES 1"],
            _ => return Err(wrong(format_args!("#version is {number}; expected 430 to 460, 310 es or 320 es"))),
        };
        profile.iter().try_for_each(|definition| self.predefine(definition))?;
        self.macros.remove("__VERSION__");
        self.predefine(&format!("__VERSION__ {number}"))
    }
}

fn only_name(line: &[Lexeme]) -> Outcome<&str> {
    match line {
        [name] if name.is_word() => Ok(&name.text),
        _ => Err(wrong("expected one name")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(source: &str) -> String {
        match preprocess(source) {
            Ok(lexemes) => lexemes.iter().map(|it| &*it.text).collect::<Vec<_>>().join(" "),
            Err(mistake) => mistake.into_error(source).to_string(),
        }
    }

    #[test]
    fn macros_expand_as_in_c() {
        for (source, expected) in [
            ("#define A B\n#define B A + 1\nA B", "A + 1 B + 1"),
            ("#define F(x) x\n#define G F\nG(F(1)) F + G", "1 F + F"),
            ("#define F(x) x\n#define A F(A)\nF(A)", "A"),
            ("#define A (x)\n#define E()\nA E() E", "( x ) E"),
            ("#define F(a, b) b a\nF((1, 2),\n#if 0\n3\n#else\n4\n#endif\n)", "4 ( 1 , 2 )"),
            (
                "#define N 3\n#define J(a, b) x a##b\n#define K(a) J(vec, a)\nJ(N, N) K(N) J(, y) J(<, <)",
                "x NN x vec3 x y x <<",
            ),
            ("#define A 1\nA\n#undef A\nA\n#define A 2\n#define A 2\nA", "1 A 2"),
            ("#define A 1 /* a\nb */ + \\\r\n 2 // c \\\n d\rA lo\\\nng", "1 + 2 long"),
            ("#define L __LINE__\n\nL\n#line 40 1\n__LINE__", "3 40"),
            ("0x1E-1 1.e-3f .5.xx a+++b", "0x1E - 1 1.e-3f .5 . xx a ++ + b"),
        ] {
            assert_eq!(outcome(source), expected, "{source}");
        }
    }

    #[test]
    fn work_is_limited_even_where_nothing_comes_of_it() {
        let doubling = |seed| {
            (1..40).fold(format!("#define M0 {seed}\n"), |text, n| text + &format!("#define M{n} M{0} M{0}\n", n - 1))
        };
        for source in [
            doubling("") + "M39",
            doubling(";") + "M39",
            doubling("") + "#if M39 1\n#endif",
            doubling("x") + "#define DROP(x)\nDROP(M39)",
            format!("#define D(x) x x\n{}1{}", "D(".repeat(40), ")".repeat(40)),
            format!("#define J(x) x##x\n#define D(x) J(x)\n{}a{}", "D(".repeat(40), ")".repeat(40)),
        ] {
            let outcome = outcome(&source);
            assert!(outcome.contains("(line ") && outcome.contains("past the limit of"), "{outcome}");
        }
    }
}
