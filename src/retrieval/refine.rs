//! The stages between the first search and the reranker. Each learns something from the question's
//! wording or the library, and searches again with it.

use super::{
    Scope, Scored, abbreviations,
    follow_up::Subject,
    fusion,
    pass::{Pass, Setting, Wording},
    place::{self, Places},
    recorder::Recorder,
    route::Route,
};
use crate::{
    Result,
    question::{self, reference::content_terms},
};
use serde_json::json;

/// The keyword weight of the words that chose the documents. Leaving them out altogether gains on
/// some questions and loses on others.
const LABEL_WEIGHT: f32 = 0.4;
/// In the search for a part that the instructions name, the keyword weight of the question itself.
const QUESTION_IN_HINT: f32 = 0.3;
/// That search's share of the score, and how many of its hits count.
const HINT_SHARE: f32 = 0.6;
const HINT_DEPTH: usize = 30;
/// How much of the way to the best passage's score a document's opening is lifted.
const OPENING_LIFT: f32 = 0.9;
const MAX_VARIANTS: usize = 8;
/// How many of the documents named the trace lists.
const NAMED_LISTED: usize = 10;

pub struct Refining<'a> {
    setting: Setting<'a>,
    /// The documents named, and what the first pass found anywhere.
    routed: Option<(&'a Route, Vec<Scored>)>,
    pub pass: Pass<'a>,
}

impl<'a> Refining<'a> {
    pub fn new(setting: Setting<'a>, pass: Pass<'a>) -> Self {
        Self { setting, routed: None, pass }
    }

    async fn search(
        &self,
        setting: Setting<'a>,
        wording: Wording,
        log: &mut Recorder<'_>,
    ) -> Result<Pass<'a>> {
        let mut pass = setting.search_again(wording, log).await?;
        if let Some((route, anywhere)) = &self.routed {
            pass.ranking = route.merge(setting.scope, &pass.ranking, anywhere);
        }
        Ok(pass)
    }

    pub async fn route(&mut self, route: Option<&'a Route>, log: &mut Recorder<'_>) -> Result<()> {
        let Some(route) = route else {
            log.skipped("route", "The question names no document.");
            return Ok(());
        };
        self.setting.scope = &route.scope;
        self.routed = Some((route, std::mem::take(&mut self.pass.ranking)));
        let mut wording = self.pass.wording.clone();
        let rest = question::without_words(&wording.text, &route.labels);
        if !content_terms(&rest).is_empty() && !wording.text.contains(['"', '“']) {
            wording.text = rest;
            wording.lesser.push((route.labels.join(" "), LABEL_WEIGHT));
        }
        self.pass = self.search(self.setting, wording, log).await?;
        let firsts = route.documents.iter().take(NAMED_LISTED);
        let firsts: Vec<_> =
            firsts.map(|one| Scored { at: one.chunks.start, score: one.affinity }).collect();
        let named = route.scope.named(&firsts).await?;
        let summary = match route.documents.len() - 1 {
            0 => format!("The question names {}.", named[0].source),
            1 => format!("The question names {}, or else {}.", named[0].source, named[1].source),
            more => format!("The question names {}, or one of {more} others.", named[0].source),
        };
        let documents =
            named.iter().map(|one| json!({ "source": one.source, "affinity": one.score }));
        let detail = json!({
            "summary": summary,
            "documents": documents.collect::<Vec<_>>(),
            "strength": route.strength,
            "query": self.pass.wording.text,
        });
        log.ran("route", detail, &self.pass.ranking).await
    }

    pub async fn expand_abbreviations(&mut self, log: &mut Recorder<'_>) -> Result<()> {
        let found = abbreviations::find(&self.pass.request, &self.pass.ranking).await?;
        if found.is_empty() {
            log.skipped("abbreviations", "The documents define none that the question uses.");
            return Ok(());
        }
        let mut wording = self.pass.wording.clone();
        found.iter().for_each(|one| abbreviations::expand(&mut wording.text, one));
        self.pass = self.search(self.setting, wording, log).await?;
        let said: Vec<_> =
            found.iter().map(|one| format!("{} stands for {}.", one.short, one.long)).collect();
        let detail = json!({ "summary": said.join(" "), "query": self.pass.wording.text });
        log.ran("abbreviations", detail, &self.pass.ranking).await
    }

    /// Looks up each part of a document that the instructions say to use.
    pub async fn follow_hints(&mut self, hints: &[String], log: &mut Recorder<'_>) -> Result<()> {
        if hints.is_empty() {
            log.skipped("hints", "No instruction says where to look.");
            return Ok(());
        }
        let mut rankings = Vec::new();
        for hint in hints {
            let wording = Wording {
                text: hint.clone(),
                lesser: vec![(self.pass.wording.text.clone(), QUESTION_IN_HINT)],
            };
            let pass = self.search(self.setting, wording, log).await?;
            rankings.push(under_heading(self.setting.scope, hint, pass.ranking).await?);
        }
        self.pass.ranking =
            fusion::with_best_of(self.setting.scope, &self.pass.ranking, &rankings, HINT_SHARE);
        let summary = format!("The instructions say to look in: {}.", hints.join("; "));
        log.ran("hints", json!({ "summary": summary, "queries": hints }), &self.pass.ranking).await
    }

    /// The other wordings' stages show in the trace as one.
    pub async fn add_variants(&mut self, log: &mut Recorder<'_>) -> Result<()> {
        let variants = &self.setting.options.variants;
        let variants = &variants[..variants.len().min(MAX_VARIANTS)];
        if variants.is_empty() {
            return Ok(());
        }
        let mut rankings = vec![std::mem::take(&mut self.pass.ranking)];
        for variant in variants {
            let setting = Setting { subject: Subject::NONE, ..self.setting };
            let wording = Wording { text: variant.clone(), ..Wording::default() };
            rankings.push(self.search(setting, wording, log).await?.ranking);
        }
        self.pass.ranking = fusion::mean(self.setting.scope, &rankings);
        log.ran("variants", json!({ "queries": variants }), &self.pass.ranking).await
    }

    /// Ranks the places that the question names first, in the order that its other words give them.
    pub async fn favour_places(
        &mut self,
        question: &str,
        log: &mut Recorder<'_>,
    ) -> Result<Option<Places>> {
        let named = self.routed.iter().flat_map(|(route, _)| &route.documents);
        let named: Vec<_> = named.map(|one| one.chunks.clone()).collect();
        let Some(places) = place::find(question, &named, &self.pass, &mut log.notices).await?
        else {
            log.skipped("place", "The question names no place that was found.");
            return Ok(None);
        };
        let mut within = Vec::new();
        if places.has_subject {
            let text = &mut self.pass.wording.text;
            let rest = question::without(text, &question::place::spans(text));
            if places.is_certain && !content_terms(&rest).is_empty() {
                *text = rest;
            }
            let chunks = Vec::from_iter(places.chunks().into_iter().map(|at| at..at + 1));
            let scope = &self.setting.scope.narrowed_to(&chunks);
            within = Setting { scope, ..self.setting }
                .search_again(self.pass.wording.clone(), log)
                .await?
                .ranking;
            self.pass.request.text = self.pass.wording.text.clone();
        }
        self.pass.ranking = places.ranking(&within, &self.pass.ranking, self.pass.request.depth);
        log.ran("place", places.detail.clone(), &self.pass.ranking).await?;
        Ok(Some(places))
    }

    /// A document says what it is, and whose, in its first lines, and seldom in the question's words.
    pub async fn favour_opening(&mut self, log: &mut Recorder<'_>) -> Result<()> {
        let Pass { ranking, wording, .. } = &mut self.pass;
        let Some(best) = ranking
            .first()
            .copied()
            .filter(|_| question::documents::is_about_a_document(&wording.text))
        else {
            log.skipped("opening", "The question is not about a document as a whole.");
            return Ok(());
        };
        let scope = self.setting.scope;
        let at = scope.chunks_of_document(best.at).start;
        let own = ranking.iter().find(|one| one.at == at).map_or(0.0, |one| one.score);
        let opening = scope
            .admits(at)
            .then_some(Scored { at, score: own + (best.score - own) * OPENING_LIFT });
        let others = ranking.iter().filter(|one| one.at != at).copied();
        *ranking = scope.best(others.chain(opening), ranking.len() + 1);
        let summary = "The question is about a document as a whole, so its opening is favoured.";
        log.ran("opening", json!({ "summary": summary }), ranking).await
    }
}

/// A passage that mentions a part of the document is seldom that part. One under its heading is.
async fn under_heading(scope: &Scope, name: &str, ranking: Vec<Scored>) -> Result<Vec<Scored>> {
    let ranking = &ranking[..ranking.len().min(HINT_DEPTH)];
    let wanted = content_terms(name);
    let rescored = scope.hits(ranking).await?.into_iter().zip(ranking).map(|(hit, scored)| {
        let opening =
            hit.text.lines().next().filter(|line| line.len() < 120 && !line.ends_with('.'));
        // "Off-site survey costs" is less surely the site survey than "Site survey" is.
        let likeness = |label: &str| {
            let terms = crate::text::terms(label, scope.language_of(scored.at));
            let shared = wanted.iter().filter(|term| terms.contains(term)).count() as f32;
            shared / wanted.len().max(1) as f32 * (shared / terms.len().max(1) as f32).sqrt()
        };
        let share = hit
            .headings
            .last()
            .map(String::as_str)
            .into_iter()
            .chain(opening)
            .map(likeness)
            .fold(0.0, f32::max);
        Scored { score: scored.score * (1.0 + share) / 2.0, ..*scored }
    });
    Ok(scope.best(rescored, ranking.len()))
}
