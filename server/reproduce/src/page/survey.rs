//! Reads a whole page off the device, scrolling through its list and back.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use reprose_device::{Bounds, Player, Side};
use reprose_matching::{Kind, Matcher, Picture};
use reprose_support::Result;

use super::{Page, fingerprint, hash, read::read};

/// Far enough for any menu or preference screen. Longer lists are reached by row number.
const MOST_SCROLLS: usize = 10;
/// The user's own data is rarely named in a report, so a glance at it is enough.
const MOST_DATA_ROWS: usize = 24;

pub(crate) struct Surveyor<'a> {
    matcher: &'a Matcher,
    own_words: HashSet<String>,
    pages: HashMap<u64, Rc<Page>>,
    icons: HashMap<u64, Option<String>>,
}

impl<'a> Surveyor<'a> {
    pub fn new(matcher: &'a Matcher, own_words: HashSet<String>) -> Self {
        Self { matcher, own_words, pages: HashMap::new(), icons: HashMap::new() }
    }

    pub fn page(&mut self, player: &mut Player<'_>) -> Result<Rc<Page>> {
        if let Some(page) = self.pages.get(&fingerprint(player.screen())) {
            return Ok(page.clone());
        }
        let mut page = self.read_with_icons(player)?;
        for side in [Side::Up, Side::Down] {
            let mut scrolls = 0;
            while scrolls < MOST_SCROLLS
                && page.controls.iter().filter(|control| control.is_data).count() < MOST_DATA_ROWS
                && scroll(player, side)?
            {
                scrolls += 1;
                let (more, _) = read(player.screen(), &self.own_words);
                for control in more.controls {
                    if control.row.is_none() {
                        let is_known =
                            page.controls.iter().any(|it| it.selector == control.selector);
                        page.controls
                            .extend((player.screen().is_clipped && !is_known).then_some(control));
                        continue;
                    }
                    let place = (control.row, control.path);
                    match page.controls.iter_mut().find(|known| (known.row, known.path) == place) {
                        // A row that was cut off is better named now.
                        Some(known) if known.selector.text.is_none() => *known = control,
                        Some(_) => {}
                        None => page.controls.push(control),
                    }
                }
            }
            for _ in 0..scrolls {
                scroll(player, side.opposite())?;
            }
        }
        page.controls.sort_by_key(|control| control.row);
        tracing::trace!(
            "{}: {:?}",
            page.name(),
            page.controls.iter().map(|it| (it.label(), it.candidate.kind)).collect::<Vec<_>>()
        );
        let page = Rc::new(page);
        self.pages.insert(page.fingerprint, page.clone());
        Ok(page)
    }

    /// Looks at the pixels of each icon that no words name.
    fn read_with_icons(&mut self, player: &mut Player<'_>) -> Result<Page> {
        let (mut page, widgets) = read(player.screen(), &self.own_words);
        let mut screenshot = None;
        for (control, index) in page.controls.iter_mut().zip(widgets) {
            let widget = &player.screen().widgets[index];
            let candidate = &mut control.candidate;
            let unnamed = candidate.kind == Kind::Icon && candidate.description.is_empty();
            if !unnamed || control.is_canvas || widget.shown_percent < 100 {
                continue;
            }
            let Bounds { left, top, right, bottom } = widget.bounds;
            let key = hash(&(control.path, &candidate.icon, left));
            if !self.icons.contains_key(&key) {
                if screenshot.is_none() {
                    screenshot = Some(player.screenshot()?.and_then(|png| Picture::from_png(&png)));
                }
                let picture = screenshot.as_ref().and_then(Option::as_ref);
                let region = (left, top, right, bottom);
                let name = picture.and_then(|it| self.matcher.recognise_icon(it, region));
                self.icons.insert(key, name);
            }
            if let Some(name) = self.icons[&key].clone() {
                candidate.icon = name;
            }
        }
        Ok(page)
    }
}

fn scroll(player: &mut Player<'_>, side: Side) -> Result<bool> {
    player.screen().main_list().map_or(Ok(false), |list| player.scroll(list, side))
}
