//! The commands that stand for a character in text.

use super::scanner::Scanner;

/// Each name is followed by its text.
const SIGNS: &str = "% % & & $ $ # # _ _ { { } } ss ß SS SS ae æ AE Æ oe œ OE Œ aa å AA Å o ø O Ø l ł L Ł i ı j ȷ th þ TH Þ dh ð DH Ð \
    dj đ DJ Đ ng ŋ NG Ŋ S § P ¶ dag † ddag ‡ pounds £ euro € EUR € copyright © ldots … dots … slash / TeX TeX LaTeX LaTeX \
    LaTeXe LaTeX2e BibTeX BibTeX XeTeX XeTeX XeLaTeX XeLaTeX LuaLaTeX LuaLaTeX glqq „ grqq “ glq ‚ grq ‘ flqq « frqq » og « fg » guillemotleft « guillemotright » \
    guillemetleft « guillemetright » lq ‘ rq ’ degree ° celsius °C micro µ ohm Ω permil ‰ checkmark ✓ Checkmark ✓ \
    CheckmarkBold ✓ cmark ✓ xmark ✗ XSolid ✗ XSolidBrush ✗ Square ☐ Box ☐ square ☐ CheckedBox ☑ XBox ☒ boxtimes ☒ \
    textellipsis … textemdash — textendash – textbackslash \\ textasciitilde ~ textasciicircum ^ textunderscore _ textbar | \
    textless < textgreater > textbraceleft { textbraceright } textdollar $ textsterling £ texteuro € textyen ¥ textcent ¢ \
    textdegree ° textcelsius °C textmu µ textohm Ω textpm ± texttimes × textdiv ÷ textminus − textperthousand ‰ \
    textonehalf ½ textonequarter ¼ textthreequarters ¾ textonesuperior ¹ texttwosuperior ² textthreesuperior ³ \
    textregistered ® texttrademark ™ textcopyright © textsection § textparagraph ¶ textdagger † textdaggerdbl ‡ \
    textbullet • textperiodcentered · textasteriskcentered * textnumero № textordmasculine º textordfeminine ª \
    textquoteleft ‘ textquoteright ’ textquotedblleft “ textquotedblright ” textquotesingle ' textquotedbl \" \
    textexclamdown ¡ textquestiondown ¿ textrightarrow → textleftarrow ← textvisiblespace ␣ today [today]";
const ACCENTS: &str = "`'^~=u.\"rHvdckb";
const MARKS: &str = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{323}\u{327}\u{328}\u{331}";

pub fn text(command: &str) -> Option<&'static str> {
    paired(SIGNS, command).map(|(_, sign)| sign)
}

/// In a list of names that are each followed by a text: the name's position, and its text.
pub fn paired(list: &'static str, name: &str) -> Option<(usize, &'static str)> {
    let mut words = list.split(' ');
    let pairs = std::iter::from_fn(|| words.next().zip(words.next()));
    pairs.enumerate().find(|(_, pair)| pair.0 == name).map(|(index, pair)| (index, pair.1))
}

/// The letter that follows, if the command is an accent such as `\"`. Cleaning composes the two.
pub fn accented(command: &str, scanner: &mut Scanner) -> Option<String> {
    let mark = MARKS.chars().nth(ACCENTS.find(command).filter(|_| command.len() == 1)?)?;
    let argument = scanner.group().unwrap_or_else(|| {
        let bare = scanner.argument();
        if bare.starts_with('\\') {
            scanner.skip_spaces();
        }
        bare
    });
    let (mut base, mut marks) = (Scanner::new(argument.trim()), String::new());
    let letter = loop {
        base.take_while(|c| c == '{' || c == ' ');
        if !base.rest.starts_with('\\') {
            break base.character();
        }
        match base.command() {
            // The accent takes the place of the dot.
            dotless @ ("i" | "j") => break dotless,
            // Vietnamese stacks two.
            inner if inner.len() == 1 && ACCENTS.contains(inner) => {
                marks.extend(ACCENTS.find(inner).and_then(|at| MARKS.chars().nth(at)))
            }
            other => break text(other).unwrap_or_default(),
        }
    };
    Some(if letter.is_empty() {
        command.into()
    } else {
        format!("{letter}{marks}{mark}{}", base.rest.replace(['{', '}'], ""))
    })
}

/// The signs of `\ding` that answer a question in a table.
pub fn dingbat(number: &str) -> &'static str {
    match number.trim() {
        "51" | "52" => "✓",
        "53" | "54" | "55" | "56" => "✗",
        "111" | "112" | "113" | "114" => "☐",
        _ => "•",
    }
}

/// The character of `\char92`, `\char'134`, `\char"5C` or ``\char`\\``.
pub fn by_code(scanner: &mut Scanner) -> Option<char> {
    let mut group = scanner.group().map(Scanner::new);
    let scanner = group.as_mut().unwrap_or(scanner);
    if scanner.skip("`") {
        scanner.skip("\\");
        return scanner.character().chars().next();
    }
    let radix = if scanner.skip("'") {
        8
    } else if scanner.skip("\"") {
        16
    } else {
        10
    };
    let code =
        u32::from_str_radix(scanner.take_while(|c| c.is_digit(radix) && !c.is_lowercase()), radix);
    scanner.skip(" ");
    char::from_u32(code.ok()?)
}
