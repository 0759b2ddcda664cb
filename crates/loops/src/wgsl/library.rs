//! Gives a shader the functions that it names.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

const FILES: [&str; 3] = [include_str!("support.wgsl"), include_str!("math.wgsl"), include_str!("double.wgsl")];

/// By the name that it declares.
static PARAGRAPHS: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
    let named = |paragraph: &'static str| Some((words(code(paragraph).next()?).nth(1)?, paragraph.trim_end()));
    FILES.iter().flat_map(|file| file.split("\n\n")).filter_map(named).collect()
});

fn code(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_start().starts_with("//"))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

pub fn link(shader: &str) -> String {
    let (mut needed, mut pending) = (BTreeSet::new(), vec![shader]);
    while let Some(text) = pending.pop() {
        let named = code(text).flat_map(words).filter_map(|word| PARAGRAPHS.get_key_value(word));
        pending.extend(named.filter(|(name, _)| needed.insert(**name)).map(|(_, paragraph)| *paragraph));
    }
    needed.into_iter().fold(shader.into(), |text, name| text + "\n" + PARAGRAPHS[name] + "\n")
}
