//! The machines that a bundle may be compiled on. A dependency's code for any other is dropped.

use crate::bundle::record::{Machine, Unit};
use crate::judges::System;
use std::fs;

/// What rustc sets on one operating system.
#[derive(Clone, Copy)]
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

/// The options that tell processors apart.
const PROCESSOR_OPTIONS: [&str; 2] = ["target_arch", "target_feature"];

/// The judge's machine and the user's, which has to compile the bundle too.
#[derive(Clone, Copy, Default)]
pub struct Platforms {
    /// The judge's. `None` stands for any that judges and contestants have.
    system: Option<System>,
    own: Machine,
    /// Whether only the [`Self::processors`] count, and not all that contestants have.
    is_narrow: bool,
}

impl Platforms {
    /// Published crates have much code for other processors, and nobody reads it.
    pub fn new(system: Option<System>, unit: &Unit, host: Machine, target: Machine) -> Self {
        let drops_host = unit.is_published() && is_useless_on(host, unit, target);
        Self {
            system,
            own: if drops_host { target } else { host },
            is_narrow: unit.is_published() || system.is_some(),
        }
    }

    /// The processor of every judge, and the user's.
    pub fn processors(self) -> Vec<&'static str> {
        let mut processors = vec!["x86_64", self.own.cfg("target_arch")];
        processors.dedup();
        processors
    }

    /// For each system, whether it sets an option, if that is one which tells systems apart.
    pub fn systems(self) -> Vec<impl Fn(&str) -> Option<bool> + use<>> {
        let own = self.own_platform();
        let others = PLATFORMS.iter().filter(|platform| platform.os != own.os);
        let systems = others.copied().chain([own]).flat_map(|platform| {
            (platform.environments.iter()).map(move |&environment| (platform, environment))
        });
        let tests = systems.map(|(platform, environment)| {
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

    /// Whether the option `name` is decided as if there were no other processors.
    pub fn assumes(self, name: &str) -> bool {
        self.is_narrow && (PROCESSOR_OPTIONS.contains(&name) || name == "target_pointer_width")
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
            "target_arch" if self.is_narrow => self.processors(),
            "target_pointer_width" if self.is_narrow && self.own.cfg(name) == "64" => vec!["64"],
            "target_feature" if self.is_narrow && self.processors() == ["x86_64"] => {
                return match value {
                    "sse" | "sse2" => Some(true),
                    "neon" | "simd128" => Some(false),
                    _ => None,
                };
            }
            "target_has_atomic" if value != "128" => return Some(true),
            "target_arch" => vec!["x86", "x86_64", "aarch64", self.own.cfg(name)],
            "target_pointer_width" => vec!["32", "64"],
            "target_endian" if self.own.cfg(name) == "little" => vec!["little"],
            _ => return None,
        };
        let holds = possible.contains(&value);
        (!holds || possible.iter().all(|&other| other == value)).then_some(holds)
    }

    fn kept(self) -> impl Iterator<Item = Platform> {
        let judges = self.system.map(|system| match system {
            System::Linux => "linux",
            System::Windows => "windows",
        });
        let is_judges = move |platform: &&Platform| judges.is_none_or(|os| os == platform.os);
        let judges = PLATFORMS.iter().filter(is_judges).copied();
        judges.chain([self.own_platform()])
    }

    fn own_platform(self) -> Platform {
        let os = self.own.cfg("target_os");
        let known = PLATFORMS.iter().find(|platform| platform.os == os);
        known.copied().unwrap_or_else(|| Platform {
            os,
            family: self.own.cfg("target_family"),
            vendor: self.own.cfg("target_vendor"),
            environments: &[""],
        })
    }
}

/// Whether a crate's code for the `host` would only take up room in a file that is built for `target`.
fn is_useless_on(host: Machine, unit: &Unit, target: Machine) -> bool {
    let differs = |option| host.cfg(option) != target.cfg(option);
    // No build has the code for another processor, so that code would be kept whole.
    let tests_processor = |file| {
        let text = fs::read_to_string(file).unwrap_or_default();
        PROCESSOR_OPTIONS.iter().any(|option| text.contains(option))
    };
    // Code for Unix needs bindings that Cargo leaves out of a build for Windows.
    let is_for_windows = differs("target_os") && target.cfg("target_os") == "windows";
    differs("target_arch") && unit.inputs.iter().any(tests_processor)
        || is_for_windows && unit.manifest.has_target_tables()
}

#[cfg(test)]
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
        let platforms = Platforms {
            system: judge,
            own: Machine::default(),
            is_narrow: judge.is_some(),
        };
        assert_eq!(platforms.decide(name, value), expected);
    }
}
