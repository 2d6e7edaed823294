//! Matches what the user typed against the names that exist.

/// How many names an error message lists.
const FEW: usize = 5;

/// Whether `short` is the last words of `name`, in any letter case: `d` of `abc400_d`, and `1` of
/// `sample1` but not of `sample11`.
pub fn ends_with(name: &str, short: &str) -> bool {
    let (name, short) = (name.to_lowercase(), short.to_lowercase());
    name.strip_suffix(&short)
        .is_some_and(|rest| is_break(rest, &short))
}

/// Whether `short` is the first words of `name`: `abc400` of `abc400_d`, but not of `abc4000`.
pub fn starts_with(name: &str, short: &str) -> bool {
    name.strip_prefix(short)
        .is_some_and(|rest| !short.is_empty() && is_break(short, rest))
}

fn is_break(before: &str, after: &str) -> bool {
    let kind = |character: char| (character.is_alphabetic(), character.is_numeric());
    before.chars().next_back().map(kind) != after.chars().next().map(kind) && !after.is_empty()
}

/// Lists the few likeliest meanings of `wanted`, for an error message.
pub fn nearest_first<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    few(&by_nearness(wanted, names))
}

/// All of `names`, with the likeliest meaning of `wanted` first.
pub fn by_nearness<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_by_cached_key(|&name| (strsim::damerau_levenshtein(wanted, name), name));
    names.dedup();
    names
}

/// Lists the first few `names`, and counts the rest.
pub fn few(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = names.iter().take(FEW).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("abc400_d", "d", true)]
    #[case("abc400-d", "D", true)]
    #[case("abc400_d", "400_d", true)]
    #[case("p2665", "2665", true)]
    #[case("p2665", "665", false)]
    #[case("sample_11", "1", false)]
    #[case("grid", "d", false)]
    #[case("grid", "", false)]
    fn endings_are_whole_words(#[case] name: &str, #[case] short: &str, #[case] fits: bool) {
        assert_eq!(super::ends_with(name, short), fits);
    }

    #[test]
    fn lists_only_the_nearest_few() {
        let names: Vec<_> = (100..400).map(|number| format!("p{number}")).collect();
        assert_eq!(
            super::nearest_first("q250", names.iter().map(String::as_str)),
            "p250, p150, p200, p205, p210 and 295 more"
        );
    }
}
