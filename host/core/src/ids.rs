use std::str::FromStr;
use std::{fmt, io};

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use utoipa::ToSchema;

/// Returns bytes from the operating system's random number generator.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a random number generator");
    bytes
}

/// Returns 60 random bits, written in letters that are hard to misread when typed from a screen.
fn random_name() -> String {
    const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    random_bytes::<12>().into_iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect()
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($inner:ty) $(: $($derive:ident),+)?) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema, $($($derive),+)?)]
        pub struct $name(pub $inner);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
    ($(#[$doc:meta])* random $name:ident) => {
        id!($(#[$doc])* $name(String));

        impl $name {
            pub fn random() -> Self {
                Self(random_name())
            }
        }
    };
}

id!(
    /// One conversation or task in the inbox.
    random ThreadId
);
id!(
    /// One decision that is put to the user.
    random ApprovalId
);
id!(
    /// One installation of a plugin. Reach belongs to it, and not to the plugin's name.
    random InstallationId
);
id!(
    /// A folder of the inbox, in which the user files threads.
    random FolderId
);
id!(
    /// One uploaded file, which is known by this id until a message attaches it.
    random AttachmentId
);
id!(
    /// One schedule or webhook.
    random AutomationId
);
id!(
    /// One browser that is signed in.
    random SessionId
);
id!(
    /// The number of a run within its thread, from 1.
    RunId(u32): Copy, Default
);
id!(
    /// The number of a call within its thread, from 1.
    CallId(u32): Copy
);
id!(
    /// An entry's place in the whole journal, and its event id.
    Seq(i64): Copy
);

/// A SHA-256 hash, written in hexadecimal.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[schema(value_type = String)]
pub struct Digest(#[serde(with = "hex")] pub [u8; 32]);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

impl FromStr for Digest {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        <[u8; 32] as hex::FromHex>::from_hex(text).map(Self)
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Passes bytes on to a writer and hashes them on the way.
pub struct Hasher<W>(W, Sha256);

impl<W: io::Write> Hasher<W> {
    /// Copies all of `from` to `to`, and returns the digest and size of what was copied.
    pub fn copy(from: &mut dyn io::Read, to: W) -> io::Result<(Digest, u64)> {
        let mut hasher = Self(to, Sha256::new());
        let size = io::copy(&mut io::BufReader::with_capacity(1 << 16, from), &mut hasher)?;
        Ok((Digest(hasher.1.finalize().into()), size))
    }
}

impl<W: io::Write> io::Write for Hasher<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl RunId {
    /// Marks an entry that belongs to the thread but to none of its runs. Real runs count from 1.
    pub const NONE: Self = Self(0);
}
