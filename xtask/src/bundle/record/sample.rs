//! A graph made without Cargo, for the stages' own tests.

use super::recorder::Record;
use super::{CrateId, Graph, Machine, Manifest, Provenance, Toolchain, Unit};
use crate::bundle::ids::Id;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// The crates `app` and `kit`, of edition 2021, the first depending on the second.
pub struct Sample {
    pub graph: Graph,
    _folder: TempDir,
}

impl Sample {
    /// `files` are paths with their text. The roots are `app/main.rs` and `kit/lib.rs`.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (path, text) in files {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut app = unit(
            "app",
            &folder.path().join("app/main.rs"),
            Provenance::Package,
        );
        app.dependencies.insert("kit".to_owned(), CrateId::new(1));
        let kit = unit(
            "kit",
            &folder.path().join("kit/lib.rs"),
            Provenance::Unpublished,
        );
        let graph = Graph {
            units: vec![app, kit],
            builds: Vec::new(),
            lacks_debug: false,
            start: std::time::UNIX_EPOCH,
            local_cfgs: BTreeSet::new(),
            toolchain: Toolchain::default(),
            host: Machine::default(),
            target: Machine::default(),
            cache: folder.path().to_owned(),
        };
        Self {
            graph,
            _folder: folder,
        }
    }
}

/// The crate has one feature, which has the crate's name.
fn unit(name: &str, root: &Path, provenance: Provenance) -> Unit {
    let variables = BTreeMap::from([("CARGO_PKG_NAME".to_owned(), name.to_owned())]);
    Unit {
        manifest: Manifest::new(&variables),
        record: Record {
            name: name.to_owned(),
            root: root.to_owned(),
            edition: "2021".to_owned(),
            cfgs: vec![format!("feature={name:?}")],
            variables,
            ..Record::default()
        },
        provenance,
        features: vec![name.to_owned()],
        dependencies: BTreeMap::new(),
        inputs: Vec::new(),
        findings: Vec::new(),
        expansions: Vec::new(),
        mir: Vec::new(),
    }
}
