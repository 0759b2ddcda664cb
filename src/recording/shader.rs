//! Puts a shader together from a header of constants and files of `shaders/`.

use std::fmt::Write;

/// The text of a file in `shaders/`.
macro_rules! wgsl {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $path, ".wgsl"))
    };
}
pub(crate) use wgsl;

/// The one marker. It ends a line of exactly the form `for (var i = 0u; i < COUNT; i++) {`, where `COUNT` is a literal
/// or a constant of the header. Unrolling keeps arrays in registers; the files mean the same without it.
const UNROLL: &str = " // unroll";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shader {
    pub name: &'static str,
    pub driver_may_unroll: bool,
    files: Vec<&'static str>,
    numbers: Vec<(&'static str, u32)>,
    flags: Vec<(&'static str, bool)>,
}

impl Shader {
    pub(crate) fn new(name: &'static str, files: &[&'static str]) -> Self {
        Self { name, driver_may_unroll: false, files: files.to_vec(), numbers: Vec::new(), flags: Vec::new() }
    }

    /// For a shader that was measured to lose nothing where the driver unrolls by itself.
    pub(crate) fn with_simple_loops(self) -> Self {
        Self { driver_may_unroll: true, ..self }
    }

    pub(crate) fn file(mut self, file: &'static str) -> Self {
        self.files.push(file);
        self
    }

    pub(crate) fn numbers(mut self, numbers: &[(&'static str, u32)]) -> Self {
        self.numbers.extend(numbers);
        self
    }

    pub(crate) fn flags(mut self, flags: &[(&'static str, bool)]) -> Self {
        self.flags.extend(flags);
        self
    }

    /// The shader as people read it: whole and valid, with its loops as written.
    pub(crate) fn source(&self) -> String {
        let mut text = String::new();
        for (name, value) in &self.numbers {
            _ = writeln!(text, "const {name} = {value}u;");
        }
        for (name, value) in &self.flags {
            _ = writeln!(text, "const {name} = {value};");
        }
        for file in &self.files {
            text.push('\n');
            text.push_str(file);
        }
        text
    }

    /// The shader as the compiler gets it.
    pub(crate) fn unrolled(&self) -> String {
        let mut text = String::new();
        self.unroll(&self.source().lines().collect::<Vec<_>>(), &mut text);
        text
    }

    fn unroll(&self, mut lines: &[&str], text: &mut String) {
        while let Some((line, rest)) = lines.split_first() {
            lines = rest;
            let Some((counter, count, length)) = self.marked_loop(line, rest) else {
                text.push_str(line);
                text.push('\n');
                continue;
            };
            for value in 0..count {
                _ = writeln!(text, "{{ const {counter} = {value}u;");
                self.unroll(&rest[..length], text);
                text.push_str("}\n");
            }
            lines = &rest[length + 1..];
        }
    }

    /// The counter's name, the count, and the number of lines in the body.
    fn marked_loop<'a>(&self, line: &'a str, rest: &[&str]) -> Option<(&'a str, u32, usize)> {
        let (indent, head) = line.strip_suffix(UNROLL)?.split_once("for (var ")?;
        let (counter, head) = head.split_once(" = 0u; ")?;
        let (bound, step) = head.strip_prefix(counter)?.strip_prefix(" < ")?.split_once("; ")?;
        let named = self.numbers.iter().find(|(name, _)| *name == bound).map(|(_, value)| *value);
        let count = named.or_else(|| bound.strip_suffix('u')?.parse().ok())?;
        let length = rest.iter().position(|line| line.strip_prefix(indent) == Some("}"))?;
        (step.strip_prefix(counter)? == "++) {").then_some((counter, count, length))
    }

    #[cfg(test)]
    pub(crate) fn has_stray_marker(&self) -> bool {
        self.unrolled().contains(UNROLL)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_loops_unroll() {
        let file =
            "for (var i = 0u; i < N; i++) { // unroll\n  for (var j = 0u; j < 1u; j++) { // unroll\n    f();\n  }\n}\n";
        let body = "{ const j = 0u;\n    f();\n}\n}\n";
        let expected = format!("const N = 2u;\n\n{{ const i = 0u;\n{body}{{ const i = 1u;\n{body}");
        assert_eq!(Shader::new("test", &[file]).numbers(&[("N", 2)]).unrolled(), expected);
    }

    #[test]
    fn a_loop_of_another_form_is_left_as_written() {
        for file in ["for (var i = 0u; i < 4u; i += 2u) { // unroll\n}", "for (var i = 0u; i < M; i++) { // unroll\n}"]
        {
            assert!(Shader::new("test", &[file]).has_stray_marker());
        }
    }
}
