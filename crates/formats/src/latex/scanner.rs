//! TeX's syntax: commands, groups and arguments. A bracket that is never closed takes all the rest.

use crate::clean::is_one_of;

/// Stands for a line break that sets no space, as the one after a comment.
pub const SILENT_BREAK: char = '\r';
/// Environments in which no character is special.
pub const VERBATIM: &str = "verbatim verbatim* Verbatim BVerbatim lstlisting minted alltt comment filecontents filecontents*";
/// Without its `]` within this, a `[` is text.
const OPTION_BYTES: usize = 1000;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub rest: &'a str,
}

/// The offsets and bytes of `text` that are not escaped and in no group, and each `}` that closes none.
pub fn outermost(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut depth, mut is_escaped) = (0usize, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        if std::mem::take(&mut is_escaped) {
            return false;
        }
        let is_outermost = depth == 0;
        match byte {
            b'\\' => is_escaped = true,
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_outermost
    })
}

/// Cuts a table at each `separator` that is in no group and no inner environment.
pub fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, _) in outermost(text).filter(|(_, byte)| b"\\&".contains(byte)) {
        let rest = &text[at..];
        depth += i32::from(rest.starts_with("\\begin{")) - i32::from(rest.starts_with("\\end{"));
        if let Some(separator) =
            separators.iter().find(|separator| depth <= 0 && rest.starts_with(**separator))
        {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

impl<'a> Scanner<'a> {
    pub fn new(rest: &'a str) -> Self {
        Self { rest }
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length.min(self.rest.len()));
        taken
    }

    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !test(c)).unwrap_or(self.rest.len()))
    }

    pub fn character(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    pub fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Stops short of an empty line, which ends a paragraph.
    pub fn skip_spaces(&mut self) {
        let mut ahead = *self;
        if ahead.take_while(|c| c.is_ascii_whitespace()).matches('\n').nth(1).is_none() {
            *self = ahead;
        }
    }

    /// The name of the command that comes next, without its backslash.
    pub fn command(&mut self) -> &'a str {
        self.skip("\\");
        // Packages, and preambles that borrow from them, have an `@` in their names.
        match self.take_while(|c| c.is_ascii_alphabetic() || c == '@') {
            "" => self.character(),
            word => word,
        }
    }

    /// What stands before `closer`, which is taken too.
    pub fn until(&mut self, closer: &str) -> &'a str {
        let is_closer =
            |&(at, _): &(usize, u8)| self.rest.as_bytes()[at..].starts_with(closer.as_bytes());
        let inner =
            self.take(outermost(self.rest).find(is_closer).map_or(self.rest.len(), |(at, _)| at));
        self.skip(closer);
        inner
    }

    /// As [`Self::until`], where no character is special.
    pub fn verbatim_until(&mut self, closer: &str) -> &'a str {
        let inner = self.take(self.rest.find(closer).unwrap_or(self.rest.len()));
        self.skip(closer);
        inner
    }

    /// The text of `\verb|…|` or `\url{…}`, which ends with its line at the latest.
    pub fn delimited(&mut self) -> &'a str {
        let opener = self.character().chars().next().unwrap_or_default();
        let (closer, mut depth) = (if opener == '{' { '}' } else { opener }, 1);
        let near = &self.rest[..self.rest.floor_char_boundary(OPTION_BYTES)];
        let end = near.find(|c| {
            depth += if c == closer { -1 } else { i32::from(c == opener) };
            depth == 0 || c == '\n'
        });
        let inner = self.take(end.unwrap_or(near.len()));
        self.skip(closer.encode_utf8(&mut [0; 4]));
        inner
    }

    pub fn group(&mut self) -> Option<&'a str> {
        let mut ahead = *self;
        ahead.skip_spaces();
        ahead.skip("{").then(|| {
            *self = ahead;
            self.until("}")
        })
    }

    /// A group, or else one command or character.
    pub fn argument(&mut self) -> &'a str {
        self.group().unwrap_or_else(|| {
            self.skip_spaces();
            let mut ahead = *self;
            let _ = if ahead.rest.starts_with('\\') { ahead.command() } else { ahead.character() };
            self.take(self.rest.len() - ahead.rest.len())
        })
    }

    pub fn bracketed(&mut self, opener: &str, closer: u8) -> Option<&'a str> {
        let mut ahead = *self;
        ahead.skip_spaces();
        let near = ahead
            .skip(opener)
            .then(|| &ahead.rest[..ahead.rest.floor_char_boundary(OPTION_BYTES)])?;
        let inner = ahead.take(outermost(near).find(|&(_, byte)| byte == closer)?.0);
        self.rest = &ahead.rest[1..];
        Some(inner)
    }

    pub fn option(&mut self) -> Option<&'a str> {
        self.bracketed("[", b']')
    }

    /// Skips a length such as `=-1.5em plus 2pt`.
    pub fn skip_length(&mut self) -> bool {
        const UNITS: [&str; 13] = [
            "pt",
            "em",
            "ex",
            "mm",
            "cm",
            "in",
            "bp",
            "pc",
            "sp",
            "mu",
            "fill",
            "fil",
            "\\baselineskip",
        ];
        let mut has_skipped = false;
        loop {
            let mut ahead = *self;
            ahead.take_while(|c| c.is_ascii_whitespace() || c == '=');
            let may_follow = !has_skipped || ahead.skip("plus") || ahead.skip("minus");
            ahead.take_while(|c| c.is_ascii_digit() || " .,+-".contains(c));
            if !may_follow || !UNITS.iter().any(|unit| ahead.skip(unit)) {
                return has_skipped;
            }
            (*self, has_skipped) = (ahead, true);
        }
    }

    /// Skips `[2pt]`, but no text in brackets.
    pub fn skip_length_option(&mut self) {
        let mut ahead = *self;
        if ahead.option().is_some_and(|option| {
            Self::new(option).skip_length()
                && option.contains(|c: char| c.is_ascii_digit() || c == '\\')
        }) {
            *self = ahead;
        }
    }

    /// Skips so many arguments, and the options among them.
    pub fn skip_arguments(&mut self, count: usize) {
        while self.option().is_some() {}
        for _ in 0..count {
            while self.option().is_some() {}
            self.argument();
        }
    }

    /// What stands before the end of the environment that has just begun.
    pub fn body(&mut self, name: &str) -> &'a str {
        let (begin, end) = (format!("\\begin{{{name}}}"), format!("\\end{{{name}}}"));
        if is_one_of(name, VERBATIM) {
            return self.verbatim_until(&end);
        }
        let mut depth = 1;
        let found = self.rest.match_indices('\\').find(|&(at, _)| {
            depth += i32::from(self.rest[at..].starts_with(&begin))
                - i32::from(self.rest[at..].starts_with(&end));
            depth == 0
        });
        let inner = self.take(found.map_or(self.rest.len(), |(at, _)| at));
        self.skip(&end);
        inner
    }

    /// Takes the next command whole, with any text of it in which no character is special. Returns
    /// its name, and all that was taken.
    pub fn command_with_verbatim(&mut self) -> (&'a str, &'a str) {
        let start = self.rest;
        let name = self.command();
        match name {
            "verb" | "lstinline" | "mintinline" | "url" | "href" | "path" | "nolinkurl" => {
                self.skip("*");
                if name != "verb" {
                    self.skip_arguments(usize::from(name == "mintinline"));
                }
                // An address may hold a macro, which is then expanded.
                let mut ahead = *self;
                if !ahead.delimited().contains('\\') || !is_one_of(name, "url href path") {
                    *self = ahead;
                }
            }
            "begin" => {
                let mut ahead = *self;
                let environment = ahead
                    .skip("{")
                    .then(|| ahead.take_while(|c| c.is_ascii_alphabetic() || c == '*'));
                if let Some(name) = environment.filter(|name| is_one_of(name, VERBATIM)) {
                    ahead.body(name);
                    *self = ahead;
                }
            }
            _ => {}
        }
        (name, &start[..start.len() - self.rest.len()])
    }
}

/// The value of `key` among options such as `width=5cm, alt={A map}`.
pub fn option_value<'a>(options: &'a str, key: &str) -> Option<&'a str> {
    let mut options = Scanner::new(options);
    let mut all = std::iter::from_fn(|| (!options.rest.is_empty()).then(|| options.until(",")));
    all.find_map(|option| option.split_once('=').filter(|(own, _)| own.trim() == key))
        .map(|(_, value)| value)
}
