//! Which judge a bundle is for, and which editions it may be in.

use crate::bundle::syntax::Edition;
use crate::judges::{self, Judge};
use anyhow::{Result, bail};

pub const EDITIONS: [Edition; 3] = [
    Edition::Edition2018,
    Edition::Edition2021,
    Edition::Edition2024,
];

pub struct Choice {
    pub judge: Option<&'static Judge>,
    /// The editions, in the order to try them. There is at least one.
    pub editions: Vec<Edition>,
    /// The other editions on offer, if the user has named one. A refusal may recommend them.
    pub spare_editions: Vec<Edition>,
    /// Why the problem's judge was passed over.
    pub remark: Option<String>,
}

impl Choice {
    /// `named` and `asked` are the values of `--judge` and `--edition`. `url` is the problem's
    /// address, and `own` the edition of its package.
    pub fn new(
        named: Option<&str>,
        asked: Option<Edition>,
        url: Option<&str>,
        own: Edition,
    ) -> Result<Self> {
        let judge = match named {
            Some(name) if name.eq_ignore_ascii_case("none") => None,
            Some(name) => Some(judges::find(name)?),
            None => url.and_then(judges::of_url),
        };
        let editions = judge.map_or(EDITIONS.to_vec(), |judge| judge.editions().collect());
        let lack = judge
            .zip(asked.filter(|asked| !editions.contains(asked)))
            .map(|(Judge { title, .. }, asked)| {
                let offered: Vec<_> = editions.iter().map(Edition::to_string).collect();
                let offered = offered.join(", ");
                format!("{title} does not offer edition {asked}, only {offered}")
            });
        if let (Some(lack), Some(_)) = (&lack, named) {
            bail!("{lack}");
        }
        let editions = judges::by_nearness(editions, own);
        Ok(Self {
            judge: judge.filter(|_| lack.is_none()),
            spare_editions: (editions.iter().copied())
                .filter(|&other| asked.is_some_and(|asked| asked != other))
                .collect(),
            editions: asked.map_or(editions, |asked| vec![asked]),
            remark: lack
                .map(|lack| format!("The file is made for no particular judge, as {lack}.")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    const ATCODER: Option<&str> = Some("https://atcoder.jp/contests/abc001/tasks/abc001_1");

    #[rstest]
    #[case(None, None, None, "2015", "none: 2018 2021 2024")]
    #[case(None, None, None, "2021", "none: 2021 2024 2018")]
    #[case(None, None, None, "2024", "none: 2024 2021 2018")]
    #[case(
        None,
        None,
        Some("https://example.org"),
        "2018",
        "none: 2018 2021 2024"
    )]
    #[case(None, None, ATCODER, "2021", "AtCoder: 2024")]
    #[case(None, Some("2024"), ATCODER, "2021", "AtCoder: 2024")]
    #[case(None, Some("2018"), ATCODER, "2021", "none: 2018")]
    #[case(Some("none"), None, ATCODER, "2021", "none: 2021 2024 2018")]
    #[case(Some("cses"), None, ATCODER, "2024", "CSES: 2021 2018")]
    #[case(Some("CF"), None, None, "2018", "Codeforces: 2021 2024")]
    #[case(Some("cf"), Some("2024"), None, "2021", "Codeforces: 2024")]
    fn chooses(
        #[case] named: Option<&str>,
        #[case] asked: Option<&str>,
        #[case] url: Option<&str>,
        #[case] own: &str,
        #[case] expected: &str,
    ) {
        let asked = asked.map(|year| year.parse().unwrap());
        let choice = Choice::new(named, asked, url, own.parse().unwrap()).unwrap();
        let title = choice.judge.map_or("none", |judge| &judge.title);
        let years: Vec<_> = choice.editions.iter().map(Edition::to_string).collect();
        assert_eq!(format!("{title}: {}", years.join(" ")), expected);
    }
}
