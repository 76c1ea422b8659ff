#[derive(Clone, Copy)]
pub enum Token<'a> {
    Open,
    Close,
    /// A control word with its number, or a control symbol such as `~`.
    Control(&'a str, Option<i32>),
    /// Text in the current code page, or the hexadecimal digits of a picture.
    Text(&'a [u8]),
    /// An escaped byte of text.
    Byte(u8),
    Binary(&'a [u8]),
}

pub struct Tokens<'a>(pub &'a [u8]);

impl<'a> Tokens<'a> {
    /// Goes to just before the brace that closes the current group.
    pub fn skip_group(&mut self) {
        let mut depth = 0_usize;
        loop {
            let before = self.0;
            match self.next() {
                Some(Token::Open) => depth += 1,
                Some(Token::Close) if depth == 0 => return self.0 = before,
                Some(Token::Close) => depth -= 1,
                Some(_) => {}
                None => return,
            }
        }
    }

    fn take_bytes(&mut self, length: usize) -> &'a [u8] {
        self.0.split_off(..length.min(self.0.len())).unwrap_or_default()
    }

    fn advance(&mut self, length: usize) -> &'a str {
        str::from_utf8(self.take_bytes(length)).unwrap_or_default()
    }

    fn run_length(&self, skip: usize, wanted: impl Fn(&u8) -> bool) -> usize {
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
            let length = number.and_then(|length: i32| length.try_into().ok());
            return Token::Binary(self.take_bytes(length.unwrap_or(0)));
        }
        Token::Control(word, number)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let text =
                self.run_length(0, |byte| !matches!(byte, b'\r' | b'\n' | b'{' | b'}' | b'\\'));
            if text > 0 {
                return Some(Token::Text(self.take_bytes(text)));
            }
            return Some(match *self.0.split_off_first()? {
                b'{' => Token::Open,
                b'}' => Token::Close,
                b'\\' => self.control(),
                _ => continue,
            });
        }
    }
}
