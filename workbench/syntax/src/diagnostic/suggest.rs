//! Guesses what a misspelt name was meant to be.

/// The candidate nearest to `name`, if any is near enough to be worth suggesting.
pub fn closest_name<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let length = name.chars().count();
    let allowed = (length / 3).min(3);
    let distance = |candidate: &str| match candidate.eq_ignore_ascii_case(name) {
        true => 0,
        false => strsim::osa_distance(name, candidate),
    };
    candidates
        .into_iter()
        .filter(|&it| it != name && length <= 100 && it.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}
