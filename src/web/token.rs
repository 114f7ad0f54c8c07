//! Secrets that open a page.

use std::io::Write;

use crate::refusal::{Refusal, refuse};
use crate::store;

/// 128 random bits, in hexadecimal.
pub fn secret() -> Result<String, Refusal> {
    let mut bytes = [0; 16];
    match getrandom::fill(&mut bytes) {
        Ok(()) => Ok(format!("{:032x}", u128::from_le_bytes(bytes))),
        Err(error) => refuse!("This system gives no random numbers ({error}), so no secret link can be made."),
    }
}

/// Takes as long for a near miss as for a wild guess.
pub fn same(secret: &str, guess: &str) -> bool {
    subtle::ConstantTimeEq::ct_eq(secret.as_bytes(), guess.as_bytes()).into()
}

fn is_usable(token: &str) -> bool {
    (1..=crate::limits::TOKEN).contains(&token.len()) && token.bytes().all(|byte| byte.is_ascii_graphic())
}

/// The token that was asked for, or else the one in the data folder, so that open tabs outlive a restart.
pub fn choose(asked: Option<String>) -> Result<String, Refusal> {
    match asked {
        Some(token) if is_usable(&token) => Ok(token),
        Some(_) => refuse!(
            "A token is 1 to {} ASCII letters, digits or signs, with no spaces. Leave out --token to have one made.",
            crate::limits::TOKEN
        ),
        None => {
            let file = store::home().map(|home| home.join("token"));
            let kept = file.as_ref().ok().and_then(|file| std::fs::read_to_string(file).ok());
            if let Some(token) = kept.as_deref().map(str::trim).filter(|token| is_usable(token)) {
                return Ok(token.to_owned());
            }
            let token = secret()?;
            // With no data folder to keep it in, the token lasts until the server stops.
            let _ = file.map(|file| keep(&file, &token));
            Ok(token)
        }
    }
}

fn keep(file: &std::path::Path, token: &str) -> std::io::Result<()> {
    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(file)?.write_all(token.as_bytes())
}
