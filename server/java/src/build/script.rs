//! The text of a Groovy or Kotlin build script.

pub(super) fn quoted(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line;
    std::iter::from_fn(move || {
        let start = rest.find(['"', '\''])?;
        let text;
        (text, rest) = rest[start + 1..].split_once(&rest[start..=start])?;
        Some(text)
    })
}

pub(super) fn without_comments(script: &str) -> String {
    let mut is_inside = false;
    let lines = script.lines().filter_map(|line| {
        let was_inside = is_inside || line.trim_start().starts_with("/*");
        is_inside = was_inside && !line.contains("*/");
        let code = line
            .split(" //")
            .next()
            .filter(|code| !was_inside && !code.trim_start().starts_with("//"))?;
        Some(format!("{code}\n"))
    });
    lines.collect()
}

/// The blocks whose line, up to its brace, is wanted. Each comes with that head.
pub(super) fn blocks<'a>(script: &'a str, is_wanted: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let (mut found, mut depth, mut open) = (Vec::new(), 0, None);
    let mut head = 0;
    for (at, sign) in
        memchr::memchr3_iter(b'{', b'}', b'\n', script.as_bytes()).map(|at| (at, &script[at..=at]))
    {
        depth += i32::from(sign == "{") - i32::from(sign == "}");
        match open {
            None if sign == "{" && is_wanted(script[head..at].trim()) => open = Some((head, depth)),
            Some((start, inside)) if depth < inside => {
                found.push(&script[start..=at]);
                open = None;
            }
            _ => {}
        }
        head = at + 1;
    }
    found
}
