// Iterators and generics, which rustc inlines many calls deep.
#[inline(never)]
fn longest(words: &[String]) -> usize {
    words.iter().filter(|word| !word.starts_with('-')).map(|word| word.chars().count()).max().unwrap_or(0)
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
    std::process::exit(longest(&words) as i32);
}
