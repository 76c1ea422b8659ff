pub enum Token<'a> {
    Open,
    Close,
    /// A control word with its number, or a control symbol such as `~`.
    Control(&'a str, Option<i32>),
    /// A byte of text in the current code page.
    Byte(u8),
}

pub struct Tokens<'a>(pub &'a [u8]);

impl<'a> Tokens<'a> {
    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(length.min(self.0.len()));
        self.0 = rest;
        str::from_utf8(taken).unwrap_or_default()
    }

    fn run_length(&self, skip: usize, wanted: fn(&u8) -> bool) -> usize {
        self.0.iter().skip(skip).take_while(|byte| wanted(byte)).count()
    }

    fn control(&mut self) -> Token<'a> {
        let letters = self.run_length(0, u8::is_ascii_alphabetic);
        if letters == 0 {
            return match self.advance(1) {
                "'" => Token::Byte(u8::from_str_radix(self.advance(2), 16).unwrap_or(b' ')),
                symbol @ ("\\" | "{" | "}") => Token::Byte(symbol.as_bytes()[0]),
                "\n" | "\r" => Token::Control("par", None),
                symbol => Token::Control(symbol, None),
            };
        }
        let word = self.advance(letters);
        let sign = usize::from(self.0.starts_with(b"-"));
        let digits = self.run_length(sign, u8::is_ascii_digit);
        let number = self.advance(if digits > 0 { sign + digits } else { 0 }).parse().ok();
        self.advance(usize::from(self.0.starts_with(b" ")));
        if word == "bin" {
            self.advance(number.and_then(|length: i32| length.try_into().ok()).unwrap_or(0));
        }
        Token::Control(word, number)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            return Some(match *self.0.split_off_first()? {
                b'\r' | b'\n' => continue,
                b'{' => Token::Open,
                b'}' => Token::Close,
                b'\\' => self.control(),
                byte => Token::Byte(byte),
            });
        }
    }
}
