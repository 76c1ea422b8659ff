/// A list's number in a format as Word, OpenDocument or HTML names it.
pub fn counter(number: u32, format: &str) -> String {
    match format {
        "none" => String::new(),
        _ if !(1..4000).contains(&number) => number.to_string(),
        "decimalZero" => format!("{number:02}"),
        "lowerLetter" | "a" => char::from(b'a' + ((number - 1) % 26) as u8)
            .to_string()
            .repeat((number as usize).div_ceil(26)),
        "upperLetter" | "A" => counter(number, "a").to_uppercase(),
        "lowerRoman" | "i" => counter(number, "I").to_lowercase(),
        "upperRoman" | "I" => {
            let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
            let mut rest = number as usize;
            let digits = values.into_iter().zip("M CM D CD C XC L XL X IX V IV I".split(' '));
            digits.fold(String::new(), |roman, (value, digit)| {
                let times = rest / value;
                rest %= value;
                roman + &digit.repeat(times)
            })
        }
        _ => number.to_string(),
    }
}
