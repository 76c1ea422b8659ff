//! The numbers of list items, in the numerals in which people cite them.

const CHINESE: &str = "零一二三四五六七八九十百千";
const ORDINAL_WORDS: &str = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth \
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth";
const WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// Formats that go through a list of signs: their names, and the signs.
const ALPHABETS: &[(&str, &str)] = &[
    ("ideographTraditional cjk-heavenly-stem 甲", "甲乙丙丁戊己庚辛壬癸"),
    ("ideographZodiac cjk-earthly-branch 子", "子丑寅卯辰巳午未申酉戌亥"),
    (
        "aiueo aiueoFullWidth katakana ア ｱ",
        "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    ),
    (
        "iroha irohaFullWidth katakana-iroha イ ｲ",
        "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス",
    ),
    (
        "hiragana あ",
        "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわをん",
    ),
    ("ganada hangul 가", "가나다라마바사아자차카타파하"),
    ("chosung hangul-consonant ㄱ", "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
    ("russianLower а", "абвгдежзиклмнопрстуфхцчшщыэюя"),
    ("russianUpper А", "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ"),
    ("lower-greek α", "αβγδεζηθικλμνξοπρστυφχψω"),
    ("upper-greek Α", "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"),
    ("hebrew2", "אבגדהוזחטיכלמנסעפצקרשת"),
    ("arabicAlpha أ", "أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
    ("arabicAbjad", "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
    ("thaiLetters ก", "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ"),
    ("hindiVowels", "कखगघङचछजझञटठडढणतथदधन"),
    ("hindiConsonants", "अआइईउऊऋऌऍऎएऐऑऒओऔ"),
    ("decimalEnclosedCircle decimalEnclosedCircleChinese ①", "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
    ("ideographEnclosedCircle", "㊀㊁㊂㊃㊄㊅㊆㊇㊈㊉"),
];

/// Formats with other digits: their names, and the digits.
const DIGITS: &[(&str, &str)] = &[
    (
        "ideographDigital taiwaneseDigital japaneseDigitalTenThousand koreanDigital2 cjk-decimal",
        "〇一二三四五六七八九",
    ),
    ("koreanDigital", "영일이삼사오육칠팔구"),
    ("decimalFullWidth decimalFullWidth2 １", "０１２３４５６７８９"),
    ("thaiNumbers thai ๑", "๐๑๒๓๔๕๖๗๘๙"),
    ("hindiNumbers devanagari १", "०१२३४५६७८९"),
    ("arabic-indic ١", "٠١٢٣٤٥٦٧٨٩"),
    ("persian ۱", "۰۱۲۳۴۵۶۷۸۹"),
];

/// Formats that name their tens: their names, the ten digits followed by ten, hundred and thousand,
/// and whether they write out zeros and ones, as Chinese does.
const COUNTING: &[(&str, &str, bool)] = &[
    (
        "chineseCounting chineseCountingThousand taiwaneseCounting taiwaneseCountingThousand simp-chinese-informal trad-chinese-informal cjk-ideographic 一",
        CHINESE,
        true,
    ),
    ("chineseLegalSimplified simp-chinese-formal 壹", "零壹贰叁肆伍陆柒捌玖拾佰仟", true),
    ("ideographLegalTraditional trad-chinese-formal", "零壹貳參肆伍陸柒捌玖拾佰仟", true),
    ("japaneseCounting japanese-informal korean-hanja-informal", CHINESE, false),
    ("japaneseLegal japanese-formal 壱", "零壱弐参四伍六七八九拾百阡", false),
    ("koreanCounting korean-hangul-formal 일", "영일이삼사오육칠팔구십백천", false),
];

/// A list's number in a format as Word, OpenDocument, HTML or CSS names it.
pub fn counter(number: u32, format: &str) -> String {
    // OpenDocument names a format by its first numbers, as in `一, 二, 三, ...`.
    let format = format.split(',').next().unwrap_or_default();
    let written = match format {
        "none" => Some(String::new()),
        "" | "decimal" | "1" => None,
        _ if !(1..4000).contains(&number) => None,
        "decimalZero" | "decimal-leading-zero" | "01" => Some(format!("{number:02}")),
        "decimalEnclosedParen" => Some(format!("({number})")),
        "decimalEnclosedFullstop" => Some(format!("{number}.")),
        "lowerLetter" | "a" => {
            let letter = char::from(b'a' + ((number - 1) % 26) as u8);
            Some(letter.to_string().repeat((number as usize).div_ceil(26)))
        }
        "lower-alpha" | "lower-latin" => {
            let before =
                if number > 26 { counter((number - 1) / 26, format) } else { String::new() };
            Some(before + &counter((number - 1) % 26 + 1, "a"))
        }
        "upperLetter" | "A" => Some(counter(number, "a").to_uppercase()),
        "upper-alpha" | "upper-latin" => Some(counter(number, "lower-alpha").to_uppercase()),
        "lowerRoman" | "lower-roman" | "i" => Some(roman(number).to_lowercase()),
        "upperRoman" | "upper-roman" | "I" => Some(roman(number)),
        "hebrew1" | "hebrew" | "א" => hebrew(number),
        "ordinal" | "1st" => Some(format!("{number}{}", ordinal_ending(number))),
        "cardinalText" | "One" => in_words(number, WORDS),
        "ordinalText" | "First" => in_words(number, ORDINAL_WORDS),
        _ => in_other_script(number, format),
    };
    written.unwrap_or_else(|| number.to_string())
}

fn in_other_script(number: u32, format: &str) -> Option<String> {
    let is_named = |names: &str| names.split(' ').any(|name| name == format);
    if let Some((_, signs)) = ALPHABETS.iter().find(|(names, _)| is_named(names)) {
        return signs.chars().nth(number as usize - 1).map(String::from);
    }
    if let Some((_, digits)) = DIGITS.iter().find(|(names, _)| is_named(names)) {
        let digit = |plain: u8| digits.chars().nth(usize::from(plain - b'0'));
        return number.to_string().bytes().map(digit).collect();
    }
    let &(_, signs, is_chinese) = COUNTING.iter().find(|(names, ..)| is_named(names))?;
    let signs: Vec<char> = signs.chars().collect();
    let (mut written, mut after_zero) = (String::new(), false);
    for power in (0..4).rev() {
        let digit = (number / 10u32.pow(power) % 10) as usize;
        if digit == 0 {
            after_zero = !written.is_empty();
            continue;
        }
        written.extend((std::mem::take(&mut after_zero) && is_chinese).then_some(signs[0]));
        let is_implied = digit == 1 && power > 0 && (!is_chinese || (10..20).contains(&number));
        written.extend((!is_implied).then_some(signs[digit]));
        written.extend((power > 0).then(|| signs[9 + power as usize]));
    }
    Some(written)
}

/// Writes the number as a sum of `values`, largest first.
fn additive(number: u32, values: &[u32], signs: &str) -> String {
    let mut rest = number;
    let part = |(value, sign): (&u32, &str)| {
        let times = rest / value;
        rest %= value;
        sign.repeat(times as usize)
    };
    values.iter().zip(signs.split(' ')).map(part).collect()
}

fn roman(number: u32) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    additive(number, &values, "M CM D CD C XC L XL X IX V IV I")
}

fn hebrew(number: u32) -> Option<String> {
    let values =
        [400, 300, 200, 100, 90, 80, 70, 60, 50, 40, 30, 20, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];
    let signs = "ת ש ר ק צ פ ע ס נ מ ל כ י ט ח ז ו ה ד ג ב א";
    // By custom, 15 and 16 are nine and six, and nine and seven.
    (number < 1000)
        .then(|| additive(number, &values, signs).replace("יה", "טו").replace("יו", "טז"))
}

fn ordinal_ending(number: u32) -> &'static str {
    match (number % 10, number / 10 % 10) {
        (_, 1) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
    }
}

/// In English, up to 99.
fn in_words(number: u32, units: &str) -> Option<String> {
    let unit = |number: u32| units.split_whitespace().nth(number as usize);
    let words = match number {
        ..20 => unit(number)?.to_owned(),
        _ => match (TENS.split(' ').nth(number as usize / 10 - 2)?, number % 10) {
            (tens, 0) if units == ORDINAL_WORDS => format!("{}ieth", tens.trim_end_matches('y')),
            (tens, 0) => tens.into(),
            (tens, rest) => format!("{tens}-{}", unit(rest)?),
        },
    };
    Some(words[..1].to_uppercase() + &words[1..])
}
