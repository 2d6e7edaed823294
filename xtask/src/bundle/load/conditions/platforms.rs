//! The machines that a bundle may be compiled on. A dependency's code for any other is dropped.

use crate::judges::System;
use std::env::consts;

/// What rustc sets on one operating system.
struct Platform {
    os: &'static str,
    family: &'static str,
    vendor: &'static str,
    environments: &'static [&'static str],
}

const PLATFORMS: &[Platform] = &[
    Platform {
        os: "linux",
        family: "unix",
        vendor: "unknown",
        environments: &["gnu", "musl"],
    },
    Platform {
        os: "windows",
        family: "windows",
        vendor: "pc",
        environments: &["gnu", "msvc"],
    },
    Platform {
        os: "macos",
        family: "unix",
        vendor: "apple",
        environments: &[""],
    },
];

/// For a machine that is none of those.
const OWN: Platform = Platform {
    os: consts::OS,
    family: consts::FAMILY,
    vendor: "unknown",
    environments: &[""],
};

/// That of every judge, and this machine's.
pub fn processors() -> Vec<&'static str> {
    let mut processors = vec!["x86_64", consts::ARCH];
    processors.dedup();
    processors
}

/// For each system, whether it sets an option, if that is one which tells systems apart.
pub fn systems() -> Vec<impl Fn(&str) -> Option<bool>> {
    let other = PLATFORMS
        .iter()
        .all(|platform| platform.os != OWN.os)
        .then_some(&OWN);
    let platforms = PLATFORMS.iter().chain(other);
    let systems = platforms.flat_map(|platform| {
        platform
            .environments
            .iter()
            .map(move |environment| (platform, environment))
    });
    let tests = systems.map(|(platform, &environment)| {
        move |option: &str| {
            let (name, value) = option.split_once('=').unwrap_or((option, option));
            let own = match name {
                "target_os" => platform.os,
                "target_family" | "unix" | "windows" => platform.family,
                "target_vendor" => platform.vendor,
                "target_env" => environment,
                _ => return None,
            };
            Some(own == value.trim_matches('"'))
        }
    });
    tests.collect()
}

/// The judge's machine and this one, which has to compile the bundle too.
#[derive(Clone, Copy, Default)]
pub struct Platforms {
    /// The judge's. `None` stands for any that judges and contestants have.
    system: Option<System>,
    /// Whether only the [`processors`] count, and not all that contestants have.
    is_narrow: bool,
}

impl Platforms {
    /// Published crates hold much code for other processors, and nobody reads it.
    pub fn new(system: Option<System>, is_published: bool) -> Self {
        Self {
            system,
            is_narrow: is_published || system.is_some(),
        }
    }

    /// Whether the option `name` is decided as if there were no other [`processors`].
    pub fn assumes(self, name: &str) -> bool {
        self.is_narrow
            && matches!(
                name,
                "target_arch" | "target_feature" | "target_pointer_width"
            )
    }

    /// Whether an option holds on all of them, or on none.
    pub fn decide(self, name: &str, value: Option<&str>) -> Option<bool> {
        let (name, value) = value.map_or(("target_family", name), |value| (name, value));
        let kept = self.kept();
        let possible: Vec<_> = match name {
            "target_os" => kept.map(|platform| platform.os).collect(),
            "target_family" if matches!(value, "unix" | "windows" | "wasm") => {
                kept.map(|platform| platform.family).collect()
            }
            "target_vendor" => kept.map(|platform| platform.vendor).collect(),
            "target_env" => kept
                .flat_map(|platform| platform.environments)
                .copied()
                .collect(),
            "target_arch" if self.is_narrow => processors(),
            "target_pointer_width" if self.is_narrow && usize::BITS == 64 => vec!["64"],
            "target_feature" if self.is_narrow && processors() == ["x86_64"] => {
                return match value {
                    "sse" | "sse2" => Some(true),
                    "neon" | "simd128" => Some(false),
                    _ => None,
                };
            }
            "target_has_atomic" if value != "128" => return Some(true),
            "target_arch" => vec!["x86", "x86_64", "aarch64", consts::ARCH],
            "target_pointer_width" => vec!["32", "64"],
            "target_endian" if cfg!(target_endian = "little") => vec!["little"],
            _ => return None,
        };
        let holds = possible.contains(&value);
        (!holds || possible.iter().all(|&other| other == value)).then_some(holds)
    }

    fn kept(self) -> impl Iterator<Item = &'static Platform> {
        let judges = self.system.map(|system| match system {
            System::Linux => "linux",
            System::Windows => "windows",
        });
        let own = PLATFORMS.iter().find(|platform| platform.os == OWN.os);
        let is_judges = move |platform: &&Platform| judges.is_none_or(|os| os == platform.os);
        PLATFORMS
            .iter()
            .filter(is_judges)
            .chain([own.unwrap_or(&OWN)])
    }
}

#[cfg(all(test, target_os = "linux", target_arch = "x86_64"))]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case(None, "windows", None, None)]
    #[case(None, "target_os", Some("macos"), None)]
    #[case(None, "target_os", Some("wasi"), Some(false))]
    #[case(None, "target_arch", Some("aarch64"), None)]
    #[case(Some(System::Linux), "target_arch", Some("aarch64"), Some(false))]
    #[case(Some(System::Linux), "target_pointer_width", Some("64"), Some(true))]
    #[case(Some(System::Linux), "target_feature", Some("avx2"), None)]
    #[case(Some(System::Linux), "unix", None, Some(true))]
    #[case(Some(System::Linux), "target_env", Some("msvc"), Some(false))]
    #[case(Some(System::Linux), "target_env", Some("musl"), None)]
    #[case(Some(System::Linux), "debug_assertions", None, None)]
    #[case(Some(System::Windows), "unix", None, None)]
    #[case(Some(System::Windows), "target_vendor", Some("apple"), Some(false))]
    fn keeps_the_judges_and_its_own(
        #[case] judge: Option<System>,
        #[case] name: &str,
        #[case] value: Option<&str>,
        #[case] expected: Option<bool>,
    ) {
        assert_eq!(Platforms::new(judge, false).decide(name, value), expected);
    }
}
