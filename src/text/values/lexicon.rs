//! The words for numbers and months. A document's language may be wrongly detected and a query's
//! is unknown, so all are read in any text. Those that are English words too, such as "once",
//! "elf" and "seize", are left out.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Up to 99.
    Number(u32),
    Ordinal(u32),
    /// A power of ten.
    Scale(u32),
    Month(u32),
}

/// Each list counts from 1 to 20, and then in tens. A dash stands for a word that is left out.
const NUMBERS: &str = "\
one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen \
nineteen twenty thirty forty fifty sixty seventy eighty ninety
eins zwei drei vier funf sechs sieben acht neun zehn - zwolf dreizehn vierzehn funfzehn sechzehn siebzehn achtzehn \
neunzehn zwanzig dreissig vierzig funfzig sechzig siebzig achtzig neunzig
- deux trois quatre cinq - - huit neuf dix onze douze treize quatorze quinze - - - - vingt trente quarante cinquante soixante
- - tres cuatro cinco seis siete ocho nueve diez - doce trece catorce quince dieciseis diecisiete dieciocho diecinueve \
veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa";
const ORDINALS: &str = "\
first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth \
sixteenth seventeenth eighteenth nineteenth twentieth thirtieth";
const SCALES: &str = "\
- hundred thousand - - million - - billion - - trillion
- hundert tausend - - millionen - - milliarden
- - mille - - mio - - bn";
const MONTHS: &str = "\
january february march april may june july august september october november december
jan feb mar apr - jun jul aug sep oct nov dec
januar februar marz - mai juni juli - sept oktober - dezember
janvier fevrier mars avril - juin juillet aout septembre octobre novembre decembre
enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
gennaio febbraio - aprile maggio giugno luglio - settembre ottobre - dicembre
janeiro fevereiro marco - maio junho julho - setembro outubro novembro dezembro
januari februari maart - mei - - augustus - okt - dez";

static MEANINGS: LazyLock<FxHashMap<&str, Meaning>> = LazyLock::new(|| {
    type Make = fn(u32) -> Meaning;
    let kinds: [(&str, Make); 4] = [
        (NUMBERS, Meaning::Number),
        (ORDINALS, Meaning::Ordinal),
        (SCALES, Meaning::Scale),
        (MONTHS, Meaning::Month),
    ];
    let mut meanings = FxHashMap::default();
    for (lists, meaning) in kinds {
        for (word, count) in lists.split('\n').flat_map(|list| list.split(' ').zip(1..)) {
            meanings.insert(word, meaning(if count > 20 { (count - 18) * 10 } else { count }));
        }
    }
    meanings
});

pub fn meaning(folded: &str) -> Option<Meaning> {
    let known = |word: &str| MEANINGS.get(word).copied();
    if !folded.ends_with("ig") {
        return known(folded);
    }
    // German says "five and twenty", as one word.
    let Some(at) = folded.as_bytes().windows(3).position(|three| three == b"und") else {
        return known(folded);
    };
    let units = if &folded[..at] == "ein" { "eins" } else { &folded[..at] };
    match (known(units)?, known(&folded[at + 3..])?) {
        (Meaning::Number(units), Meaning::Number(tens)) => Some(Meaning::Number(tens + units)),
        _ => None,
    }
}
