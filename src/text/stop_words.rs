//! Each language's commonest function words, folded. They are indexed like any word, so that
//! phrases work, but left out of a query that has other words.

use super::language::{Language, Languages};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

const LISTS: &str = "\
en a about after again all also am an and any are as at be because been before being between both but by can could \
did do does doing during each for from had has have having he her here him his how i if in into is it its itself just \
many me more most much must my no nor not of on once only or other our s she should so some such t than that the their \
them then there these they this those through to too until very was we were what when where whether which while who whom \
whose why will with would you your
de aber als am an auch auf aus bei bis da das dass dem den der des die diese dieser durch ein eine einem einen einer eines \
er es fur haben hat hatte ich ihr ihre im in ist kann mit nach nicht noch oder sein seine sich sie sind uber um und vom \
von vor wann war waren warum was welche welchem welchen welcher welches wer werden wie wir wird wo wurde wurden zu zum zur
fr a au aux avec c ce ces cette combien comment d dans de des du elle en est et ete etre il ils j je l la le les leur mais \
ne nous ont ou par pas plus pour pourquoi qu quand que quel quelle quelles quels qui sa se ses son sont sur un une vous
es a al como con cual cuales cuando cuantas cuantos de del donde el en entre era es esta este fue fueron ha han hay la las \
le lo los mas no o para pero por que quien se ser sin sobre son su sus un una y
it a al alla anche che chi come con cosa da dal dei del della delle di dove e gli ha i il in l la le lo ma nel nella non \
per perche piu qual quale quando si sono su un una
pt a ao aos as com como da das de do dos e ela ele em foi mais mas na nao nas no nos o onde os ou para pela pelo por qual \
quando que quem sao se seu sua um uma
nl aan al als bij dat de deze die dit door een en er heeft het hij hoe ik in is maar met naar niet of om ook op te tot uit \
van voor waar was wat welke werd wie wordt zijn
sv ar att av de den det du eller en ett fran for han har hur i inte jag kan med men nar och om pa sig som till vad var vi \
vilken
da af at blev de den der det du efter eller en er et for fra han har hvad hvor hvordan i ikke jeg kan med men og om pa sig \
som til var
no at av ble de den det du eller en er et etter for fra han har hva hvor hvordan i ikke jeg kan med men og om pa seg som \
til var
fi ei etta han ja jos joka kanssa kuin kun miksi mika missa mita miten mutta myos niin ole oli on ovat se sen tai tama
pl a ale co czy dla do gdzie i jak jaki jest kiedy ktora ktore ktory na nie o od oraz po przez sa sie tak to w z za ze
cs a ale byl co do jak jako je jsou k kde kdy ktera ktere ktery na nebo o od po podle pro s se tak take to v ve z za ze
hu a az azt csak de egy es ez hogy hogyan hol is kell mar meg mert mi mikor milyen mint nem vagy van volt
ro a al ale au ca cand care cat cate cati ce cine cu cum de din dupa era este fost in la lui mai nu o pe pentru prin sa sau \
se si sunt un unde unei unui
tr ama bir bu cok da daha de en gibi hangi her icin ile ise kac kadar ki kim mi nasil ne neden nedir nerede olan olarak \
sonra ve veya
id adalah akan apa atau bagaimana dalam dan dari dengan di ini itu juga ke oleh pada sebagai siapa tidak untuk yang
vi cac cua duoc gi khong mot nao nhieu nhung trong voi
ru а был была были было в во где для его если же за и из или к как какая какие какой когда кто ли на не но о он она они от \
по почему при с сколько так у что это
el απο για δεν ειναι η ηταν θα και με να ο οι ποια ποιο ποιοσ ποτε που πωσ σε στη στην στο τα τη την τησ τι το τον του των
ar الي التي الذي ان او اي اين علي عن في كان كانت كم كيف لا ما ماذا متي مع من هذا هذه هل هو هي و
hi इस एक और कब का कि किया किस की के को कौन क्या गया था थी थे ने पर भी में यह लिए से है हैं";

static LANGUAGES: LazyLock<FxHashMap<&str, Languages>> = LazyLock::new(|| {
    let mut languages = FxHashMap::<_, Languages>::default();
    for list in LISTS.lines() {
        let language = Language::from_tag(&list[..2]);
        for word in list[3..].split(' ') {
            languages.entry(word).or_default().insert(language);
        }
    }
    languages
});

pub fn languages_of(folded: &str) -> Languages {
    LANGUAGES.get(folded).copied().unwrap_or_default()
}

/// Text of unknown language is treated as English.
pub fn is_stop_word(folded: &str, language: Language) -> bool {
    let language = language.kin().max(Language::ENGLISH);
    languages_of(folded).contains(language)
}

/// Whether enough of the words are English function words. Code and lists of names have too few.
pub fn reads_as_english(text: &str) -> bool {
    const COMMON: &[&str] = &[
        "and", "are", "be", "by", "from", "had", "has", "have", "it", "not", "of", "or", "that",
        "the", "they", "this", "to", "were", "which", "with", "you",
    ];
    let is_common = |word: &&str| COMMON.iter().any(|common| common.eq_ignore_ascii_case(word));
    text.split_whitespace().filter(is_common).count() * 14 > text.split_whitespace().count()
}

#[test]
fn every_stop_word_is_in_its_folded_form() {
    for word in LANGUAGES.keys() {
        assert_eq!(&super::fold(word), word);
    }
}
